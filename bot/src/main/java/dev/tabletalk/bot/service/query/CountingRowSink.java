package dev.tabletalk.bot.service.query;

import dev.tabletalk.core.execution.RowSink;

/// A [RowSink] that reports how many rows it has accepted, for the audit log.
public interface CountingRowSink extends RowSink {
    int getRowCount();
}
