package dev.tabletalk.core.sql.ast;

import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.sql.lexer.WordSetParser;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/// Metadata of PostgreSQL's built-in functions: aggregates, result type families and output column names.
public final class BuiltInFunctionCatalog {
    private static final Set<String> AGGREGATES = WordSetParser.parseWords("""
            any_value array_agg avg bit_and bit_or bit_xor bool_and bool_or corr count covar_pop covar_samp every json_agg
            json_agg_strict json_arrayagg json_object_agg json_object_agg_strict json_object_agg_unique
            json_object_agg_unique_strict json_objectagg jsonb_agg jsonb_agg_strict jsonb_object_agg jsonb_object_agg_strict
            jsonb_object_agg_unique jsonb_object_agg_unique_strict max min mode percentile_cont percentile_disc range_agg
            range_intersect_agg regr_avgx regr_avgy regr_count regr_intercept regr_r2 regr_slope regr_sxx regr_sxy regr_syy
            stddev stddev_pop stddev_samp string_agg sum var_pop var_samp variance
            """);

    private static final Map<TypeFamily, Set<String>> FUNCTIONS_BY_RESULT_FAMILY = Map.ofEntries(
            createTypeFamilyEntry(TypeFamily.INTEGER, """
                    count row_number rank dense_rank ntile length char_length character_length octet_length position strpos
                    ascii cardinality array_length array_position json_array_length jsonb_array_length width_bucket grouping
                    regexp_count regr_count generate_subscripts num_nulls num_nonnulls int2 int4 int8
                    """),
            createTypeFamilyEntry(TypeFamily.DECIMAL, "extract to_number div"),
            createTypeFamilyEntry(TypeFamily.FLOAT, """
                    date_part percent_rank cume_dist corr covar_pop covar_samp regr_slope regr_intercept regr_r2 random pi
                    float4 float8
                    """),
            createTypeFamilyEntry(
                    TypeFamily.BOOLEAN, "bool_and bool_or every starts_with regexp_like isfinite isempty json_exists"),
            createTypeFamilyEntry(TypeFamily.TEXT, """
                    concat concat_ws format initcap left right lower upper lpad rpad ltrim rtrim btrim trim md5 replace reverse
                    regexp_replace regexp_substr split_part string_agg substr substring overlay to_char translate text chr
                    array_to_string normalize json_array_elements_text jsonb_array_elements_text json_object_keys
                    jsonb_object_keys regexp_split_to_table string_to_table json_value
                    """),
            createTypeFamilyEntry(TypeFamily.DATE, "current_date date make_date to_date"),
            createTypeFamilyEntry(TypeFamily.TIMESTAMP, "localtimestamp make_timestamp"),
            createTypeFamilyEntry(TypeFamily.TIMESTAMP_WITH_ZONE, """
                    current_timestamp now transaction_timestamp statement_timestamp clock_timestamp to_timestamp
                    make_timestamptz timestamptz date_add date_subtract
                    """),
            createTypeFamilyEntry(TypeFamily.TIME, "current_time localtime make_time"),
            createTypeFamilyEntry(TypeFamily.INTERVAL, "age make_interval justify_days justify_hours justify_interval"),
            createTypeFamilyEntry(TypeFamily.JSON, """
                    to_json to_jsonb row_to_json json_agg jsonb_agg json_object_agg jsonb_object_agg json_build_object
                    jsonb_build_object json_build_array jsonb_build_array json_array_elements jsonb_array_elements
                    jsonb_path_query
                    """),
            createTypeFamilyEntry(
                    TypeFamily.ARRAY, "array_agg string_to_array regexp_match regexp_matches regexp_split_to_array"));

    private static final Set<String> RANKING_FUNCTIONS = WordSetParser.parseWords("rank dense_rank row_number ntile");

    private BuiltInFunctionCatalog() {}

    /// Returns the result family of the function `name`, or empty if it is unknown or depends on the arguments.
    public static Optional<TypeFamily> findResultTypeFamily(String name) {
        return FUNCTIONS_BY_RESULT_FAMILY.entrySet().stream()
                .filter(entry -> entry.getValue().contains(name))
                .map(Map.Entry::getKey)
                .findAny();
    }

    /// Returns the column names that the function `name` defines in a `FROM` clause. Most functions define none,
    /// and their column is named after the alias.
    public static List<String> getOutputColumnNames(String name) {
        return switch (name) {
            case "json_each", "json_each_text", "jsonb_each", "jsonb_each_text" -> List.of("key", "value");
            case "json_array_elements",
                    "json_array_elements_text",
                    "jsonb_array_elements",
                    "jsonb_array_elements_text" -> List.of("value");
            default -> List.of();
        };
    }

    public static boolean hasScalarResult(String name) {
        return name.equals("generate_series") || findResultTypeFamily(name).isPresent();
    }

    private static Map.Entry<TypeFamily, Set<String>> createTypeFamilyEntry(TypeFamily family, String names) {
        return Map.entry(family, WordSetParser.parseWords(names));
    }

    static boolean isAggregateFunction(String name) {
        return AGGREGATES.contains(name);
    }

    static boolean isRankingFunction(String name) {
        return RANKING_FUNCTIONS.contains(name);
    }
}
