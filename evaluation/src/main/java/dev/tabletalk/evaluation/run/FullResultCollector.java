package dev.tabletalk.evaluation.run;

import dev.tabletalk.core.engine.QueryEngine;
import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.execution.QueryExecutionResult;
import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionFailure;
import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionSuccess;
import dev.tabletalk.core.execution.ResultColumn;
import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.execution.RowSink;
import dev.tabletalk.core.query.Asker;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Executes SQL through the guard, without checks, and collects up to `MAX_ROWS` rows instead of the normal row limit
/// of an answer.
final class FullResultCollector implements RowSink {
    private static final int MAX_ROWS = 200_000;

    private final List<ResultColumn> columns = new ArrayList<>();
    private final List<List<@Nullable String>> rows = new ArrayList<>();

    private FullResultCollector() {}

    static QueryExecutionResult collectResult(String sql, QueryEngine queryEngine, ZonedDateTime now) {
        var sink = new FullResultCollector();
        QueryExecutionResult executionResult = queryEngine.exportRows(sql, Asker.ANONYMOUS, now, MAX_ROWS, sink);
        if (!(executionResult instanceof QueryExecutionSuccess executionSuccess)) {
            return executionResult;
        }
        return executionSuccess.result().truncated()
                ? new QueryExecutionFailure(new Problem(
                        ProblemCode.RESULT_TOO_LARGE, "More than %d rows cannot be compared.".formatted(MAX_ROWS)))
                : new QueryExecutionSuccess(new ResultTable(sink.columns, sink.rows, false));
    }

    @Override
    public void acceptColumns(List<ResultColumn> resultColumns) {
        columns.addAll(resultColumns);
    }

    @Override
    public void acceptRow(List<@Nullable String> cells) {
        rows.add(new ArrayList<>(cells));
    }
}
