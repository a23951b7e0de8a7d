package dev.tabletalk.core.profiling;

import dev.tabletalk.core.schema.SensitiveFormatPatterns;
import dev.tabletalk.core.schema.SensitiveValueFormat;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Builds SQL that detects sensitive data by its format, for columns whose names do not indicate it. It
/// runs on the server, so only a [SensitiveContentCategory] is returned.
final class SensitiveContentSqlBuilder {
    /// What most of the tested values of a column are.
    enum SensitiveContentCategory {
        ORDINARY,
        SENSITIVE,
        /// Numbers that are as long as a payment card number but mostly fail its checks.
        NUMERIC_IDENTIFIER,
        /// All values match the pattern that shows an ambiguously named column to be harmless.
        CONFIRMED_HARMLESS
    }

    /// The formats to test one column for.
    ///
    /// @param sensitivePattern a format that is sensitive only in this column
    /// @param harmlessPattern if present, the only test: a value that does not match it is sensitive
    record SensitiveContentPredicate(
            Set<SensitiveValueFormat> exemptFormats,
            Optional<String> sensitivePattern,
            Optional<String> harmlessPattern) {}

    /// A column of the sampled rows, as a text expression.
    record ContentInspectedColumn(String textExpression, SensitiveContentPredicate test) {}

    private static final int MAX_VALUES_TESTED = 20;

    /// Only unambiguous formats: a plain sequence of digits could also be an order number.
    private static final String SECRET_FORMATS = String.join(
            "|",
            "[^@\\s]+@(?:[A-Za-z]|\\d[^x])[^@\\s]*\\.[A-Za-z]{2,}$", // e-mail, but not logo@2x.png
            "[{\\[].*\"\\w*(?:pass(?:wor)?d|secret|[tT]oken|api_?[kK]ey|[eE]mail|[pP]hone)\" ?: ?\"", // JSON as text
            "[{\\[].*\"\\w*(?:[sS]alary|ssn|[bB]irth|dob|iban)\\w*\" ?:", // JSON as text
            "\\$2[aby]\\$|\\$argon2|\\$?pbkdf2[_-]", // password hash
            "eyJhbGci|[sr]k_(?:live|test)_|xox[abp]-|gh[opsu]_|-----BEGIN .*PRIVATE", // token or key
            "[\\w:+]+://[^\\s/:@]*:[^\\s/]+@"); // URL with a password

    private static final String PHONE_FORMATS = "\\+\\d[\\d ()-]{9,}$|(?:\\(\\d{3}\\) ?|\\d{3}-)\\d{3}-\\d{4}$";
    private static final String SOCIAL_SECURITY_FORMAT = "\\d{3}[- ]\\d\\d[- ]\\d{4}$";

    /// Matches every value in one of the formats. PostgreSQL is slow to run a large regular
    /// expression, so most values are tested only with this one.
    private static final String FORMAT_PREFILTER = "[@$_\"(+-]|^(?:[0-9]|[A-Z]{2}[0-9]|eyJ)|str[a.]|gasse";

    /// Whether the digits of `v` pass the Luhn check.
    private static final String LUHN_CONDITION = """
            (SELECT sum(CASE i % 2 WHEN 0 THEN d::int * 2 % 10 + d::int / 5 ELSE d::int END) % 10 = 0
                FROM unnest(string_to_array(reverse(translate(v, ' -', '')), NULL)) WITH ORDINALITY AS digit (d, i))""";

    private SensitiveContentSqlBuilder() {}

    /// Returns an expression with the name of the [SampledKey.SampledValueKind] of `textExpression` if it has a
    /// sensitive format, and with the value of `otherwise` if not.
    static String buildFormatKindExpression(String textExpression, String otherwise) {
        return "coalesce(CASE WHEN %s !~ %s THEN NULL WHEN %s THEN 'SECRET' WHEN %s THEN 'FORMATTED_NUMBER' END, %s)"
                .formatted(
                        textExpression,
                        SqlQuoter.quoteLiteral(FORMAT_PREFILTER),
                        buildMatchCondition(textExpression, SECRET_FORMATS),
                        buildMatchCondition(textExpression, PHONE_FORMATS + "|" + SOCIAL_SECURITY_FORMAT),
                        otherwise);
    }

    /// Returns an array expression with the name of the [SensitiveContentCategory] of each of `columns`. A column is
    /// sensitive if at least half of its tested values are, so one e-mail address among customer names does
    /// not hide it.
    static String buildContentClassArray(List<ContentInspectedColumn> columns, String relationName) {
        if (columns.isEmpty()) {
            return "'{}'::text[]";
        }
        String rows = IntStream.range(0, columns.size())
                .mapToObj(index -> buildContentTestRow(index, columns.get(index), relationName))
                .collect(Collectors.joining(", "));
        String formatCondition = String.join(
                " OR ",
                buildMatchCondition("v", SECRET_FORMATS),
                "v ~ '^[A-Z]{2}[0-9]{2}' AND " + buildMatchCondition("v", SensitiveFormatPatterns.IBAN + "$"),
                "test_phone AND " + buildMatchCondition("v", PHONE_FORMATS),
                "test_ssn AND " + buildMatchCondition("v", SOCIAL_SECURITY_FORMAT),
                "test_address AND v ~ '^[0-9]|stra|str[.]|gasse' AND "
                        + buildMatchCondition("v", SensitiveFormatPatterns.STREET_ADDRESS));
        String sensitiveCondition = "v ~ %s AND (%s) OR v ~ sensitive_pattern"
                .formatted(SqlQuoter.quoteLiteral(FORMAT_PREFILTER), formatCondition);
        return """
                ARRAY(SELECT (SELECT CASE
                        WHEN harmless THEN 'CONFIRMED_HARMLESS'
                        WHEN NOT harmless THEN 'SENSITIVE'
                        WHEN 2 * count(*) FILTER (WHERE %s) >= greatest(count(*), 1) THEN 'SENSITIVE'
                        WHEN 2 * count(*) FILTER (WHERE card) >= count(*) AND count(*) FILTER (WHERE card) > 1
                            AND count(*) FILTER (WHERE card) > 3 * count(*) FILTER (WHERE NOT card) THEN 'SENSITIVE'
                        WHEN count(*) FILTER (WHERE NOT card) > count(*) FILTER (WHERE card)
                            AND 2 * count(card) >= count(*) THEN 'NUMERIC_IDENTIFIER'
                        ELSE 'ORDINARY' END
                    FROM (SELECT v, CASE WHEN NOT test_card OR length(v) < 15 OR NOT %4$s THEN NULL WHEN %2$s THEN %3$s ELSE false END AS card
                        FROM unnest(first_values) AS v OFFSET 0) AS tested)
                FROM (VALUES %5$s) AS test (position, first_values, test_phone, test_ssn, test_address, test_card, sensitive_pattern, harmless)
                ORDER BY position)""".formatted(
                        sensitiveCondition,
                        buildMatchCondition("v", SensitiveFormatPatterns.PAYMENT_CARD + "$"),
                        LUHN_CONDITION,
                        buildMatchCondition("v", "[0-9][0-9 -]{14,18}$"),
                        rows);
    }

    private static String buildContentTestRow(int position, ContentInspectedColumn column, String relationName) {
        Set<SensitiveValueFormat> exemptFormats = column.test().exemptFormats();
        return "(%s, ARRAY(SELECT %s FROM %s WHERE %2$s <> '' LIMIT %s), %s, %s, %s, %s, %s, %s)"
                .formatted(
                        position,
                        column.textExpression(),
                        relationName,
                        MAX_VALUES_TESTED,
                        !exemptFormats.contains(SensitiveValueFormat.PHONE_NUMBER),
                        !exemptFormats.contains(SensitiveValueFormat.SOCIAL_SECURITY_NUMBER),
                        !exemptFormats.contains(SensitiveValueFormat.STREET_ADDRESS),
                        !exemptFormats.contains(SensitiveValueFormat.PAYMENT_CARD),
                        column.test()
                                .sensitivePattern()
                                .map(SqlQuoter::quoteLiteral)
                                .orElse("NULL::text"),
                        column.test()
                                .harmlessPattern()
                                .map(pattern -> "(SELECT bool_and(%s ~ %s) FROM %s WHERE %1$s <> '')"
                                        .formatted(
                                                column.textExpression(), SqlQuoter.quoteLiteral(pattern), relationName))
                                .orElse("NULL::boolean"));
    }

    private static String buildMatchCondition(String textExpression, String formats) {
        return textExpression + " ~ " + SqlQuoter.quoteLiteral("^(?:" + formats + ")");
    }
}
