package dev.tabletalk.core.execution;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// Receives a result one row at a time, so that the whole result never has to fit in memory.
public interface RowSink {
    void acceptColumns(List<ResultColumn> columns);

    void acceptRow(List<@Nullable String> cells);
}
