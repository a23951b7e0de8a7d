package dev.tabletalk.core.text;

import java.util.Currency;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Pattern;

/// The unit of a number. `symbol` is empty if the unit is unknown.
public record MeasurementUnit(String symbol) {
    public static final MeasurementUnit NONE = new MeasurementUnit("");
    public static final MeasurementUnit PERCENT = new MeasurementUnit("%");

    private static final Pattern CURRENCY_SIGN = Pattern.compile("[A-Z]{0,2}\\p{Sc}");
    private static final Map<String, String> SYMBOL_BY_NAME = Map.of(
            "usd",
            "$",
            "dollars",
            "$",
            "us dollars",
            "$",
            "eur",
            "€",
            "euros",
            "€",
            "gbp",
            "£",
            "inr",
            "₹",
            "percent",
            "%",
            "percentage",
            "%",
            "pct",
            "%");
    private static final Set<String> NON_UNIT_WORDS = Set.of(
            "count",
            "number",
            "none",
            "null",
            "n/a",
            "-",
            "#",
            "unit",
            "integer",
            "numeric",
            "text",
            "date",
            "id",
            "currency",
            "money",
            "amount",
            "ratio",
            "fraction");

    /// Parses a unit written by a model or a user, normalizing names such as "USD" to symbols. Returns
    /// `NONE` for words such as "count" that are not units.
    public static MeasurementUnit of(String text) {
        String key = text.toLowerCase(Locale.ROOT);
        return NON_UNIT_WORDS.contains(key) ? NONE : new MeasurementUnit(SYMBOL_BY_NAME.getOrDefault(key, text));
    }

    public boolean isKnown() {
        return !symbol.isEmpty();
    }

    public boolean isCurrency() {
        return CURRENCY_SIGN.matcher(symbol).matches();
    }

    /// Returns how many decimals the minor unit of this currency has, or empty if this is not a
    /// currency's sign or ISO code.
    public OptionalInt findMinorUnitDigits() {
        if (isCurrency()) {
            return OptionalInt.of(symbol.matches("(JP)?¥|₩|₫") ? 0 : 2);
        }
        return Currency.getAvailableCurrencies().stream()
                .filter(currency -> currency.getCurrencyCode().equals(symbol))
                .mapToInt(Currency::getDefaultFractionDigits)
                .filter(digits -> digits >= 0)
                .findFirst();
    }

    public boolean isPercent() {
        return symbol.startsWith("%");
    }

    /// Returns whether ratios are meaningful in this unit. They are not for degrees: 20 °C is not twice
    /// 10 °C.
    public boolean hasTrueZero() {
        return !symbol.contains("°") && !symbol.toLowerCase(Locale.ROOT).matches("deg.*|celsius|fahrenheit|c|f");
    }

    /// Returns whether the unit is a currency or percent sign, which is repeated beside each number in
    /// a table or on an axis. Other units go in the heading.
    public boolean isInlineSymbol() {
        return isCurrency() || equals(PERCENT);
    }

    /// Returns `number` with this unit attached: "-$5", "5%", "5 Mt".
    public String formatNumberWithUnit(String number) {
        if (isCurrency()) {
            return number.startsWith("-") ? "-" + symbol + number.substring(1) : symbol + number;
        }
        return !isKnown() || isPercent() ? number + symbol : number + " " + symbol;
    }

    /// Returns `number` with this unit attached if it is a currency or percent sign, and otherwise
    /// unchanged.
    public String formatNumberWithInlineSymbol(String number) {
        return isInlineSymbol() ? formatNumberWithUnit(number) : number;
    }

    /// Returns `label` with the unit appended, as in "Emissions (Mt)", unless the unit is unknown,
    /// shown beside each number or already in `label`.
    public String formatHeadingWithUnit(String label) {
        return !isKnown() || isInlineSymbol() || isNamedInLabel(label) ? label : label + " (" + symbol + ")";
    }

    public boolean isNamedInLabel(String label) {
        return Pattern.compile("(?iu)(?<!\\p{L})" + Pattern.quote(symbol) + "(?!\\p{L})")
                .matcher(label)
                .find();
    }
}
