package dev.tabletalk.bot.service.state;

import dev.tabletalk.core.engine.ReplayableQuery;
import dev.tabletalk.core.presentation.ResultLabels;
import dev.tabletalk.core.presentation.ResultLabels.ColumnLabel;
import java.util.List;
import java.util.Optional;

/// The stored JSON format of a [ReplayableQuery].
public record StoredQuery(
        String sql,
        String draftedSql,
        String title,
        String language,
        List<StoredColumnLabel> columns,
        Optional<StoredMetricQuery> metricQuery) {
    record StoredColumnLabel(String name, String label, String unit) {}

    public static StoredQuery of(ReplayableQuery query) {
        ResultLabels labels = query.labels();
        List<StoredColumnLabel> columns = labels.columns().stream()
                .map(column -> new StoredColumnLabel(column.name(), column.label(), column.unit()))
                .toList();
        return new StoredQuery(
                query.sql(),
                query.draftedSql(),
                labels.title(),
                labels.language(),
                columns,
                query.metricQuery().map(StoredMetricQuery::of));
    }

    public ReplayableQuery toReplayableQuery() {
        List<ColumnLabel> labels = columns.stream()
                .map(column -> new ColumnLabel(column.name(), column.label(), column.unit()))
                .toList();
        return new ReplayableQuery(
                sql,
                draftedSql,
                new ResultLabels(title, language, labels),
                metricQuery.map(StoredMetricQuery::toMetricQuery));
    }
}
