package dev.tabletalk.core.masking;

import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.execution.QueryExecutionResult;
import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionFailure;
import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionSuccess;
import dev.tabletalk.core.execution.ResultColumn;
import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.execution.RowSink;
import dev.tabletalk.core.guard.ValidatedQuery;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.SensitiveValueFormat;
import dev.tabletalk.core.sql.analyzer.ResolvedField;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.analyzer.SourceColumn;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Masks the rows and the error message of one query. A format is left alone in a result column only if
/// every table column that it derives from is exempt from that format.
public final class ResultMasker {
    private final Schema schema;

    /// Empty if the lineage of the result is unknown.
    private final List<ResolvedField> outputFields;

    public ResultMasker(Schema schema, ValidatedQuery query) {
        this.schema = schema;
        outputFields =
                query.getResolvedQuery().map(ResolvedQuery::getOutputFields).orElse(List.of());
    }

    public QueryExecutionResult maskResult(QueryExecutionResult executionResult) {
        return switch (executionResult) {
            case QueryExecutionFailure(Problem problem) ->
                new QueryExecutionFailure(new Problem(
                        problem.code(),
                        SensitiveTextMasker.maskText(problem.message(), EnumSet.allOf(SensitiveValueFormat.class))));
            case QueryExecutionSuccess(ResultTable result) -> {
                List<Set<SensitiveValueFormat>> formatsByColumn = selectFormatsToMask(result.columns());
                yield new QueryExecutionSuccess(new ResultTable(
                        result.columns(),
                        result.rows().stream()
                                .map(row -> maskRow(row, formatsByColumn))
                                .toList(),
                        result.truncated()));
            }
        };
    }

    /// Returns a sink that masks each row and passes it to `target`.
    public RowSink wrapSink(RowSink target) {
        return new RowSink() {
            private List<Set<SensitiveValueFormat>> formatsByColumn = List.of();

            @Override
            public void acceptColumns(List<ResultColumn> columns) {
                formatsByColumn = selectFormatsToMask(columns);
                target.acceptColumns(columns);
            }

            @Override
            public void acceptRow(List<@Nullable String> cells) {
                target.acceptRow(maskRow(cells, formatsByColumn));
            }
        };
    }

    private List<Set<SensitiveValueFormat>> selectFormatsToMask(List<ResultColumn> columns) {
        boolean hasLineage = outputFields.size() == columns.size();
        return IntStream.range(0, columns.size())
                .mapToObj(index -> selectColumnFormats(
                        columns.get(index), hasLineage ? outputFields.get(index).origins() : Set.of()))
                .toList();
    }

    private Set<SensitiveValueFormat> selectColumnFormats(ResultColumn column, Set<SourceColumn> origins) {
        if (!column.type().family().canContainText()) {
            return EnumSet.noneOf(SensitiveValueFormat.class);
        }
        Set<SensitiveValueFormat> formats = EnumSet.allOf(SensitiveValueFormat.class);
        if (!origins.isEmpty()) {
            formats.removeIf(format -> origins.stream().allMatch(origin -> isColumnExemptFromFormat(origin, format)));
        }
        return formats;
    }

    private boolean isColumnExemptFromFormat(SourceColumn origin, SensitiveValueFormat format) {
        return schema.findTable(origin.table())
                .flatMap(table -> table.findColumn(origin.column()))
                .filter(column -> column.masking().exemptFormats().contains(format))
                .isPresent();
    }

    private static List<@Nullable String> maskRow(
            List<@Nullable String> cells, List<Set<SensitiveValueFormat>> formatsByColumn) {
        List<@Nullable String> maskedCells = new ArrayList<>(cells);
        for (int index = 0; index < cells.size(); index++) {
            String cell = cells.get(index);
            if (cell != null && !formatsByColumn.get(index).isEmpty()) {
                maskedCells.set(index, SensitiveTextMasker.maskText(cell, formatsByColumn.get(index)));
            }
        }
        return Collections.unmodifiableList(maskedCells);
    }
}
