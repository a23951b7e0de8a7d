package dev.tabletalk.core.profiling;

import dev.tabletalk.core.profiling.KeyValueColumn.KeyValueMatchStrength;
import dev.tabletalk.core.profiling.SampledKey.SampledValueKind;
import dev.tabletalk.core.schema.AttributeKeyLocation.FreeTextKeyLocation;
import dev.tabletalk.core.schema.AttributeKeyLocation.JsonDocumentKeyLocation;
import dev.tabletalk.core.schema.AttributeKeyLocation.LookupTableKeyLocation;
import dev.tabletalk.core.schema.AttributeKeyLocation.PseudonymKeyLocation;
import dev.tabletalk.core.schema.AttributeKeyLocation.SiblingColumnKeyLocation;
import dev.tabletalk.core.schema.AttributeKeyLocation.TextDocumentKeyLocation;
import dev.tabletalk.core.schema.AttributeKeyMask;
import dev.tabletalk.core.schema.SensitiveFormatPatterns;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;

/// The SQL that samples the keys of `column`. Only keys and the kinds of their values leave the server.
///
/// @param alias the prefix of the names under which the sampled rows have the key and the value
record KeySamplingSqlBuilder(KeyValueColumn column, String alias) {
    static final int MAX_KEY_LENGTH = 200;

    private static final int MAX_JSON_KEYS = 5000;
    private static final int MAX_OTHER_KEYS = 500;
    private static final int MAX_WEAK_PAIR_ROWS = 2000;
    private static final int MAX_TEXT_DOCUMENTS = 1000;
    private static final int MAX_TEXT_DOCUMENT_LENGTH = 4000;
    private static final int MAX_VALUE_LENGTH = 80;
    private static final String FLAG_VALUES = "('true', 'false', 'yes', 'no', 'on', 'off', 'y', 'n', 't', 'f')";
    private static final String SENSITIVE_KEY = SqlQuoter.quoteLiteral(AttributeKeyMask.SENSITIVE_SUFFIXES + "$");

    /// Matches a name and a value stored as an array, as in `[["password", "…"]]`.
    private static final String SENSITIVE_PAIR = SqlQuoter.quoteLiteral(
            "\\[\"[^\"]*(?:" + AttributeKeyMask.SENSITIVE_SUFFIXES + "|authorization|cookie)\", ");

    /// Returns the select-list items that read the key and the value from the table.
    String buildSelectItems() {
        String value = SqlQuoter.quoteIdentifier(column.name());
        String valueText = "left(%s::text, %s) AS %s_value".formatted(value, MAX_VALUE_LENGTH, alias);
        return switch (column.location()) {
            case JsonDocumentKeyLocation _, PseudonymKeyLocation _ -> value + " AS " + alias + "_value";
            case TextDocumentKeyLocation _, FreeTextKeyLocation _ ->
                "left(%s::text, %s) COLLATE \"C\" AS %s_value".formatted(value, MAX_TEXT_DOCUMENT_LENGTH, alias);
            case SiblingColumnKeyLocation(String keyColumn) ->
                "%s, left(%s::text, %s) COLLATE \"C\" AS %s_key"
                        .formatted(valueText, SqlQuoter.quoteIdentifier(keyColumn), MAX_KEY_LENGTH, alias);
            case LookupTableKeyLocation lookup ->
                "%s, %s::text COLLATE \"C\" AS %s_key"
                        .formatted(valueText, SqlQuoter.quoteIdentifier(lookup.referenceColumn()), alias);
        };
    }

    /// Returns the select-list item that [#readKeys] reads. Large JSON documents are stored outside the
    /// table's pages, so `maxJsonBytes` limits them separately.
    String buildSummaryItem(long maxJsonBytes) {
        String query = switch (column.location()) {
            case JsonDocumentKeyLocation _ -> buildJsonKeysQuery(maxJsonBytes);
            case TextDocumentKeyLocation _ -> buildRankedKeysQuery(buildTextDocumentFieldsQuery());
            case PseudonymKeyLocation _ -> throw new IllegalStateException(column.name() + " has no keys to sample");
            case FreeTextKeyLocation _ -> buildFreeTextQuery();
            case SiblingColumnKeyLocation _ -> buildRankedKeysQuery(buildPairsQuery());
            case LookupTableKeyLocation lookup -> buildRankedKeysQuery(buildLookupPairsQuery(lookup));
        };
        return "ARRAY(" + query + ") AS " + alias;
    }

    List<SampledKey> readKeys(ResultSet row) throws SQLException {
        return row.getArray(alias).getArray() instanceof String[][] keys
                ? Arrays.stream(keys)
                        .map(key -> new SampledKey(
                                key[0], SampledValueKind.valueOf(key[1]), key[2].equals("true"), key[3].equals("true")))
                        .toList()
                : List.of();
    }

    private String buildJsonKeysQuery(long maxBytes) {
        return """
                WITH document AS MATERIALIZED (
                    SELECT to_jsonb(%1$s) AS root, lower(%1$s::text) ~ '(?:mail|phone|mobile)(?:_?(?:address|number))?" ?[:=]' AS has_contact FROM (
                        SELECT %1$s, sum(pg_column_size(%1$s)) OVER (ROWS UNBOUNDED PRECEDING) - pg_column_size(%1$s) AS spent
                        FROM sampled WHERE %1$s IS NOT NULL) AS running
                    WHERE spent < %2$s
                ), field AS MATERIALIZED (
                    SELECT key, node = root AS top, has_contact, jsonb_typeof(value) AS type,
                        CASE jsonb_typeof(value -> 0) WHEN 'array' THEN value::text ~* %8$s END AS has_sensitive_pair,
                        left(CASE WHEN jsonb_typeof(value) NOT IN ('object', 'array') THEN value #>> '{}'
                            WHEN jsonb_typeof(value -> 0) = 'string' THEN value ->> 0 END, %4$s) COLLATE "C" AS v, count(*) AS field_count
                    FROM document, jsonb_path_query(root, 'strict $.** ? (@.type() == "object")') AS node, jsonb_each(node)
                    GROUP BY 1, 2, 3, 4, 5, 6)
                SELECT ARRAY[left(key, %5$s), kind, (20 * sum(field_count * top::int) >= (SELECT count(*) FROM document))::text,
                    bool_and(beside_contact)::text]
                FROM (SELECT key COLLATE "C", field_count, top, has_contact AND v IS NOT NULL AS beside_contact, CASE WHEN has_sensitive_pair THEN 'SECRET'
                        WHEN type IN ('string', 'array') THEN %6$s ELSE %7$s END AS kind FROM field
                    UNION ALL SELECT v, field_count, false, false, 'FIELD_NAME' FROM field
                    WHERE type = 'string' AND key ~* '^(?:key|name|label|path|(?:field|column|attribute|property)(?:_?name)?)$'
                ) AS kinds
                GROUP BY key, kind ORDER BY kind = 'FIELD_NAME', sum(field_count) DESC, key LIMIT %3$s""".formatted(
                        alias + "_value",
                        maxBytes,
                        MAX_JSON_KEYS,
                        MAX_VALUE_LENGTH,
                        MAX_KEY_LENGTH,
                        SensitiveContentSqlBuilder.buildFormatKindExpression(
                                "v", "CASE WHEN lower(v) IN " + FLAG_VALUES + " THEN 'FLAG' ELSE 'TEXT' END"),
                        buildPlainValueKindExpression("v"),
                        SENSITIVE_PAIR);
    }

    private String buildTextDocumentFieldsQuery() {
        return """
                SELECT field[1] AS key, %s AS kind
                FROM (SELECT %2$s_value AS document FROM sampled WHERE %2$s_value ~ %3$s LIMIT %4$s) AS documents,
                    regexp_matches(document, %5$s, 'gn') AS field""".formatted(
                        buildPlainValueKindExpression("btrim(field[2], ' \"''')"),
                        alias,
                        SqlQuoter.quoteLiteral("^(?:---|[{\\[]|\\w+:[^\\n]*\\n\\w+:)"),
                        MAX_TEXT_DOCUMENTS,
                        SqlQuoter.quoteLiteral("(?:^[ -]*|[{,] *)[\"':]?(\\w{1,100})[\"']?:([^,{}]*)"));
    }

    /// Selects one key if a sampled text has a sensitive value.
    private String buildFreeTextQuery() {
        return """
                SELECT ARRAY['%s', 'SECRET', 'false', 'false']
                FROM (SELECT %s_value AS document FROM sampled WHERE %2$s_value ~ '[@:=0-9]' LIMIT %s) AS documents
                WHERE document ~* %s OR document ~ %s LIMIT 1""".formatted(
                        FreeTextKeyLocation.KEY,
                        alias,
                        MAX_TEXT_DOCUMENTS,
                        SqlQuoter.quoteLiteral(SensitiveFormatPatterns.CASE_INSENSITIVE_PROSE),
                        SqlQuoter.quoteLiteral(SensitiveFormatPatterns.CASE_SENSITIVE_PROSE));
    }

    private String buildPairsQuery() {
        return "SELECT %1$s_key AS key, %2$s AS kind FROM sampled WHERE %1$s_key <> '' AND %1$s_value <> ''%3$s"
                .formatted(
                        alias,
                        buildPlainValueKindExpression(alias + "_value COLLATE \"C\""),
                        column.evidence() == KeyValueMatchStrength.WEAK ? " LIMIT " + MAX_WEAK_PAIR_ROWS : "");
    }

    /// Includes the labels that no sampled row refers to, whose values are assumed to be text.
    private String buildLookupPairsQuery(LookupTableKeyLocation lookup) {
        return """
                SELECT left(lookup.label::text, %2$s) COLLATE "C" AS key, coalesce(pairs.kind, 'TEXT') AS kind
                FROM (SELECT %1$s, %3$s FROM %4$s LIMIT %5$s) AS lookup (label, id)
                    LEFT JOIN (SELECT DISTINCT * FROM (%6$s) AS all_pairs) AS pairs ON pairs.key = lookup.id::text COLLATE "C"
                WHERE lookup.label IS NOT NULL""".formatted(
                        SqlQuoter.quoteIdentifier(lookup.labelColumn()),
                        MAX_KEY_LENGTH,
                        SqlQuoter.quoteIdentifier(lookup.idColumn()),
                        SqlQuoter.quoteTableName(lookup.table()),
                        MAX_JSON_KEYS,
                        buildPairsQuery());
    }

    /// A weak pair returns keys only if one of them has a sensitive suffix, because most such columns hold
    /// ordinary text.
    private String buildRankedKeysQuery(String fieldsQuery) {
        return """
                SELECT ARRAY[key, kind, 'false', 'false'] FROM (
                    SELECT key, kind, count(*) AS row_count, key ~* %1$s AS suspect, bool_or(key ~* %1$s) OVER () AS any_suspect
                    FROM (%2$s) AS fields GROUP BY key, kind) AS ranked
                WHERE %3$s ORDER BY suspect DESC, row_count DESC, key, kind LIMIT %4$s""".formatted(
                        SENSITIVE_KEY,
                        fieldsQuery,
                        column.evidence() == KeyValueMatchStrength.WEAK ? "any_suspect" : "true",
                        MAX_OTHER_KEYS);
    }

    private static String buildPlainValueKindExpression(String text) {
        return """
                CASE WHEN lower(%1$s) IN %2$s THEN 'FLAG'
                    WHEN %1$s ~ '^-?[0-9]+(?:[.][0-9]+)?$' THEN CASE WHEN length(%1$s) < 7 THEN 'SMALL_NUMBER' ELSE 'NUMBER' END
                    WHEN length(%1$s) >= 12 AND %1$s ~ '[0-9{@]' AND %1$s ~ '[A-Za-z]' THEN 'OPAQUE_TEXT'
                    ELSE 'TEXT' END""".formatted(text, FLAG_VALUES);
    }
}
