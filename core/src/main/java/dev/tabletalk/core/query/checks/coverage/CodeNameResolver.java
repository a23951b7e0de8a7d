package dev.tabletalk.core.query.checks.coverage;

import dev.tabletalk.core.query.checks.QuestionWords;
import dev.tabletalk.core.schema.Column;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Resolves a stored code to the names that an asker uses for it.
final class CodeNameResolver {
    private static final Set<String> STATE_TERMS = Set.of("state", "st", "province", "prov");
    private static final Map<String, String> STATE_BY_CODE = Stream.of("""
            AL Alabama, AK Alaska, AZ Arizona, AR Arkansas, CA California, CO Colorado, CT Connecticut, DE Delaware,
            FL Florida, GA Georgia, HI Hawaii, ID Idaho, IL Illinois, IN Indiana, IA Iowa, KS Kansas, KY Kentucky,
            LA Louisiana, ME Maine, MD Maryland, MA Massachusetts, MI Michigan, MN Minnesota, MS Mississippi,
            MO Missouri, MT Montana, NE Nebraska, NV Nevada, NH New Hampshire, NJ New Jersey, NM New Mexico,
            NY New York, NC North Carolina, ND North Dakota, OH Ohio, OK Oklahoma, OR Oregon, PA Pennsylvania,
            RI Rhode Island, SC South Carolina, SD South Dakota, TN Tennessee, TX Texas, UT Utah, VT Vermont,
            VA Virginia, WA Washington, WV West Virginia, WI Wisconsin, WY Wyoming, AB Alberta, BC British Columbia,
            MB Manitoba, NB New Brunswick, NS Nova Scotia, ON Ontario, QC Quebec, SK Saskatchewan""".split(",\\s"))
            .collect(Collectors.toUnmodifiableMap(entry -> entry.substring(0, 2), entry -> entry.substring(3)));

    /// The spellings of each country: its ISO codes, its English name and its usual abbreviation.
    private static final List<List<String>> COUNTRY_SPELLINGS = Stream.of(Locale.getISOCountries())
            .map(code -> Locale.of("", code))
            .map(country -> List.of(
                    country.getCountry(),
                    country.getISO3Country(),
                    country.getDisplayCountry(Locale.ENGLISH),
                    country.getCountry().replace("GB", "UK")))
            .toList();

    /// A code and its meaning in a comment, as in "R = retail" and "2: wholesale".
    private static final Pattern CODE_DEFINITION = Pattern.compile(
            "(?<![\\w-])'?([A-Z\\d]{1,4})'? *[=:] *(\\p{L}[\\p{L} -]{2,30}?)(?= *(?:[,;.()]|$|\\S+ *[=:]))");

    private CodeNameResolver() {}

    static boolean isGeographicColumn(Column column) {
        return isCountryColumn(column) || isStateColumn(column);
    }

    /// Returns the other names of `value`, if it is a country or a state in `column`.
    static Stream<String> listGeographicNames(Column column, String value) {
        if (isStateColumn(column)) {
            return Stream.ofNullable(STATE_BY_CODE.get(value.strip()));
        }
        // Most three-letter codes, such as CAN, are also words.
        return COUNTRY_SPELLINGS.stream()
                .filter(spellings -> isCountryColumn(column) && spellings.contains(value.strip()))
                .flatMap(List::stream)
                .filter(name -> name.length() > 3 || Set.of("US", "USA", "UK").contains(name));
    }

    /// Returns the meaning of each code that the comment of `column` defines.
    static Map<String, String> parseCodeDefinitions(Column column) {
        return CODE_DEFINITION
                .matcher(column.comment().orElse(""))
                .results()
                .filter(definition -> !definition.group(1).equals("NULL"))
                .collect(Collectors.toMap(
                        definition -> definition.group(1), definition -> definition.group(2), (first, _) -> first));
    }

    private static boolean isCountryColumn(Column column) {
        return QuestionWords.extractTerms(column.name()).stream()
                .anyMatch(term -> term.equals("country") || term.equals("ctry") || term.equals("cntry"));
    }

    private static boolean isStateColumn(Column column) {
        return QuestionWords.extractTerms(column.name()).stream().anyMatch(STATE_TERMS::contains);
    }
}
