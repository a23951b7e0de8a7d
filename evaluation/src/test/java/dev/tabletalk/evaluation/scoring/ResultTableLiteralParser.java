package dev.tabletalk.evaluation.scoring;

import dev.tabletalk.core.execution.ResultColumn;
import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.schema.ColumnType;
import dev.tabletalk.core.schema.TypeFamily;
import java.util.Arrays;

/// Parses one-line result tables, such as `"TEXT INTEGER"` and `"a 1; b 2"`, in which `_` is a space and `-` is NULL.
final class ResultTableLiteralParser {
    private ResultTableLiteralParser() {}

    static ResultTable parseTable(String families, String rows) {
        return new ResultTable(
                Arrays.stream(families.split(" "))
                        .map(family -> new ResultColumn("column", new ColumnType(family, TypeFamily.valueOf(family))))
                        .toList(),
                Arrays.stream(rows.split("; "))
                        .filter(row -> !row.isEmpty())
                        .map(row -> Arrays.stream(row.split(" "))
                                .map(cell -> cell.equals("-") ? null : cell.replace('_', ' '))
                                .toList())
                        .toList(),
                false);
    }
}
