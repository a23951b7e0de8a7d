package dev.tabletalk.core.query.facts;

import dev.tabletalk.core.query.facts.TableFact.RowCurrency;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.text.EnglishInflector;
import java.util.Comparator;
import java.util.Currency;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// Finds the column that gives the currency of a table's amounts, in the table or in one that it
/// references.
final class CurrencyDetector {
    private static final Pattern CURRENCY_NAME =
            Pattern.compile("(.* )?(currency|ccy|curr|crncy)( iso)?( code| cd| id)?|cur( code| cd)?");
    private static final Pattern AMOUNT_WORD = ColumnTraits.compileWords(
            "amount|amt|total|subtotal|price|cost|fees?|revenue|sales|balance|value|cents|minor|mrr|arr|gross|net"
                    + "|spend|budget|salary|pay|paid|premium|rent|tax|takings|charge|dues|donation|income|expense|fare|wage"
                    + "|deposit|refund|profit|payment|payout|invoice|billed|charges|chg|rev|gmv|proceeds|commission");
    private static final Pattern NON_AMOUNT_WORD = ColumnTraits.compileWords(
            "rate|fx|per|pct|percent|ratio|factor|qty|quantity|count|units|items|weight|kg|hours|days"
                    + "|usd|eur|gbp|dollars|euros|base|home|reporting|converted|normali[sz]ed");
    private static final Pattern FIXED_CURRENCY_WORD =
            ColumnTraits.compileWords("usd|eur|gbp|dollars|euros|us cents|converted|(?:base|reporting) currency");
    private static final Pattern VARYING_CURRENCY_WORD =
            ColumnTraits.compileWords("local|(?<!base |reporting |home )currency");
    private static final Set<String> CURRENCY_CODES = Currency.getAvailableCurrencies().stream()
            .map(Currency::getCurrencyCode)
            .collect(Collectors.toUnmodifiableSet());

    private CurrencyDetector() {}

    static Optional<RowCurrency> detectCurrency(Table table, Schema schema) {
        Optional<Column> ownColumn = findCurrencyColumn(table);
        // The only decimal beside a currency is an amount, whatever its name.
        boolean hasOneMeasure = table.getVisibleColumns().stream()
                .filter(column -> ColumnTraits.isMeasure(table, column))
                .map(column -> column.type().family())
                .toList()
                .equals(List.of(TypeFamily.DECIMAL));
        List<Column> amounts = table.getVisibleColumns().stream()
                .filter(column -> ColumnTraits.isMeasure(table, column)
                        && !ColumnTraits.hasNameWord(column, NON_AMOUNT_WORD)
                        && !FIXED_CURRENCY_WORD
                                .matcher(column.comment().orElse(""))
                                .find()
                        && (ColumnTraits.hasNameWord(column, AMOUNT_WORD)
                                || ColumnTraits.hasNameOrCommentWord(column, VARYING_CURRENCY_WORD)
                                || (hasOneMeasure && (ownColumn.isPresent() || hasAmountName(table)))))
                .toList();
        List<String> amountNames = amounts.stream().map(Column::name).toList();
        if (amounts.isEmpty()) {
            return Optional.empty();
        }
        boolean declared = ColumnTraits.hasNameOrCommentWord(table, VARYING_CURRENCY_WORD)
                || amounts.stream()
                        .anyMatch(amount -> ColumnTraits.hasNameOrCommentWord(amount, VARYING_CURRENCY_WORD));
        return ownColumn
                .map(column -> new RowCurrency(amountNames, column.name(), Optional.empty(), true))
                .or(() -> table.foreignKeys().stream()
                        .filter(key -> key.columns().size() == 1
                                && table.hasVisibleColumn(key.columns().getFirst()))
                        .flatMap(key -> schema
                                .findTable(key.target())
                                .filter(parent -> !parent.isHidden()
                                        && parent.hasVisibleColumn(
                                                key.targetColumns().getFirst()))
                                .flatMap(CurrencyDetector::findCurrencyColumn)
                                .map(column -> new RowCurrency(amountNames, column.name(), Optional.of(key), declared))
                                .stream())
                        .findFirst());
    }

    static boolean hasAmountName(Column column) {
        return ColumnTraits.hasNameWord(column, AMOUNT_WORD) && !ColumnTraits.hasNameWord(column, NON_AMOUNT_WORD);
    }

    private static boolean hasAmountName(Table table) {
        return AMOUNT_WORD
                .matcher(EnglishInflector.singularizeName(
                        ColumnTraits.formatWords(table.name().name())))
                .find();
    }

    private static Optional<Column> findCurrencyColumn(Table table) {
        return table.getVisibleColumns().stream()
                .filter(column -> {
                    List<String> values = ColumnTraits.listProfiledValues(column);
                    return (ColumnTraits.matchesName(column, CURRENCY_NAME)
                                    && column.type().family() != TypeFamily.BOOLEAN)
                            || (values.size() > 1 && CURRENCY_CODES.containsAll(values));
                })
                .min(Comparator.comparing(column -> ColumnTraits.hasNameWord(column, NON_AMOUNT_WORD)));
    }
}
