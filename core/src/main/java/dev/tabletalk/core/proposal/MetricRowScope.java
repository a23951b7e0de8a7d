package dev.tabletalk.core.proposal;

import dev.tabletalk.core.proposal.TimeColumnSelector.RowTime;
import dev.tabletalk.core.query.facts.RowFlagKind;
import dev.tabletalk.core.query.facts.TableFact.RowFlag;
import dev.tabletalk.core.semantic.model.MetricCalculation.AggregateCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.TimeAggregation;
import dev.tabletalk.core.semantic.model.MetricDefinition;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// The rows that the metrics of one table read, and the time that assigns them to a period.
///
/// @param exclusions the adjectives of the rows that `conditions` leave out, such as "cancelled"
record MetricRowScope(ExaminedTable table, List<String> conditions, List<String> exclusions, Optional<RowTime> time) {

    /// Leaves out cancelled rows, past versions and subtotals. A table filter would hide them from
    /// questions that are about them. A line item has the status and the time of its parent.
    static MetricRowScope of(ExaminedTable table) {
        List<RowFlag> flags = table.streamFlags(RowFlagKind.CANCELLED, RowFlagKind.SUPERSEDED, RowFlagKind.SUBTOTAL)
                .toList();
        List<RowFlag> parentFlags = table.parent().stream()
                .flatMap(parent -> parent.streamFlags(RowFlagKind.CANCELLED))
                .toList();
        String qualifier = table.parent()
                .map(parent -> SqlQuoter.quoteIdentifier(parent.getName().name()) + ".")
                .orElse("");
        Optional<RowTime> time = table.parent().isEmpty()
                ? table.time()
                : table.parent()
                        .flatMap(ExaminedTable::time)
                        .filter(parentTime -> parentTime.sql().equals(SqlQuoter.quoteIdentifier(parentTime.column())))
                        .map(parentTime -> new RowTime(parentTime.column(), qualifier + parentTime.sql(), false));
        return new MetricRowScope(
                table,
                Stream.concat(
                                ExaminedTable.formatUnflaggedSql(flags.stream(), "", false),
                                ExaminedTable.formatUnflaggedSql(parentFlags.stream(), qualifier, true))
                        .toList(),
                Stream.concat(flags.stream(), parentFlags.stream())
                        .map(flag -> flag.kind().getAdjective())
                        .distinct()
                        .toList(),
                time);
    }

    MetricRowScope withTime(Optional<RowTime> newTime) {
        return new MetricRowScope(table, conditions, exclusions, newTime);
    }

    /// Returns the scope of a figure that holds today, which leaves out the rows that have
    /// `inactiveFlags`.
    MetricRowScope selectCurrentRows(List<RowFlag> inactiveFlags) {
        return new MetricRowScope(
                table,
                Stream.concat(conditions.stream(), ExaminedTable.formatUnflaggedSql(inactiveFlags.stream(), "", false))
                        .toList(),
                Stream.concat(
                                exclusions.stream(),
                                inactiveFlags.stream().map(flag -> flag.kind().getAdjective()))
                        .distinct()
                        .toList(),
                Optional.empty());
    }

    /// Returns the scope that includes cancelled rows, restricted by `extraConditions`.
    MetricRowScope includeCancelledRows(List<String> extraConditions) {
        List<RowFlag> flags = table.streamFlags(RowFlagKind.SUPERSEDED, RowFlagKind.SUBTOTAL)
                // A closed date range that nothing calls a version may be a subscription that has ended.
                .filter(flag -> flag.certain() || flag.kind() == RowFlagKind.SUBTOTAL)
                .toList();
        return new MetricRowScope(
                table,
                Stream.concat(ExaminedTable.formatUnflaggedSql(flags.stream(), "", false), extraConditions.stream())
                        .toList(),
                flags.stream()
                        .map(flag -> flag.kind().getAdjective())
                        .distinct()
                        .toList(),
                time);
    }

    /// Returns a metric that is described by `remark`, a sentence or "", and by the excluded rows. The
    /// description quotes no stored value.
    MetricDefinition createMetric(
            String name, String expression, TimeAggregation overTime, String unit, String remark) {
        String description = exclusions.isEmpty()
                ? remark
                : (remark + " Without " + String.join(" or ", exclusions) + " rows.").strip();
        var calculation = new AggregateCalculation(
                table.declaredName(),
                expression,
                conditions.isEmpty() ? Optional.empty() : Optional.of(String.join(" AND ", conditions)),
                time.map(RowTime::sql),
                overTime);
        return new MetricDefinition(name, calculation, unit, List.of(), description, List.of());
    }
}
