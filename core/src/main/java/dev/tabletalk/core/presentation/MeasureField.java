package dev.tabletalk.core.presentation;

import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.text.DisplayLanguage;
import dev.tabletalk.core.text.EnglishInflector;
import dev.tabletalk.core.text.MeasurementUnit;
import dev.tabletalk.core.text.NumberFormatter;
import dev.tabletalk.core.text.PostgresInterval;
import dev.tabletalk.core.text.TextFormatter;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A column of numbers or durations that can be compared and plotted.
final class MeasureField implements ResultField {
    /// More decimals than this are assumed to come from division or floating-point error, not from stored data.
    private static final int MAX_STORED_DECIMALS = 4;

    private static final Pattern MONEY_FRACTION = Pattern.compile("[.,](\\d{1,2})\\D*$");

    private final String label;
    private final List<@Nullable String> rawValues;
    private final TypeFamily family;
    private final MeasurementUnit unit;
    private final boolean rate;
    private final String quantityKey;
    private final DisplayLanguage language;
    private final NumberFormatter numberFormatter;
    private final List<Optional<BigDecimal>> values;
    private final int decimals;
    /// Whether every value is stored with two decimals, as money is.
    private final boolean hasMoneyScale;

    /// Creates a measure and parses `rawValues`.
    ///
    /// @param rate whether the values are rates or shares, for which a percentage change would mislead
    /// @param quantityKey equal for columns that are known to measure the same quantity
    MeasureField(
            String label,
            List<@Nullable String> rawValues,
            TypeFamily family,
            MeasurementUnit unit,
            boolean rate,
            String quantityKey,
            DisplayLanguage language) {
        this.label = label;
        this.rawValues = rawValues;
        this.family = family;
        this.unit = unit;
        this.rate = rate;
        this.quantityKey = quantityKey;
        this.language = language;
        this.numberFormatter = new NumberFormatter(language);
        this.values = rawValues.stream().map(text -> parseValue(text, family)).toList();
        int requiredDecimals = streamFiniteValues()
                .mapToInt(value -> value.stripTrailingZeros().scale())
                .max()
                .orElse(0);
        this.hasMoneyScale = streamFiniteValues().allMatch(value -> value.scale() == 2);
        boolean padToCents = requiredDecimals == 1 && (unit.isCurrency() || hasMoneyScale);
        this.decimals = padToCents || requiredDecimals > MAX_STORED_DECIMALS ? 2 : Math.max(0, requiredDecimals);
    }

    /// Parses `text` as a value of `family`, with durations in seconds. Returns empty for NULL, NaN and
    /// infinities.
    static Optional<BigDecimal> parseValue(@Nullable String text, TypeFamily family) {
        if (text == null || text.equals("NaN") || isInfinite(text)) {
            return Optional.empty();
        }
        return switch (family) {
            case INTERVAL -> PostgresInterval.parse(text).map(PostgresInterval::getTotalSeconds);
            case MONEY -> Optional.of(parseMoney(text));
            default -> Optional.of(new BigDecimal(text));
        };
    }

    /// Parses a `money` value, which the server formats in its own locale: "-$1,234.50", "($5.00)", "1.234,50 €".
    private static BigDecimal parseMoney(String text) {
        Matcher fraction = MONEY_FRACTION.matcher(text);
        BigDecimal amount = new BigDecimal(text.replaceAll("\\D", ""))
                .movePointLeft(fraction.find() ? fraction.group(1).length() : 0);
        return text.contains("-") || text.contains("(") ? amount.negate() : amount;
    }

    private static boolean isInfinite(String text) {
        return text.endsWith("nfinity");
    }

    @Override
    public String label() {
        return label;
    }

    @Override
    public List<@Nullable String> rawValues() {
        return rawValues;
    }

    @Override
    public String formatHeading() {
        return unit.formatHeadingWithUnit(label);
    }

    @Override
    public String formatCell(int row) {
        return formatValue(
                row,
                3,
                value -> unit.formatNumberWithInlineSymbol(numberFormatter.formatFixedDecimals(value, decimals)));
    }

    @Override
    public String formatInlineValue(int row) {
        return formatValue(
                row, 3, value -> unit.formatNumberWithUnit(numberFormatter.formatFixedDecimals(value, decimals)));
    }

    /// Formats the value in `row`, rounded for a sentence that compares it with other values.
    String formatRoundedValue(int row) {
        return formatValue(row, 2, value -> {
            boolean showsCents = (unit.isCurrency() || hasMoneyScale)
                    && value.abs().doubleValue() < 1000
                    && value.stripTrailingZeros().scale() > 0;
            return unit.formatNumberWithUnit(
                    showsCents
                            ? numberFormatter.formatFixedDecimals(value, decimals)
                            : numberFormatter.formatRoundedValue(value));
        });
    }

    /// Formats the value in `row` rounded, but with enough precision to distinguish it from a different value in
    /// `otherRow`.
    String formatValueForComparison(int row, int otherRow) {
        if (getValue(row).compareTo(getValue(otherRow)) == 0
                || !formatRoundedValue(row).equals(formatRoundedValue(otherRow))) {
            return formatRoundedValue(row);
        }
        return formatInlineValue(row).equals(formatInlineValue(otherRow))
                ? formatValue(row, 6, value -> unit.formatNumberWithUnit(numberFormatter.formatExactValue(value)))
                : formatInlineValue(row);
    }

    private String formatValue(int row, int maxDurationParts, Function<BigDecimal, String> formatFunction) {
        String text = rawValues.get(row);
        if (text == null) {
            return TextFormatter.NULL_PLACEHOLDER;
        }
        if (!hasFiniteValue(row)) {
            return language.isEnglish() ? text : text.replaceFirst("[Ii]nfinity", "∞");
        }
        return isDuration()
                ? PostgresInterval.parse(text).orElseThrow().formatDuration(language, maxDurationParts)
                : formatFunction.apply(getValue(row));
    }

    /// Whether the row holds a finite value.
    boolean hasFiniteValue(int row) {
        return values.get(row).isPresent();
    }

    BigDecimal getValue(int row) {
        return values.get(row).orElseThrow();
    }

    Comparator<Integer> getRowComparator() {
        return Comparator.comparing(this::getValue);
    }

    /// Returns whether the values can be ranked: at least one is finite and none is infinite.
    boolean hasComparableValues() {
        return streamFiniteValues().findAny().isPresent()
                && rawValues.stream().noneMatch(text -> text != null && isInfinite(text));
    }

    double getMaxMagnitude() {
        return streamFiniteValues()
                .mapToDouble(value -> Math.abs(value.doubleValue()))
                .max()
                .orElse(0);
    }

    private Stream<BigDecimal> streamFiniteValues() {
        return values.stream().flatMap(Optional::stream);
    }

    MeasurementUnit getUnit() {
        return unit;
    }

    /// Returns a copy that is known to measure the same quantity as `other`, and so can share its axis.
    MeasureField withQuantityOf(MeasureField other) {
        return new MeasureField(label, rawValues, family, other.unit, other.rate, other.quantityKey, language);
    }

    boolean isDuration() {
        return family == TypeFamily.INTERVAL;
    }

    /// Returns a superlative phrase, such as "the most tickets" or "the lowest average rating".
    String formatSuperlative(boolean lowest) {
        String inlineLabel = TextFormatter.toMidSentenceCase(label);
        boolean countable = decimals == 0
                && !isDuration()
                && !unit.isKnown()
                && EnglishInflector.isPlural(inlineLabel.replaceFirst(" (\\p{L}+ed|sold|sent|paid)$", ""));
        return "the " + (countable ? (lowest ? "fewest" : "most") : (lowest ? "lowest" : "highest")) + " "
                + inlineLabel;
    }

    /// Returns whether a ratio such as "twice as much" or "up 8%" is meaningful between `row` and `otherRow`.
    boolean hasMeaningfulRatio(int row, int otherRow) {
        return !rate
                && unit.hasTrueZero()
                && getValue(row).signum() > 0
                && getValue(otherRow).signum() > 0;
    }

    /// Returns whether `other` has the same unit. Two unknown units match only if the columns have the same
    /// `quantityKey`.
    boolean hasSameUnit(MeasureField other) {
        if (isDuration() || other.isDuration()) {
            return isDuration() && other.isDuration();
        }
        return unit.equals(other.unit) && (unit.isKnown() || quantityKey.equals(other.quantityKey));
    }
}
