package dev.tabletalk.core.proposal;

import dev.tabletalk.core.query.facts.RowFlagKind;
import dev.tabletalk.core.query.facts.TableFact.RowFlag;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Finds why the rows of one table cannot be added up, although a column's name says that they can.
record AdditivityVerifier(ExaminedTable table, ProposalProbeRunner probeRunner) {
    private static final String TOTAL_LABEL_REGEX = "^(world|global|overall|all|(grand |sub-?)?total)$";
    private static final String DIRECTION_REGEX = "^(debit|credit|buy|sell|deposit|withdrawal|inflow|outflow)$";
    private static final Pattern DIRECTION_NAME = Pattern.compile("(.* )?(type|kind|direction|side)");
    private static final Pattern UNIT_NAME = Pattern.compile("(.* )?(unit|uom|unit of measure)");
    private static final Pattern MEASURED_NAME = Pattern.compile("(.* )?(quantity|qty|units|amount|amt)");
    private static final Pattern LINE_AMOUNT_NAME = Pattern.compile("(line|net|gross|total|tax) (amount|amt)");

    /// Returns the reason as a clause, or empty if `column` can be summed.
    Optional<String> findObstacle(Column column) {
        String words = SchemaVocabulary.formatWords(column.name());
        if (MEASURED_NAME.matcher(words).matches()
                && !LINE_AMOUNT_NAME.matcher(words).matches()
                && streamTextColumns(UNIT_NAME).anyMatch(unit -> mayHold("count(DISTINCT " + unit + ") > 1"))) {
            return Optional.of("its rows may be in different units");
        }
        String valueSql = SqlQuoter.quoteIdentifier(column.name()) + "::numeric";
        if (streamTextColumns(DIRECTION_NAME)
                .anyMatch(type ->
                        mayHold("count(DISTINCT %1$s) FILTER (WHERE %1$s::text ~* '%2$s') > 1 AND min(%3$s) >= 0"
                                .formatted(type, DIRECTION_REGEX, valueSql)))) {
            return Optional.of("it may add incoming to outgoing amounts");
        }
        return mayIncludeTotals(valueSql) ? Optional.of("some rows may be totals of others") : Optional.empty();
    }

    /// The facts come from a sample, which can miss a total. They can also miss subtotals, such as
    /// continents beside "World": the other rows then add up to more than the known totals.
    private boolean mayIncludeTotals(String valueSql) {
        List<RowFlag> flags = table.streamFlags(RowFlagKind.SUBTOTAL).toList();
        if (!flags.isEmpty()) {
            String detail =
                    ExaminedTable.formatUnflaggedSql(flags.stream(), "", false).collect(Collectors.joining(" AND "));
            return mayHold("sum(%1$s) FILTER (WHERE %2$s) > 1.02 * sum(%1$s) FILTER (WHERE NOT (%2$s))"
                    .formatted(valueSql, detail));
        }
        String labelConditions = streamTextColumns(Pattern.compile(".*"))
                .map(label -> "%s::text ~* '%s'".formatted(label, TOTAL_LABEL_REGEX))
                .collect(Collectors.joining(" OR "));
        boolean isReport = table.role() == TableRole.SNAPSHOT
                || (table.findIdColumn().isEmpty() && !TableRole.hasEventNoun(table.table()));
        return isReport && !labelConditions.isEmpty() && mayHold("bool_or(" + labelConditions + ")");
    }

    private boolean mayHold(String condition) {
        return probeRunner.evaluateCondition(table.getName(), condition).orElse(true);
    }

    private Stream<String> streamTextColumns(Pattern name) {
        return SchemaVocabulary.streamTextColumns(table.table())
                .filter(column -> name.matcher(SchemaVocabulary.formatWords(column.name()))
                        .matches())
                .map(column -> SqlQuoter.quoteIdentifier(column.name()));
    }
}
