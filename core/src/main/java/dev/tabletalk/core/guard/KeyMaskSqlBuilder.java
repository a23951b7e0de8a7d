package dev.tabletalk.core.guard;

import static java.util.stream.Collectors.joining;

import dev.tabletalk.core.schema.AttributeKeyLocation.FreeTextKeyLocation;
import dev.tabletalk.core.schema.AttributeKeyLocation.JsonDocumentKeyLocation;
import dev.tabletalk.core.schema.AttributeKeyLocation.LookupTableKeyLocation;
import dev.tabletalk.core.schema.AttributeKeyLocation.PseudonymKeyLocation;
import dev.tabletalk.core.schema.AttributeKeyLocation.SiblingColumnKeyLocation;
import dev.tabletalk.core.schema.AttributeKeyLocation.TextDocumentKeyLocation;
import dev.tabletalk.core.schema.AttributeKeyMask;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.ColumnMaskingRules;
import dev.tabletalk.core.schema.SensitiveFormatPatterns;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/// Builds the select item of a column in the subquery that replaces its table. The item applies the
/// column's key masks, so no expression, filter or error message of the query sees a protected value.
final class KeyMaskSqlBuilder {
    private static final String MARKER = SqlQuoter.quoteLiteral(ColumnMaskingRules.MARKER);

    /// Prevents testing a guessed value against its pseudonym. It occurs only in the executed SQL,
    /// which no user or model sees.
    private static final String PSEUDONYM_SALT =
            SqlQuoter.quoteLiteral(UUID.randomUUID().toString());

    private final Table table;
    private final Column column;

    private KeyMaskSqlBuilder(Table table, Column column) {
        this.table = table;
        this.column = column;
    }

    static String buildSelectItem(Table table, Column column) {
        String name = SqlQuoter.quoteIdentifier(column.name());
        if (column.masking().keyMasks().isEmpty()) {
            return name;
        }
        var builder = new KeyMaskSqlBuilder(table, column);
        String expression = builder.qualifyColumn(column.name());
        for (AttributeKeyMask mask : column.masking().keyMasks()) {
            expression = builder.applyMask(expression, mask);
        }
        return expression + " AS " + name;
    }

    private String applyMask(String value, AttributeKeyMask mask) {
        return switch (mask.location()) {
            case SiblingColumnKeyLocation(String keyColumn) ->
                maskRows(value, buildHiddenKeyCondition(qualifyColumn(keyColumn), mask));
            case LookupTableKeyLocation lookup -> maskRows(value, buildLookupCondition(lookup, mask));
            case JsonDocumentKeyLocation _ -> removeJsonKeys(value, mask);
            case TextDocumentKeyLocation _ -> maskTextDocument(value, mask);
            case PseudonymKeyLocation _ -> buildPseudonym(value);
            case FreeTextKeyLocation _ ->
                "pg_catalog.regexp_replace(pg_catalog.regexp_replace((%1$s)::text, %2$s, %4$s, 'g'), %3$s, %4$s, 'gi')"
                        .formatted(
                                value,
                                SqlQuoter.quoteLiteral(SensitiveFormatPatterns.CASE_SENSITIVE_PROSE),
                                SqlQuoter.quoteLiteral(SensitiveFormatPatterns.CASE_INSENSITIVE_PROSE),
                                MARKER);
        };
    }

    /// Equal values get equal pseudonyms of 80 bits, and NULL stays NULL.
    private String buildPseudonym(String value) {
        String text = (column.type().name().endsWith("citext") ? "pg_catalog.lower" : "") + "((" + value + ")::text)";
        return "(%s || pg_catalog.left(pg_catalog.md5(%s || %s), 20))".formatted(MARKER, text, PSEUDONYM_SALT);
    }

    private String maskRows(String value, String hiddenCondition) {
        return "CASE WHEN %s THEN %s ELSE %s END"
                .formatted(hiddenCondition, column.type().family() == TypeFamily.TEXT ? MARKER : "NULL", value);
    }

    /// A row whose label the login cannot see is masked too.
    private String buildLookupCondition(LookupTableKeyLocation lookup, AttributeKeyMask mask) {
        String id = "lookup." + SqlQuoter.quoteIdentifier(lookup.idColumn());
        return "%s NOT IN (SELECT %s FROM %s AS lookup WHERE %2$s IS NOT NULL AND (%s) IS NOT TRUE)"
                .formatted(
                        qualifyColumn(lookup.referenceColumn()),
                        id,
                        SqlQuoter.quoteTableName(lookup.table()),
                        buildHiddenKeyCondition("lookup." + SqlQuoter.quoteIdentifier(lookup.labelColumn()), mask));
    }

    /// Keeps only the harmless keys. Most documents have other keys only at the top level, where one
    /// operator removes them. Two tests of increasing cost show that; only if both fail is the document
    /// rebuilt.
    private String removeJsonKeys(String value, AttributeKeyMask mask) {
        String document = "(" + value + ")::jsonb";
        return """
                (CASE WHEN %1$s IS NULL THEN NULL WHEN CASE pg_catalog.jsonb_typeof(%1$s) WHEN 'object' \
                THEN (%2$s - %3$s = '{}' AND NOT pg_catalog.jsonb_path_exists(%2$s, 'strict $.*.** ? (@.type() == "object")')) \
                OR NOT EXISTS (SELECT FROM pg_catalog.jsonb_path_query(%2$s, 'strict $.** ? (@.type() == "object")') AS node (value), \
                pg_catalog.jsonb_object_keys(node.value) AS field (key) WHERE field.key <> ALL (%3$s)) \
                END THEN %2$s ELSE %4$s END)%5$s""".formatted(
                        document,
                        "(" + document + " - " + formatArray(mask.hiddenKeys()) + ")",
                        formatArray(mask.harmlessKeys()),
                        buildRecursiveKeyRemovalSql(document, mask),
                        column.type().name().equals("json") ? "::json" : "");
    }

    /// Removes the hidden keys at any depth: lists their paths, then deletes one path per step.
    private static String buildRecursiveKeyRemovalSql(String document, AttributeKeyMask mask) {
        return """
            (WITH RECURSIVE node (path, value, hidden) AS (SELECT ARRAY[]::text[], %1$s, false UNION ALL \
            SELECT node.path || child.key, child.value, child.hidden FROM node, LATERAL (\
            SELECT field.key, field.value, %2$s \
            FROM pg_catalog.jsonb_each(CASE pg_catalog.jsonb_typeof(node.value) WHEN 'object' THEN node.value END) AS field \
            UNION ALL SELECT (element.ordinality - 1)::text, element.value, false \
            FROM pg_catalog.jsonb_array_elements(CASE pg_catalog.jsonb_typeof(node.value) WHEN 'array' THEN node.value END) \
            WITH ORDINALITY AS element) AS child (key, value, hidden) WHERE NOT node.hidden), \
            removal (number, path) AS MATERIALIZED (SELECT pg_catalog.row_number() OVER (), node.path FROM node WHERE node.hidden), \
            step (number, document) AS (SELECT 0::bigint, %1$s UNION ALL \
            SELECT removal.number, step.document #- removal.path FROM step JOIN removal ON removal.number = step.number + 1) \
            SELECT step.document FROM step ORDER BY step.number DESC LIMIT 1)""".formatted(document, buildHiddenKeyCondition("field.key", mask));
    }

    /// Masks the value of a YAML key with its continuation lines. Text in braces cannot be parsed safely, so
    /// a document that has a hidden key there is masked completely.
    private static String maskTextDocument(String value, AttributeKeyMask mask) {
        String exceptions = mask.harmlessKeys().stream()
                .filter(AttributeKeyMask::hasSensitiveSuffix)
                .map(key -> "(?!" + key + "\\W)")
                .collect(joining());
        String keyPattern = Stream.concat(
                        mask.hiddenKeys().stream(),
                        Stream.of(exceptions + "\\w*" + AttributeKeyMask.SENSITIVE_SUFFIXES))
                .collect(joining("|", "[\"':]?(?:", ")[\"']?:"));
        return "CASE WHEN (%1$s)::text ~* %2$s THEN %3$s ELSE pg_catalog.regexp_replace((%1$s)::text, %4$s, %5$s, 'gni') END"
                .formatted(
                        value,
                        SqlQuoter.quoteLiteral("[{,]\\s*" + keyPattern),
                        MARKER,
                        SqlQuoter.quoteLiteral("^([ -]*" + keyPattern + ").*(?:\\n+[ -].*)*"),
                        SqlQuoter.quoteLiteral("\\1 " + ColumnMaskingRules.MARKER));
    }

    /// Tests the harmless keys first, which spares most rows the regular expression.
    private static String buildHiddenKeyCondition(String key, AttributeKeyMask mask) {
        String keyText = "(" + key + "::text COLLATE \"C\")";
        if (mask.hidesUnsampledKeys()) {
            return "%s <> ALL (%s)".formatted(keyText, formatArray(mask.harmlessKeys()));
        }
        return "(%1$s <> ALL (%2$s) AND (%1$s = ANY (%3$s) OR %1$s ~* %4$s))"
                .formatted(
                        keyText,
                        formatArray(mask.harmlessKeys()),
                        formatArray(mask.hiddenKeys()),
                        SqlQuoter.quoteLiteral(AttributeKeyMask.SENSITIVE_SUFFIXES + "$"));
    }

    private String qualifyColumn(String columnName) {
        return SqlQuoter.quoteTableName(table.name()) + "." + SqlQuoter.quoteIdentifier(columnName);
    }

    private static String formatArray(List<String> keys) {
        return keys.stream().map(SqlQuoter::quoteLiteral).collect(joining(", ", "ARRAY[", "]::text[]"));
    }
}
