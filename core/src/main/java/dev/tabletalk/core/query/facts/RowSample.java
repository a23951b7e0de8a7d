package dev.tabletalk.core.query.facts;

import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The first rows of a table, read on first use by one statement. Its values never leave this package
/// except in a [ValueFlagCondition]. Not thread-safe.
final class RowSample {
    static final int MAX_ROWS = 1000;
    private static final int MAX_COLUMNS = 80;
    private static final int MAX_TEXT_LENGTH = 64;

    private final Table table;
    private final List<String> columnNames;
    private final Function<String, Optional<ResultTable>> reader;
    private @Nullable List<List<@Nullable String>> rows;

    private boolean readFailed;

    RowSample(Table table, Function<String, Optional<ResultTable>> reader) {
        this.table = table;
        this.columnNames = streamSampledColumns(table).map(Column::name).toList();
        this.reader = reader;
    }

    boolean hasReadFailed() {
        return readFailed;
    }

    /// Returns whether the table may have rows that the sample lacks.
    boolean isPartial() {
        return getRows().size() == MAX_ROWS;
    }

    /// Returns the value of `column` in each row, or an empty list if the column was not sampled.
    List<Optional<String>> listValues(Column column) {
        int index = columnNames.indexOf(column.name());
        return index < 0
                ? List.of()
                : getRows().stream()
                        .map(row -> Optional.ofNullable(row.get(index)))
                        .toList();
    }

    /// Returns [#listValues] as numbers, with 0 for a value that is NULL or not a number.
    double[] listNumbers(Column column) {
        return listValues(column).stream()
                .mapToDouble(value -> value.filter(ValueEncoding.NUMBER_TEXT::matchesValue)
                        .map(Double::parseDouble)
                        .orElse(0.0))
                .toArray();
    }

    private List<List<@Nullable String>> getRows() {
        if (rows == null) {
            Optional<ResultTable> result = reader.apply(buildSampleSql());
            readFailed = result.isEmpty();
            rows = result.map(ResultTable::rows).orElse(List.of());
        }
        return rows;
    }

    private String buildSampleSql() {
        String selectList = streamSampledColumns(table)
                .map(column -> (column.type().family() == TypeFamily.TEXT
                                ? "substr(%s, 1, " + MAX_TEXT_LENGTH + ")"
                                : "%s")
                        .formatted(SqlQuoter.quoteIdentifier(column.name())))
                .collect(Collectors.joining(", "));
        return "SELECT %s FROM %s LIMIT %d".formatted(selectList, SqlQuoter.quoteTableName(table.name()), MAX_ROWS);
    }

    private static Stream<Column> streamSampledColumns(Table table) {
        return table.getVisibleColumns().stream()
                .filter(column -> switch (column.type().family()) {
                    case JSON, ARRAY, BINARY, OTHER, TIME, INTERVAL -> false;
                    default -> true;
                })
                .limit(MAX_COLUMNS);
    }
}
