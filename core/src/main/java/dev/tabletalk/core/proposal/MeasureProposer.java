package dev.tabletalk.core.proposal;

import dev.tabletalk.core.query.facts.RowFlagKind;
import dev.tabletalk.core.query.facts.TableFact.EncodedColumn;
import dev.tabletalk.core.query.facts.TableFact.MinorUnitAmount;
import dev.tabletalk.core.query.facts.TableFact.RowCurrency;
import dev.tabletalk.core.query.facts.TableFact.SnapshotGrain;
import dev.tabletalk.core.query.facts.TableFact.StoredMean;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.ForeignKey;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.semantic.model.MetricCalculation.TimeAggregation;
import dev.tabletalk.core.semantic.model.MetricDefinition;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import dev.tabletalk.core.text.EnglishInflector;
import dev.tabletalk.core.text.MeasurementUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Proposes the sums of one table's columns. A column is summed only if its name shows that it is
/// additive.
final class MeasureProposer {
    private static final int MAX_SUMS_PER_TABLE = 3;
    private static final Pattern AMOUNT_WORD = SchemaVocabulary.compileWords(
            "amount|amt|total|subtotal|revenue|sales|spend|costs?|fees?|profit|refund|refunded|budget|mrr|arr|balance");
    private static final Pattern QUANTITY_WORD = SchemaVocabulary.compileWords(
            "quantity|qty|units|count|hours|seats|items|clicks|impressions|views|sessions|orders|parcels");
    private static final Pattern LEVEL_WORD =
            SchemaVocabulary.compileWords("mrr|arr|balance|stock|on hand|outstanding");
    private static final Pattern NON_ADDITIVE_WORD = SchemaVocabulary.compileWords(
            "avg|average|mean|median|rate|ratio|pct|percent|percentage|share|per|each|rank|score|min|max|minimum|maximum"
                    + "|unit|price|list|limit|threshold|unique|distinct|users?|visitors?|customers?|running|cumulative"
                    + "|ytd|mtd|lifetime|before|after|previous|rolling|\\d+d|code|type|status|year|month|day");
    private static final Pattern NON_ADDITIVE_COMMENT =
            Pattern.compile("(?i)\\b(average|percent\\w*|per (unit|item|seat|hour)|cumulative|running total)\\b");
    private static final Pattern PRICE_NAME = Pattern.compile("(unit ?)?price( cents| usd| eur| gbp)?");
    private static final Pattern QUANTITY_NAME = Pattern.compile("quantity|qty|units");
    private static final Pattern DISCOUNT_WORD = SchemaVocabulary.compileWords("discount|rebate");
    private static final Pattern ACRONYM = SchemaVocabulary.compileWords("mrr|arr|fte");
    private static final Pattern UNIT_WORD = SchemaVocabulary.compileWords("usd|eur|gbp|cents?|pence|in|minor");
    private static final List<Map.Entry<String, Pattern>> CURRENCY_WORDS = List.of(
            Map.entry("USD", SchemaVocabulary.compileWords("usd|us dollars|us cents")),
            Map.entry("EUR", SchemaVocabulary.compileWords("eur|euros?")),
            Map.entry("GBP", SchemaVocabulary.compileWords("gbp|pence")));

    private final MetricRowScope scope;
    private final ExaminedTable table;
    private final ProposalProbeRunner probeRunner;
    private final Consumer<String> noteSink;

    /// A sum, with the shorter name that it may have if no other metric could have that name too.
    record ProposedSum(MetricDefinition metric, Optional<String> shortName, Column column) {}

    MeasureProposer(MetricRowScope scope, ProposalProbeRunner probeRunner, Consumer<String> noteSink) {
        this.scope = scope;
        this.table = scope.table();
        this.probeRunner = probeRunner;
        this.noteSink = noteSink;
    }

    static boolean isAmount(Table table, Column column) {
        return isPlainNumber(table, column) && SchemaVocabulary.hasWord(column.name(), AMOUNT_WORD);
    }

    /// Returns the sums, amounts before quantities.
    List<ProposedSum> proposeSums() {
        List<ProposedSum> sums = SchemaVocabulary.listReadableColumns(table.table()).stream()
                .filter(this::isAdditive)
                .sorted(Comparator.comparing(column -> !isAmount(table.table(), column)))
                .flatMap(column -> proposeSum(column).stream())
                .limit(MAX_SUMS_PER_TABLE)
                .toList();
        boolean hasAmount = table.table().columns().stream().anyMatch(column -> isAmount(table.table(), column));
        return hasAmount
                ? sums
                : Stream.concat(proposeLineAmount().stream(), sums.stream()).toList();
    }

    private boolean isAdditive(Column column) {
        String name = column.name();
        if (!isPlainNumber(table.table(), column)
                || table.streamFacts(StoredMean.class)
                        .anyMatch(mean -> mean.column().equals(name))
                || table.streamFacts(EncodedColumn.class)
                        .anyMatch(encoded -> encoded.column().equals(name))) {
            return false;
        }
        boolean additiveName = isAmount(table.table(), column) || SchemaVocabulary.hasWord(name, QUANTITY_WORD);
        boolean level = SchemaVocabulary.hasWord(name, LEVEL_WORD);
        // Beside a quantity, a cost or a fee may be that of one unit.
        boolean mayBePerUnit = findColumn(QUANTITY_NAME).isPresent()
                && SchemaVocabulary.formatWords(name).matches("(?!.*total).*(cost|fee).*");
        return switch (table.role()) {
            case SNAPSHOT ->
                isSnapshotLevel(column)
                        || (additiveName
                                && !level
                                && table.streamFacts(SnapshotGrain.class)
                                        .noneMatch(grain -> grain.measures().containsKey(name)));
            // A balance beside an event is the state after it.
            case EVENT, LINE_ITEM ->
                additiveName
                        && !level
                        && !mayBePerUnit
                        && table.streamFacts(SnapshotGrain.class)
                                .noneMatch(grain -> grain.listLevelColumns().contains(name));
            // Dated rows of an unknown kind may be the history of a level.
            case ENTITY ->
                level
                        ? TableRole.hasEntityNoun(table.table()) || !hasDateColumn()
                        // The amounts of a table that others refer to, such as a product's cost, are attributes.
                        : (additiveName
                                && !mayBePerUnit
                                && !table.referenced()
                                && !TableRole.hasEntityNoun(table.table()));
        };
    }

    private Optional<ProposedSum> proposeSum(Column column) {
        boolean balance = isSnapshotLevel(column);
        if (balance && !hasOneSnapshotPerDay()) {
            noteSink.accept(
                    "No sum of %s: it needs a date with one snapshot per day.".formatted(formatColumnName(column)));
            return Optional.empty();
        }
        Optional<String> obstacle = new AdditivityVerifier(table, probeRunner).findObstacle(column);
        if (obstacle.isPresent()) {
            noteSink.accept("No sum of %s: %s.".formatted(formatColumnName(column), obstacle.get()));
            return Optional.empty();
        }
        String words = UNIT_WORD
                .matcher(SchemaVocabulary.formatWords(column.name()))
                .replaceAll("")
                .strip()
                .replaceAll(" +", " ");
        words = ACRONYM.matcher(words).replaceAll(acronym -> acronym.group().toUpperCase(Locale.ROOT));
        boolean level = balance || SchemaVocabulary.hasWord(column.name(), LEVEL_WORD);
        String name = (" " + words + " ").contains(" " + table.noun() + " ")
                ? words
                : table.noun() + " " + removeNounWords(words);
        name += words.endsWith("ed") && isAmount(table.table(), column) ? " amount" : "";
        // The date on which a subscription started says nothing about the MRR of that period.
        MetricRowScope sumScope = table.role() == TableRole.ENTITY && level
                ? scope.selectCurrentRows(
                        table.streamFlags(RowFlagKind.INACTIVE).toList())
                : scope;
        Optional<String> shortName =
                level && !words.equals("balance") && !words.isEmpty() ? Optional.of(words) : Optional.empty();
        return createSum(sumScope, name.strip(), SqlQuoter.quoteIdentifier(column.name()), column)
                .map(metric -> new ProposedSum(metric, shortName, column));
    }

    /// Proposes quantity times price, unless a discount would make that product too high.
    private Optional<ProposedSum> proposeLineAmount() {
        Optional<Column> quantity = findColumn(QUANTITY_NAME);
        Optional<Column> price = findColumn(PRICE_NAME);
        if (quantity.isEmpty()
                || price.isEmpty()
                || (table.role() != TableRole.LINE_ITEM && table.role() != TableRole.EVENT)
                || table.table().columns().stream()
                        .anyMatch(column -> SchemaVocabulary.hasWord(column.name(), DISCOUNT_WORD))) {
            return Optional.empty();
        }
        String product = SqlQuoter.quoteIdentifier(quantity.get().name()) + " * "
                + SqlQuoter.quoteIdentifier(price.get().name());
        if (new AdditivityVerifier(table, probeRunner).findObstacle(price.get()).isPresent()) {
            return Optional.empty();
        }
        return createSum(scope, table.noun() + " amount", product, price.get())
                .map(metric -> new ProposedSum(metric, Optional.empty(), price.get()));
    }

    /// Returns empty if the values of `column` are not known to have one currency.
    private Optional<MetricDefinition> createSum(MetricRowScope sumScope, String name, String valueSql, Column column) {
        String unit = findNamedCurrency(column);
        Optional<RowCurrency> rowCurrency = table.streamFacts(RowCurrency.class)
                .filter(currency -> currency.amountColumns().contains(column.name()))
                .findFirst();
        if (rowCurrency.isPresent()) {
            Optional<List<String>> currencies = probeRunner.listDistinctValues(
                    rowCurrency.get().parentKey().map(ForeignKey::target).orElse(table.getName()),
                    rowCurrency.get().currencyColumn(),
                    "true");
            if (currencies.filter(codes -> codes.size() == 1).isEmpty()) {
                noteSink.accept(
                        "No sum of %s: its rows may be in different currencies.".formatted(formatColumnName(column)));
                return Optional.empty();
            }
            String code = currencies.get().getFirst().strip().toUpperCase(Locale.ROOT);
            unit = MeasurementUnit.of(code).findMinorUnitDigits().isPresent() ? code : "";
        }
        int scale = table.streamFacts(MinorUnitAmount.class)
                        .anyMatch(amount -> amount.column().equals(column.name()))
                ? MeasurementUnit.of(unit).findMinorUnitDigits().orElse(2)
                : 0;
        return Optional.of(sumScope.createMetric(
                name,
                "sum(" + valueSql + ")" + (scale == 0 ? "" : " / 1" + "0".repeat(scale) + ".0"),
                isSnapshotLevel(column) ? TimeAggregation.LAST : TimeAggregation.ALL,
                unit,
                scale == 0 ? "" : "Converted from minor units."));
    }

    /// Returns "amount" for the "payment amount" of "payments received".
    private String removeNounWords(String words) {
        List<String> nounWords = Stream.of(table.noun().split(" ", -1))
                .map(EnglishInflector::singularizeName)
                .toList();
        String remainder = Stream.of(words.split(" ", -1))
                .filter(word -> !nounWords.contains(word))
                .collect(Collectors.joining(" "));
        return remainder.isEmpty() ? "amount" : remainder;
    }

    private boolean hasDateColumn() {
        return table.table().columns().stream()
                .anyMatch(column ->
                        TimeColumnSelector.convertToTime(column, table.facts()).isPresent());
    }

    private boolean isSnapshotLevel(Column column) {
        return table.role() == TableRole.SNAPSHOT
                && table.streamFacts(SnapshotGrain.class)
                        .anyMatch(grain -> grain.listLevelColumns().contains(column.name()));
    }

    /// A balance adds all rows of its last date, so it would add several snapshots of one day.
    private boolean hasOneSnapshotPerDay() {
        return table.time()
                .flatMap(time -> table.table().findColumn(time.column()))
                .flatMap(date -> switch (date.type().family()) {
                    case TIMESTAMP, TIMESTAMP_WITH_ZONE ->
                        probeRunner.evaluateCondition(
                                table.getName(),
                                "count(DISTINCT %1$s) = count(DISTINCT %1$s::date)"
                                        .formatted(SqlQuoter.quoteIdentifier(date.name())));
                    default -> Optional.of(true);
                })
                .orElse(false);
    }

    private Optional<Column> findColumn(Pattern name) {
        return SchemaVocabulary.listReadableColumns(table.table()).stream()
                .filter(column -> column.type().family().isNumber()
                        && name.matcher(SchemaVocabulary.formatWords(column.name()))
                                .matches())
                .findFirst();
    }

    private String formatColumnName(Column column) {
        return table.declaredName() + "." + column.name();
    }

    /// Returns the code of the only currency that the name and comment of `column` mention, or "".
    private static String findNamedCurrency(Column column) {
        String text = SchemaVocabulary.formatWords(column.name()) + " "
                + column.comment().orElse("");
        List<String> codes = CURRENCY_WORDS.stream()
                .filter(currency -> currency.getValue().matcher(text).find())
                .map(Map.Entry::getKey)
                .toList();
        return codes.size() == 1 ? codes.getFirst() : "";
    }

    private static boolean isPlainNumber(Table table, Column column) {
        return column.type().family().isNumber()
                && !SchemaVocabulary.isKeyColumn(table, column)
                && !table.primaryKey().contains(column.name())
                && !SchemaVocabulary.hasWord(column.name(), NON_ADDITIVE_WORD)
                && !NON_ADDITIVE_COMMENT.matcher(column.comment().orElse("")).find();
    }
}
