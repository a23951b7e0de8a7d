package dev.tabletalk.core.profiling;

import dev.tabletalk.core.execution.ReadOnlyTransaction;
import dev.tabletalk.core.profiling.CatalogRelation.ViewMetadata;
import dev.tabletalk.core.profiling.SensitiveContentSqlBuilder.SensitiveContentPredicate;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.Table.TableKind;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The query that samples one table. The server aggregates the rows, so a text value that occurs only once is never
/// returned.
final class TableSamplingQuery {
    static final Duration TABLE_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration VIEW_TIMEOUT = Duration.ofSeconds(1);
    private static final int MAX_ROWS_PER_PAGE = 291;

    private final CatalogRelation relation;
    private final Map<Column, ColumnSamplingMode> goals;
    private final Map<Column, SensitiveContentPredicate> contentTests;
    private final List<KeyValueColumn> keyedColumns;
    private final ColumnSampleSummarizer summarizer;

    /// `goals` and `contentTests` must have a stable iteration order.
    TableSamplingQuery(
            CatalogRelation relation,
            Map<Column, ColumnSamplingMode> goals,
            List<KeyValueColumn> keyedColumns,
            Map<Column, SensitiveContentPredicate> contentTests) {
        this.relation = relation;
        this.goals = goals;
        this.keyedColumns = keyedColumns;
        this.contentTests = contentTests;
        summarizer = new ColumnSampleSummarizer(goals, contentTests, keyedColumns);
    }

    CatalogRelation getRelation() {
        return relation;
    }

    Map<Column, ColumnSamplingMode> getGoals() {
        return goals;
    }

    List<KeyValueColumn> getKeyedColumns() {
        return keyedColumns;
    }

    /// Returns a key that is equal for two queries that produce the same sample from the same rows.
    String buildCacheKey() {
        return relation.oid()
                + buildSelectSql()
                + goals.values()
                + contentTests.values()
                + keyedColumns
                + relation.rowSecuredSources()
                + goals.keySet().stream().map(column -> column.type().name()).toList()
                + relation.view().flatMap(ViewMetadata::definition).orElse("");
    }

    /// Returns SQL that selects the first rows, up to the number that `pageCount` pages can contain.
    String buildFirstRowsSql(int pageCount) {
        return buildSelectSql() + " LIMIT " + pageCount * MAX_ROWS_PER_PAGE;
    }

    /// Returns SQL that selects about `pageCount` random pages out of `totalPageCount`, plus the first and last
    /// pages, where an append-only table has its oldest and newest rows.
    String buildRandomPagesSql(int pageCount, long totalPageCount, long lastPageIndex) {
        String boundaryTids = "ARRAY(SELECT format('(%s,%s)', page, slot)::tid FROM unnest(ARRAY[0, " + lastPageIndex
                + "]) page, generate_series(1, " + MAX_ROWS_PER_PAGE + ") slot)";
        return buildSelectSql() + " WHERE ctid = ANY (" + boundaryTids + ") UNION ALL " + buildSelectSql()
                + " TABLESAMPLE SYSTEM ("
                + 100.0 * pageCount / totalPageCount + ") REPEATABLE (0) WHERE ctid >= '(1,0)' AND ctid NOT BETWEEN '("
                + lastPageIndex
                + ",0)' AND '(" + lastPageIndex + ",9999)'";
    }

    TableSample executeSampleQuery(ReadOnlyTransaction transaction, String rowsSql, int pageCount) throws SQLException {
        String settingsSql = relation.table().kind() == TableKind.VIEW
                ? ReadOnlyTransaction.RESTORE_SEARCH_PATH_SQL + ReadOnlyTransaction.buildTimeoutSql(VIEW_TIMEOUT)
                : ReadOnlyTransaction.buildTimeoutSql(TABLE_TIMEOUT);
        return transaction
                .queryRows(settingsSql + summarizer.buildSummarySql(rowsSql, pageCount), summarizer::readSample)
                .getFirst();
    }

    boolean hasJsonColumnWithoutKeys(@Nullable TableSample sample) {
        return sample != null
                && goals.keySet().stream()
                        .anyMatch(column -> ColumnSamplingMode.isJsonColumn(column)
                                && !sample.values().containsKey(column.name()));
    }

    private String buildSelectSql() {
        return "SELECT " + summarizer.buildSelectList() + " FROM " + SqlQuoter.quoteTableName(relation.getName());
    }
}
