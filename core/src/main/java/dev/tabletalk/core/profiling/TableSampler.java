package dev.tabletalk.core.profiling;

import static java.util.Objects.requireNonNull;

import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.execution.ReadOnlyDatabase;
import dev.tabletalk.core.execution.ReadOnlyTransaction;
import dev.tabletalk.core.schema.Table.TableKind;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/// Runs sample queries at a bounded cost: it scans no large table and reads no expensive view or foreign table.
final class TableSampler {
    /// The limit on pages times columns for the whole database. More columns mean fewer pages per table.
    private static final int PAGE_COLUMN_BUDGET = 40_000;

    private static final int MIN_PAGES_PER_TABLE = 2;
    private static final int MAX_PAGES_PER_TABLE = 500;
    private static final int BOUNDARY_PAGE_COUNT = 2;

    /// The planner's cost for reading one full page and processing its rows.
    private static final int VIEW_COST_PER_PAGE = 4;

    private static final int WORKER_COUNT = 2;

    /// A transaction holds a lock on each table that it has read, so the number of tables is limited.
    private static final int MAX_TABLES_PER_TRANSACTION = 25;

    private static final Duration CATALOG_TIMEOUT = Duration.ofMinutes(1);
    private static final Pattern TOTAL_COST = Pattern.compile("cost=[\\d.]+\\.\\.([\\d.]+)");

    private final ReadOnlyDatabase database;
    private final DatabaseCatalog catalog;
    private final int pagesPerTable;
    private final Map<Long, Long> pageCountsByOid = new HashMap<>();
    private final Map<TableName, TableSample> samples = new ConcurrentHashMap<>();

    /// `columnCount` covers the whole database, so that a table gets the same number of pages in every run.
    TableSampler(ReadOnlyDatabase database, DatabaseCatalog catalog, int columnCount) {
        this.database = database;
        this.catalog = catalog;
        pagesPerTable =
                Math.clamp(PAGE_COLUMN_BUDGET / Math.max(1, columnCount), MIN_PAGES_PER_TABLE, MAX_PAGES_PER_TABLE);
    }

    /// Runs `queries` and returns the samples by table. Tables that could not be sampled are omitted.
    Map<TableName, TableSample> sampleTables(List<TableSamplingQuery> queries) throws SQLException {
        loadPageCounts(queries.stream()
                .flatMap(query -> getStorageRelations(query).stream())
                .toList());
        Queue<TableSamplingQuery> pending = new ConcurrentLinkedQueue<>(queries);
        try (ExecutorService workers = Executors.newVirtualThreadPerTaskExecutor()) {
            Stream.generate(() -> CompletableFuture.runAsync(() -> runPendingSampleQueries(pending), workers))
                    .limit(WORKER_COUNT)
                    .toList()
                    .forEach(CompletableFuture::join);
        } catch (CompletionException e) {
            throw e.getCause() instanceof OutageException outage ? outage : e;
        }
        mergePlannerStatistics(queries.stream()
                .filter(query -> !fitsPageBudget(getTotalPageCount(query)))
                .toList());
        return samples;
    }

    private void loadPageCounts(List<CatalogRelation> tables) throws SQLException {
        database.runInternalTransaction(
                        CATALOG_TIMEOUT,
                        transaction -> transaction.queryRows(
                                CatalogQuery.SIZES.bindOids(tables.stream().map(CatalogRelation::oid)),
                                row -> Map.entry(row.getLong("oid"), row.getLong("pages"))))
                .forEach(size -> pageCountsByOid.put(size.getKey(), size.getValue()));
    }

    private void runPendingSampleQueries(Queue<TableSamplingQuery> pending) {
        while (!pending.isEmpty()) {
            try {
                database.runInternalTransaction(TableSamplingQuery.TABLE_TIMEOUT, transaction -> {
                    TableSamplingQuery query;
                    for (int tableCount = 0;
                            tableCount < MAX_TABLES_PER_TRANSACTION && (query = pending.poll()) != null;
                            tableCount++) {
                        TableName name = query.getRelation().getName();
                        sampleRelation(query, transaction).ifPresent(sample -> samples.put(name, sample));
                    }
                    return samples;
                });
            } catch (SQLException e) {
                // One table timed out, was locked or was dropped. It gets no sample, and the next transaction
                // continues with the queue.
                LoggerFactory.getLogger(TableSampler.class)
                        .debug("A table could not be sampled: SQLSTATE {}", e.getSQLState());
            }
        }
    }

    private Optional<TableSample> sampleRelation(TableSamplingQuery query, ReadOnlyTransaction transaction)
            throws SQLException {
        if (query.getRelation().table().kind() == TableKind.VIEW) {
            return sampleView(query, transaction);
        }
        List<CatalogRelation> hierarchy = getStorageRelations(query);
        if (!hierarchy.stream().allMatch(member -> pageCountsByOid.containsKey(member.oid()))) {
            return Optional.empty();
        }
        long pageCount = getTotalPageCount(query);
        if (pageCount == 0) {
            return Optional.of(TableSample.EMPTY);
        }
        long newestTablePageCount = hierarchy.stream()
                .filter(member -> getPageCount(member) > 0)
                .max(Comparator.comparingLong(CatalogRelation::oid))
                .map(this::getPageCount)
                .orElseThrow();
        String rowsSql = fitsPageBudget(pageCount)
                ? query.buildFirstRowsSql(pagesPerTable + BOUNDARY_PAGE_COUNT)
                : query.buildRandomPagesSql(pagesPerTable, pageCount, newestTablePageCount - 1);
        return Optional.of(query.executeSampleQuery(transaction, rowsSql, pagesPerTable));
    }

    /// Samples a view only if its tables are not locked and it is cheap to read completely, because its first rows
    /// are not representative.
    private Optional<TableSample> sampleView(TableSamplingQuery query, ReadOnlyTransaction transaction)
            throws SQLException {
        String explain =
                ReadOnlyTransaction.RESTORE_SEARCH_PATH_SQL + "SET LOCAL lock_timeout = 50; EXPLAIN SELECT * FROM "
                        + SqlQuoter.quoteTableName(query.getRelation().getName());
        Matcher cost = TOTAL_COST.matcher(
                transaction.queryRows(explain, row -> row.getString(1)).getFirst());
        if (!cost.find() || Double.parseDouble(cost.group(1)) > VIEW_COST_PER_PAGE * pagesPerTable) {
            return Optional.empty();
        }
        return Optional.of(
                query.executeSampleQuery(transaction, query.buildFirstRowsSql(MAX_PAGES_PER_TABLE), pagesPerTable));
    }

    /// Merges the planner's statistics into the samples. Adjacent rows are often similar, so a few pages can miss
    /// values that `ANALYZE` found.
    private void mergePlannerStatistics(List<TableSamplingQuery> largeTableQueries) throws SQLException {
        record ColumnStatistics(long oid, String column, double distinctValueCount, List<String> commonValues) {}
        if (largeTableQueries.isEmpty()) {
            return;
        }
        List<CatalogRelation> tables =
                largeTableQueries.stream().map(TableSamplingQuery::getRelation).toList();
        Map<Long, TableName> tableNamesByOid =
                tables.stream().collect(Collectors.toMap(CatalogRelation::oid, CatalogRelation::getName));
        List<ColumnStatistics> statistics = database.runInternalTransaction(
                CATALOG_TIMEOUT,
                transaction -> transaction.queryRows(
                        CatalogQuery.STATISTICS.bindOids(tables.stream().map(CatalogRelation::oid)),
                        row -> new ColumnStatistics(
                                row.getLong("oid"),
                                row.getString("attname"),
                                row.getDouble("distinct_values"),
                                CatalogReader.readStringArray(row, "common_values"))));
        for (ColumnStatistics columnStatistics : statistics) {
            samples.computeIfPresent(
                    requireNonNull(tableNamesByOid.get(columnStatistics.oid())),
                    (_, sample) -> sample.withStatistics(
                            columnStatistics.column(),
                            columnStatistics.distinctValueCount(),
                            columnStatistics.commonValues()));
        }
    }

    private boolean fitsPageBudget(long pageCount) {
        return pageCount <= pagesPerTable + BOUNDARY_PAGE_COUNT;
    }

    private List<CatalogRelation> getStorageRelations(TableSamplingQuery query) {
        return query.getRelation().table().kind() == TableKind.VIEW
                ? List.of()
                : catalog.getTableHierarchy(query.getRelation().getName());
    }

    private long getTotalPageCount(TableSamplingQuery query) {
        return getStorageRelations(query).stream().mapToLong(this::getPageCount).sum();
    }

    private long getPageCount(CatalogRelation table) {
        return pageCountsByOid.getOrDefault(table.oid(), 0L);
    }
}
