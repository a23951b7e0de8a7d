package dev.tabletalk.core.query.facts;

import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// How the column of a [RowFlag] marks a row. Each method takes the column as SQL.
public sealed interface FlagCondition {
    String formatFlaggedSql(String columnSql);

    /// Returns the complement of [#formatFlaggedSql], which is also true for NULL.
    String formatUnflaggedSql(String columnSql, boolean nullable);

    record BooleanFlagCondition(boolean flaggedValue) implements FlagCondition {
        @Override
        public String formatFlaggedSql(String columnSql) {
            return (flaggedValue ? "" : "NOT ") + columnSql;
        }

        @Override
        public String formatUnflaggedSql(String columnSql, boolean nullable) {
            return nullable
                    ? columnSql + (flaggedValue ? " IS NOT TRUE" : " IS NOT FALSE")
                    : (flaggedValue ? "NOT " : "") + columnSql;
        }
    }

    record NullFlagCondition(boolean flaggedIfNull) implements FlagCondition {
        @Override
        public String formatFlaggedSql(String columnSql) {
            return columnSql + (flaggedIfNull ? " IS NULL" : " IS NOT NULL");
        }

        @Override
        public String formatUnflaggedSql(String columnSql, boolean nullable) {
            return new NullFlagCondition(!flaggedIfNull).formatFlaggedSql(columnSql);
        }
    }

    /// The column is the end of the row's validity. A current row has NULL or a future date.
    record ExpiredFlagCondition() implements FlagCondition {
        @Override
        public String formatFlaggedSql(String columnSql) {
            return columnSql + " <= now()";
        }

        @Override
        public String formatUnflaggedSql(String columnSql, boolean nullable) {
            return (nullable ? "(%1$s IS NULL OR %1$s > now())" : "%s > now()").formatted(columnSql);
        }
    }

    /// Another row of `table` with the same `entityColumn` has a higher `versionColumn`.
    record EarlierVersionFlagCondition(TableName table, String entityColumn, String versionColumn)
            implements FlagCondition {
        @Override
        public String formatFlaggedSql(String columnSql) {
            return "NOT " + formatUnflaggedSql(columnSql, false);
        }

        @Override
        public String formatUnflaggedSql(String columnSql, boolean nullable) {
            String version = SqlQuoter.quoteIdentifier(versionColumn);
            String qualifier = columnSql.substring(0, columnSql.length() - version.length());
            String condition = "(%1$s%2$s, %1$s%3$s) IN (SELECT %2$s, max(%3$s) FROM %4$s GROUP BY 1)"
                    .formatted(
                            qualifier,
                            SqlQuoter.quoteIdentifier(entityColumn),
                            version,
                            SqlQuoter.quoteTableName(table));
            return nullable ? "(%s IS NULL OR %s)".formatted(columnSql, condition) : condition;
        }
    }

    /// The column has one of `values`.
    ///
    /// @param disclosable whether the model may see `values`, because the profile or a comment has them
    record ValueFlagCondition(List<String> values, boolean disclosable) implements FlagCondition {
        /// Returns the condition for stored `values` of `column`.
        public static ValueFlagCondition of(Column column, List<String> values) {
            return new ValueFlagCondition(
                    values.stream().sorted().toList(),
                    ColumnTraits.listProfiledValues(column).containsAll(values));
        }

        @Override
        public String formatFlaggedSql(String columnSql) {
            return columnSql + (values.size() == 1 ? " = " + formatValues() : " IN (" + formatValues() + ")");
        }

        @Override
        public String formatUnflaggedSql(String columnSql, boolean nullable) {
            String condition =
                    columnSql + (values.size() == 1 ? " <> " + formatValues() : " NOT IN (" + formatValues() + ")");
            return nullable ? "(%s IS NULL OR %s)".formatted(columnSql, condition) : condition;
        }

        private String formatValues() {
            return values.stream().map(SqlQuoter::quoteLiteral).collect(Collectors.joining(", "));
        }
    }

    /// The column's lower-case text matches `regex`. It finds values that a sample missed.
    record PatternFlagCondition(String regex) implements FlagCondition {
        @Override
        public String formatFlaggedSql(String columnSql) {
            return "%s::text ~* %s".formatted(columnSql, SqlQuoter.quoteLiteral(regex));
        }

        @Override
        public String formatUnflaggedSql(String columnSql, boolean nullable) {
            return "(" + formatFlaggedSql(columnSql) + ") IS NOT TRUE";
        }

        public boolean matchesValue(String value) {
            return Pattern.compile(regex, Pattern.CASE_INSENSITIVE)
                    .matcher(value)
                    .find();
        }
    }
}
