package dev.tabletalk.core.query.checks.tables;

import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.query.checks.tables.QueryTableFacts.BlockTableSource;
import dev.tabletalk.core.query.facts.TableFact.RowCurrency;
import dev.tabletalk.core.schema.ForeignKey;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.sql.analyzer.SourceColumn;
import dev.tabletalk.core.sql.ast.Expression.BinaryOperation;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import dev.tabletalk.core.text.IdentifierSplitter;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Detects an aggregate or a ranking over amounts in different currencies.
public final class MixedCurrencyCheck {
    private static final Pattern EXCHANGE_RATE_WORD = Pattern.compile("rate|fx|xrate|exchange|factor|usd|eur|gbp");

    private MixedCurrencyCheck() {}

    public static Stream<Caveat> findCaveats(CheckContext checkContext) {
        var facts = new QueryTableFacts(checkContext);
        return Stream.concat(
                        AggregateInput.traceInputs(checkContext, Set.of("sum", "avg", "min", "max")),
                        AggregateInput.traceRankingInputs(checkContext))
                .flatMap(input -> input.findTableSource().stream()
                        .flatMap(source -> facts.findFacts(source.table(), RowCurrency.class)
                                .filter(currency -> currency.amountColumns()
                                                .contains(input.field().name())
                                        && !isConverted(facts, input, source, currency)
                                        && probeForMixedCurrencies(facts, input, source, currency))
                                .map(currency -> createCaveat(source.table(), currency))))
                .limit(1);
    }

    /// Returns whether the amount is scaled by an exchange rate, or selected or scaled according to its
    /// currency.
    private static boolean isConverted(
            QueryTableFacts facts, AggregateInput input, BlockTableSource source, RowCurrency currency) {
        var currencyColumn = new SourceColumn(getCurrencyTable(source.table(), currency), currency.currencyColumn());
        Set<SourceColumn> operands = input.expressions().stream()
                .flatMap(expression -> facts.getQuery().collectSourceColumns(expression).stream())
                .collect(Collectors.toSet());
        boolean multiplied = input.expressions().stream()
                .flatMap(expression -> expression.findNodes(BinaryOperation.class))
                .filter(operation -> Set.of("*", "/").contains(operation.operator()))
                .flatMap(operation -> facts.getQuery().collectReferencedFields(operation).stream())
                .anyMatch(field -> field.origins().stream()
                        .noneMatch(
                                origin -> origin.table().equals(source.table().name())));
        boolean usesCurrency = facts.getQuery()
                .collectSourceColumns(facts.getQuery().getSyntaxTree())
                .contains(currencyColumn);
        return operands.contains(currencyColumn)
                || (multiplied && usesCurrency)
                || operands.stream()
                        .flatMap(operand -> IdentifierSplitter.splitIdentifier(operand.column()).stream())
                        .anyMatch(EXCHANGE_RATE_WORD.asMatchPredicate());
    }

    private static boolean probeForMixedCurrencies(
            QueryTableFacts facts, AggregateInput input, BlockTableSource source, RowCurrency currency) {
        Table currencyTable = facts.getCheckContext()
                .queryRunner()
                .getSchema()
                .findTable(getCurrencyTable(source.table(), currency))
                .orElseThrow();
        String differsFromFirstRow = "%1$s <> (SELECT %1$s FROM %2$s WHERE %1$s IS NOT NULL LIMIT 1)"
                .formatted(
                        SqlQuoter.quoteIdentifier(currency.currencyColumn()),
                        SqlQuoter.quoteTableName(currencyTable.name()));
        String currencySql = currency.parentKey()
                .map(key -> source.formatParentColumn(key, currency.currencyColumn()))
                .orElseGet(() -> source.formatColumn(currency.currencyColumn()));
        return !input.fixesColumn(new SourceColumn(currencyTable.name(), currency.currencyColumn()))
                && facts.mayHaveRows(currencyTable, differsFromFirstRow)
                && input.probeForMixedValues(facts.getCheckContext(), "lower(" + currencySql + "::text)", "1");
    }

    private static TableName getCurrencyTable(Table table, RowCurrency currency) {
        return currency.parentKey().map(ForeignKey::target).orElse(table.name());
    }

    private static Caveat createCaveat(Table table, RowCurrency currency) {
        String message =
                "The rows of %s %s in several currencies, and their amounts were combined or compared without conversion."
                        .formatted(QueryTableFacts.formatTableName(table), currency.certain() ? "are" : "may be");
        String repair =
                "The amounts are in the currency that %s.%s gives, and the query mixes several. Convert them if the schema has exchange rates or a converted column; otherwise group by currency."
                        .formatted(
                                SqlQuoter.quoteTableName(getCurrencyTable(table, currency)),
                                SqlQuoter.quoteIdentifier(currency.currencyColumn()));
        return new Caveat(
                CaveatCode.MIXED_CURRENCIES, message, Optional.of(repair).filter(_ -> currency.certain()));
    }
}
