package dev.tabletalk.core.sql.lexer;

import java.util.Set;

/// PostgreSQL's keyword categories, as of version 18. Any other word is a valid identifier in every position.
public final class SqlKeywords {
    /// Keywords that are valid identifiers only after a dot or `AS`.
    public static final Set<String> RESERVED = WordSetParser.parseWords("""
            all analyse analyze and any array as asc asymmetric both case cast check collate column constraint create
            current_catalog current_date current_role current_time current_timestamp current_user default deferrable desc
            distinct do else end except false fetch for foreign from grant group having in initially intersect into lateral
            leading limit localtime localtimestamp not null offset on only or order placing primary references returning
            select session_user some symmetric system_user table then to trailing true union unique user using variadic
            when where window with
            """);

    /// Keywords that may name a function or a type, but not a table or column.
    static final Set<String> TYPE_OR_FUNCTION_KEYWORDS = WordSetParser.parseWords("""
            authorization binary collation concurrently cross current_schema freeze full ilike inner is isnull join left
            like natural notnull outer overlaps right similar tablesample verbose
            """);

    /// Keywords that may name a table or column. Before a parenthesis they have special syntax.
    static final Set<String> COLUMN_NAME_KEYWORDS = WordSetParser.parseWords("""
            between bigint bit boolean char character coalesce dec decimal exists extract float greatest grouping inout int
            integer interval json json_array json_arrayagg json_exists json_object json_objectagg json_query json_scalar
            json_serialize json_table json_value least merge_action national nchar none normalize nullif numeric out overlay
            position precision real row setof smallint substring time timestamp treat trim values varchar xmlattributes
            xmlconcat xmlelement xmlexists xmlforest xmlnamespaces xmlparse xmlpi xmlroot xmlserialize xmltable
            """);

    /// Keywords that are valid output column aliases only after `AS`.
    public static final Set<String> LABELS_NEEDING_AS = WordSetParser.parseWords("""
            array as char character create day except fetch filter for from grant group having hour intersect into isnull
            limit minute month notnull offset on order over overlaps precision returning second to union varying where
            window with within without year
            """);

    /// Keywords that evaluate to the current date or time.
    public static final Set<String> CLOCK_KEYWORDS =
            WordSetParser.parseWords("current_date current_time current_timestamp localtime localtimestamp");

    private static final Set<String> CLAUSE_KEYWORDS = WordSetParser.parseWords("""
            between by cube exists filter following interval materialized nulls over partition preceding recursive rollup
            rows unbounded values within
            """);

    private SqlKeywords() {}

    public static boolean isAllowedAsColumnName(String word) {
        return !RESERVED.contains(word) && !TYPE_OR_FUNCTION_KEYWORDS.contains(word);
    }

    static boolean isSyntaxKeyword(String word) {
        return !isAllowedAsColumnName(word) || CLAUSE_KEYWORDS.contains(word);
    }
}
