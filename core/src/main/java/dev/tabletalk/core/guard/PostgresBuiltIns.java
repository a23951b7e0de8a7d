package dev.tabletalk.core.guard;

import dev.tabletalk.core.sql.lexer.WordSetParser;
import java.util.Set;
import java.util.regex.Pattern;

/// PostgreSQL's built-in functions, types and operators, classified as allowed or unsafe.
final class PostgresBuiltIns {
    /// Special forms of the grammar. They have call syntax, but take no schema and cannot be overloaded.
    static final Set<String> SPECIAL_FORMS = WordSetParser.parseWords("""
            coalesce nullif greatest least grouping extract position trim normalize json json_array json_arrayagg json_exists
            json_objectagg json_query json_scalar json_serialize json_table json_value
            """);

    /// Functions without side effects. `repeat` and `array_fill` are excluded, because their only use here would
    /// be to allocate very large values.
    static final Set<String> ALLOWED_FUNCTIONS = WordSetParser.parseWords("""
            any_value array_agg avg bit_and bit_or bit_xor bool_and bool_or corr count covar_pop covar_samp every max min mode
            percentile_cont percentile_disc range_agg range_intersect_agg regr_avgx regr_avgy regr_count regr_intercept regr_r2
            regr_slope regr_sxx regr_sxy regr_syy stddev stddev_pop stddev_samp string_agg sum var_pop var_samp variance

            cume_dist dense_rank first_value lag last_value lead nth_value ntile percent_rank rank row_number

            abs acos acosd acosh asin asind asinh atan atan2 atan2d atand atanh cbrt ceil ceiling cos cosd cosh cot cotd degrees
            div erf erfc exp factorial floor gamma gcd lcm lgamma ln log log10 min_scale mod pi pow power radians random
            random_normal round scale sign sin sind sinh sqrt tan tand tanh trim_scale trunc width_bucket num_nonnulls num_nulls

            ascii bit_count bit_length btrim casefold char_length character_length chr concat concat_ws convert_from convert_to
            crc32 crc32c decode encode format get_bit get_byte initcap is_normalized left length lower lpad ltrim md5 normalize
            octet_length overlay position quote_ident quote_literal quote_nullable regexp_count regexp_instr regexp_like
            regexp_match regexp_matches regexp_replace regexp_split_to_array regexp_split_to_table regexp_substr replace reverse
            right rpad rtrim sha224 sha256 sha384 sha512 split_part starts_with string_to_array string_to_table strpos substr
            substring to_ascii to_bin to_char to_hex to_number to_oct translate unistr upper hashtext

            age clock_timestamp date_add date_bin date_part date_subtract date_trunc extract isfinite justify_days justify_hours
            justify_interval make_date make_interval make_time make_timestamp make_timestamptz now overlaps statement_timestamp
            timezone to_date to_timestamp transaction_timestamp

            array_append array_cat array_dims array_length array_lower array_ndims array_position array_positions array_prepend
            array_remove array_replace array_reverse array_sample array_shuffle array_sort array_to_string array_upper
            cardinality generate_series generate_subscripts trim_array unnest

            daterange datemultirange int4multirange int4range int8multirange int8range isempty lower_inc lower_inf multirange
            nummultirange numrange range_merge tsmultirange tsrange tstzmultirange tstzrange upper_inc upper_inf

            array_to_json row_to_json to_json to_jsonb json_agg json_agg_strict json_array_elements json_array_elements_text
            json_array_length json_build_array json_build_object json_each json_each_text json_extract_path
            json_extract_path_text json_object json_object_agg json_object_agg_strict json_object_agg_unique json_object_keys
            json_strip_nulls json_to_record json_to_recordset json_typeof jsonb_agg jsonb_agg_strict jsonb_array_elements
            jsonb_array_elements_text jsonb_array_length jsonb_build_array jsonb_build_object jsonb_each jsonb_each_text
            jsonb_exists jsonb_exists_all jsonb_exists_any jsonb_extract_path jsonb_extract_path_text jsonb_insert jsonb_object
            jsonb_object_agg jsonb_object_agg_strict jsonb_object_agg_unique jsonb_object_keys jsonb_path_exists
            jsonb_path_exists_tz jsonb_path_match jsonb_path_match_tz jsonb_path_query jsonb_path_query_array
            jsonb_path_query_array_tz jsonb_path_query_first jsonb_path_query_first_tz jsonb_path_query_tz jsonb_pretty jsonb_set
            jsonb_set_lax jsonb_strip_nulls jsonb_to_record jsonb_to_recordset jsonb_typeof json_populate_record
            json_populate_recordset jsonb_populate_record jsonb_populate_recordset

            array_to_tsvector numnode phraseto_tsquery plainto_tsquery setweight strip to_tsquery to_tsvector ts_headline ts_rank
            ts_rank_cd ts_delete ts_filter querytree tsvector_to_array websearch_to_tsquery

            abbrev broadcast family host hostmask inet_merge inet_same_family masklen netmask network set_masklen
            area box center circle diameter height point polygon radius width
            enum_first enum_last enum_range gen_random_uuid uuid_extract_timestamp uuid_extract_version pg_typeof pg_size_pretty

            bool date float4 float8 int2 int4 int8 money text timestamptz
            """);

    static final Pattern UNSAFE_FUNCTION_PATTERN = Pattern.compile(
            String.join(
                    "|",
                    "(pg_|lo_|dblink|txid_|binary_upgrade_|brin_(de)?summarize|gin_clean|to_reg|inet_(client|server)_|crosstab).*",
                    "(query|table|cursor|schema|database)_to_xml.*",
                    "has_.*_privilege|(obj|col|shobj)_description|current_(setting|database|schemas?|query|user)",
                    "set_config|nextval|setval|currval|lastval|setseed|loread|lowrite|ts_stat|ts_rewrite|ts_debug|connectby|version|http(_(get|head|post|put|patch|delete))?",
                    "reg(class|collation|config|dictionary|namespace|oper|operator|proc|procedure|role|type)(in|out)?|format_type"));

    static final Set<String> ALLOWED_TYPES = WordSetParser.parseWords("""
            bit bool box bpchar bytea char cidr circle date datemultirange daterange float4 float8 inet int2 int4 int4multirange
            int4range int8 int8multirange int8range interval json jsonb jsonpath line lseg macaddr macaddr8 money name numeric
            nummultirange numrange path point polygon regconfig text time timestamp timestamptz timetz tsmultirange tsquery tsrange
            tstzmultirange tstzrange tsvector uuid varbit varchar
            """);

    static final Set<String> CATALOG_TYPES = WordSetParser.parseWords("""
            aclitem oid regclass regcollation regdictionary regnamespace regoper regoperator regproc regprocedure
            regrole regtype
            """);

    static final Set<String> ALLOWED_OPERATORS = WordSetParser.parseWords("""
            = <> < > <= >= + - * / % ^ || |/ ||/ @ & | # ~ << >> => ~* !~ !~* ~~ ~~* !~~ !~~* ^@ -> ->> #> #>> #- @> <@ ? ?| ?&
            @? @@ && &< &> -|- !! <-> <<= >>= ~= ~<~ ~>~ ~<=~ ~>=~ <<| |>> &<| |&> ## @-@ ?# ?- ?-| ?|| <^ >^
            """);

    private PostgresBuiltIns() {}
}
