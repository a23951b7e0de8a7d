package dev.tabletalk.core.profiling;

import static dev.tabletalk.core.profiling.IdentifierNormalizer.buildAlternationRegex;

import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.text.EnglishInflector;
import java.util.List;
import java.util.regex.Pattern;

/// Detects the names of people and customers, so that they are excluded from the profile. Such columns can still be
/// queried.
final class PersonalNameDetector {
    private static final String PERSON_TERMS = buildAlternationRegex("""
            customer cust client account acct company organi[sz]ation org tenant buyer seller vendor supplier partner merchant
            person people user login member employee emp staff contact owner manager agent rep representative assignee assigned
            author creator reviewer approver reporter requester sender recipient payer payee guest patient doctor physician
            nurse student teacher instructor driver player coach lead subscriber donor holder handle clerk cashier operator
            technician engineer supervisor director actor artist candidate applicant employer salesman sales_person who
            first last middle given family sur nick maiden kin spouse parent guardian
            kunde cliente apellido sobrenome cognome prenom 员工
            """);

    private static final Pattern PERSON_COLUMN_NAME = Pattern.compile("(?:^|_)" + PERSON_TERMS
            + "s?(?:_?(?:name|id|ref))?$|(?:_by|_to|edby)$|客户|姓名|用户|氏名|名前|担当|顧客|이름|고객|имя|фамилия|клиент|[人者员]$");

    private static final Pattern NAME_TERM = Pattern.compile("name|naam|nombre|(?:^|_)(?:nom|nome|nm)(?:_|$)");

    /// Matches common suffixes of job titles: commander, guarantor, stylist, electrician, consultant, chairman.
    private static final Pattern ROLE_SUFFIX = Pattern.compile("(?:er|or|ist|ian|ant|ee|man)s?$");

    /// Matches "Oluwaseun", "van Dijk" and "ADA LOVELACE", but also "Next Day". Does not match a code such as
    /// "EMEA".
    private static final Pattern PROPER_NOUN = Pattern.compile("\\p{Lu}\\p{Ll}|\\p{Lu}{2},? \\p{Lu}{2}");

    /// Matches documents, keys and serial numbers, which are not categories and may contain any data.
    private static final Pattern OPAQUE_VALUE =
            Pattern.compile("^[{\\[]|://\\S*[@?]|(?=\\p{Alnum}*\\d)\\p{Alnum}{16}|\\p{L}\\d{6}|\\d{7}");

    private static final Pattern CONTACT_OR_COMPANY =
            Pattern.compile("(?i)\\S@\\S|\\d(?:[ ().-]{0,2}\\d){8}|\\w,? (?:inc|corp|ltd|llc|gmbh|plc)\\b");

    /// Matches given names that are common in many countries and rarely have another meaning.
    private static final Pattern GIVEN_NAME = Pattern.compile("(?i)^" + buildAlternationRegex("""
            aaron ada adam ahmed aisha alan alex alice ali amanda amy ana andrea andrew ann anna anne anthony barbara ben bob brian
            carl carlos carol catherine charles charlie chen chloe chris dan dana daniel dave david diana diego elena elizabeth
            emily emma eric erin eva eve fatima frank fred george grace hannah hans harry helen henry ivan jack jacob james jane
            jason jean jennifer jessica jim joe john jose joseph juan julia karen kate kevin laura lee linda lisa liam lucas lucy
            luis marco margaret maria marie mark martin mary matthew mei mia michael michelle mike mohammed muhammad nancy nina
            noah olga oliver olivia omar patricia paul pedro peter pierre priya rachel rahul raj rebecca richard robert ryan sam
            sara sarah sofia sophie stephen steve steven susan thomas tim tom wei william yuki zoe
            """) + "(?!\\p{L})");

    private PersonalNameDetector() {}

    /// Returns whether the name of `column` indicates personal names. A name that contains "name" does, unless it
    /// or the name of `table` indicates a category.
    static boolean isPersonalNameColumn(Table table, Column column) {
        String name = qualifyColumnName(table, column);
        return PERSON_COLUMN_NAME.matcher(name).find()
                || (NAME_TERM.matcher(name).find() && !CommonCategoryLabels.isCategoryColumnName(name));
    }

    /// Returns whether `values` look like personal names or other identifying data, for a column that
    /// [#isPersonalNameColumn] did not match. Proper nouns count as personal names unless the column name or the
    /// value contains a category word.
    static boolean containsPersonalNames(Table table, Column column, List<String> values) {
        if (values.stream().anyMatch(CONTACT_OR_COMPANY.asPredicate().or(OPAQUE_VALUE.asPredicate()))) {
            return true;
        }
        String name = qualifyColumnName(table, column);
        if (CommonCategoryLabels.isCategoryColumnName(name)) {
            return 2 * values.stream().filter(GIVEN_NAME.asPredicate()).count() > values.size();
        }
        boolean hasRoleSuffix = ROLE_SUFFIX.matcher(name).find();
        long probableNameCount = values.stream()
                .filter(value -> (hasRoleSuffix || PROPER_NOUN.matcher(value).find())
                        && !CommonCategoryLabels.containsCategoryWord(value))
                .count();
        return 2 * probableNameCount >= values.size() || values.stream().anyMatch(GIVEN_NAME.asPredicate());
    }

    static boolean isPersonalIdentifier(String value) {
        return GIVEN_NAME.matcher(value).find()
                || CONTACT_OR_COMPANY.matcher(value).find();
    }

    /// Returns the snake-case name of `column`, qualified by `table` if it names the row: `customers.name` and
    /// `customers.slug` both become `customer_name`.
    static String qualifyColumnName(Table table, Column column) {
        String name = IdentifierNormalizer.toSnakeCase(column.name());
        String rowName = EnglishInflector.singularizeName(
                        IdentifierNormalizer.toSnakeCase(table.name().name())) + "_name";
        boolean identifiesRow = name.matches("name|label|名称")
                || (name.matches("slug|alias|(?:sub)?domain|website|url")
                        && PERSON_COLUMN_NAME.matcher(rowName).find());
        return identifiesRow ? rowName : name;
    }
}
