package dev.tabletalk.core.query.checks.tables;

import dev.tabletalk.core.query.checks.CaveatCollector;
import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.query.facts.TableFact.UnreadSample;

/// Compares a query with the facts about its tables.
public final class TableFactChecks {
    private static final String FLAGGED_ROWS = "rows that should be left out";

    private TableFactChecks() {}

    public static void collectCaveats(CheckContext checkContext, CaveatCollector collector) {
        var facts = new QueryTableFacts(checkContext);
        collector.runCheck("an outdated table", () -> DeprecatedTableCheck.findCaveats(facts));
        collector.runCheck("balances added up over time", () -> SnapshotSumCheck.findCaveats(facts));
        collector.runCheck(FLAGGED_ROWS, () -> IncludedFlaggedRowsCheck.findCaveats(facts));
        collector.runCheck("cancelled rows", () -> ExcludedFlaggedRowsCheck.findCaveats(facts));
        collector.runCheck("an average of averages", () -> UnweightedAverageCheck.findCaveats(facts));
        collector.runCheck("amounts in cents", () -> MinorUnitCheck.findCaveats(facts));
        collector.runCheck("numbers or dates stored as text", () -> EncodedValueCheck.findCaveats(facts));
        if (collector.runStep(FLAGGED_ROWS, () -> hasUnreadSample(facts), false)) {
            collector.addUncheckedFault(FLAGGED_ROWS);
        }
    }

    private static boolean hasUnreadSample(QueryTableFacts facts) {
        return facts.getQuery().getReferencedTables().stream()
                .anyMatch(table ->
                        facts.findFacts(table, UnreadSample.class).findAny().isPresent());
    }
}
