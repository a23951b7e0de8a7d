package dev.tabletalk.core.profiling;

import static dev.tabletalk.core.profiling.IdentifierNormalizer.buildAlternationRegex;

import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TypeFamily;
import java.util.List;
import java.util.regex.Pattern;

/// Recognizes health, beliefs and the other special categories of personal data. They are sensitive
/// only as facts about an individual: a list of diagnosis codes or a country's main religion is not.
final class SpecialCategoryClassifier {
    /// The terms that name such a fact. [CommonCategoryLabels] adds those that only suggest one.
    static final String TERMS = buildAlternationRegex("""
            religio[a-z]* faith(?!_based) caste ethnic[a-z]* race(?=$|_code|_name) racial sexual[a-z]* gender_identity
            political_[a-z]+ party_(?:affiliation|membership) union_member[a-z]* (?:trade|labou?r)_union
            diagnos[ie]s icd disease illness symptom allerg(?:y|ie) disabilit[a-z]* medication prescription
            (?:medical|clinical|health)_(?:condition|record|issue|history|note) lab_(?:result|test) hiv
            pregnan[a-z]* blood_(?:type|group|pressure) mental_health (?:leave|absence|sick[a-z]*)_reason
            psychiatr[a-z]* vaccin[a-z]* bmi smok(?:er|ing_status) special_need cause_of_death drug_(?:test|screen)
            geno(?:type|me) dna_(?:profile|sequence) biometric (?:face|voice|iris|finger_print)_(?:template|embedding|scan)
            criminal (?<=prior_|past_)conviction convictions conviction_(?:type|record) background_check
            disciplinary grievance immigration asylum veteran_status
            """);

    private static final Pattern TERM = Pattern.compile("(?:^|_)" + TERMS + "s?(?:_|$)");
    private static final Pattern BUSINESS_FIGURE_SUFFIX =
            Pattern.compile("_" + buildAlternationRegex("count cost price fee amount total revenue date at") + "s?$");

    /// Matches the columns that hold the fact if their table is named for it, as `diagnoses.code` does.
    private static final Pattern GENERIC_COLUMN =
            Pattern.compile(buildAlternationRegex("code name description type value result detail text note") + "s?");

    /// Matches the columns that hold health data if their table is about patients.
    private static final Pattern CLINICAL_COLUMN = Pattern.compile("(?:^|_)"
            + buildAlternationRegex(
                    "condition complaint treatment procedure drug dx note reason policy_n(?:umber|um|o)")
            + "s?(?:_(?:code|name|text|description))?$");

    /// Matches the columns that identify, locate or rate a person, but are ordinary in other tables.
    private static final Pattern PERSONAL_COLUMN = Pattern.compile(buildAlternationRegex("""
            (?:id|document|licen[cs]e)_n(?:umber|o) home_(?:lat|lng|lon)[a-z]* (?:credit|fico)_score
            (?:annual|monthly|household)_income card_expir[a-z]* conviction
            """));

    /// Matches the columns of a list of patients that are not about their health. No list of clinical
    /// terms can be complete, so all others are sensitive.
    private static final Pattern ADMINISTRATIVE_COLUMN =
            Pattern.compile("^(?:status|type)$|(?:^|_)" + buildAlternationRegex("""
                    id key name gender sex age age_(?:group|band) year city state region county country zip
                    post(?:al)?_code language clinic site branch department provider doctor plan payer source
                    channel active deleted test amount balance cost fee total count
                    """) + "$");

    /// The diagnosis of a machine is not health data.
    private static final Pattern TECHNICAL_PREFIX =
            Pattern.compile("^" + buildAlternationRegex("fault error device vehicle machine") + "_");

    private SpecialCategoryClassifier() {}

    static List<Column> findSensitiveColumns(Table table) {
        if (!TableEntityKind.describesIndividuals(table)) {
            return List.of();
        }
        boolean hasSensitiveName = isSensitiveName(table.name().name());
        boolean describesPatients = TableEntityKind.describesPatients(table);
        boolean listsPatients = TableEntityKind.listsPatients(table);
        boolean listsPeople = TableEntityKind.listsPeople(table);
        return table.columns().stream()
                .filter(column -> {
                    String name = IdentifierNormalizer.toSnakeCase(column.name());
                    boolean isOwnKey = hasSensitiveName && table.primaryKey().equals(List.of(column.name()));
                    return (isSensitiveName(name) && !isOwnKey)
                            || (hasSensitiveName && GENERIC_COLUMN.matcher(name).matches())
                            || (listsPeople && PERSONAL_COLUMN.matcher(name).matches())
                            || (listsPatients && !isAdministrativeColumn(table, column, name))
                            || (describesPatients
                                    && column.type().family() == TypeFamily.TEXT
                                    && CLINICAL_COLUMN.matcher(name).find());
                })
                .toList();
    }

    private static boolean isAdministrativeColumn(Table table, Column column, String snakeName) {
        return column.type().family().isDateOrTimestamp()
                || table.primaryKey().contains(column.name())
                || ADMINISTRATIVE_COLUMN.matcher(snakeName).find();
    }

    /// Returns whether a table, column or key called `name` holds such a fact.
    static boolean isSensitiveName(String name) {
        String snakeName = IdentifierNormalizer.toSnakeCase(name);
        return TERM.matcher(snakeName).find()
                && !TECHNICAL_PREFIX.matcher(snakeName).find()
                && !BUSINESS_FIGURE_SUFFIX.matcher(snakeName).find();
    }
}
