package dev.tabletalk.core.text;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.text.DecimalFormatSymbols;
import java.text.NumberFormat;
import java.util.List;

/// Formats numbers with the separators of a [DisplayLanguage]. A non-zero value is never formatted as 0.
public final class NumberFormatter {
    private static final int SIGNIFICANT_DIGITS = 3;
    private static final int MAX_INTEGER_DIGITS = 40;
    private static final int MAX_LEADING_ZEROS = 6;
    private static final BigDecimal HUNDRED = BigDecimal.valueOf(100);
    private static final List<String> MAGNITUDE_NAMES = List.of("million", "billion", "trillion");

    private final DisplayLanguage language;
    private final DecimalFormatSymbols symbols;

    public NumberFormatter(DisplayLanguage language) {
        this.language = language;
        this.symbols = DecimalFormatSymbols.getInstance(language.toLocale());
    }

    /// Formats `value` with `decimals` decimal places, or more if rounding would hide a small value or turn 99.999
    /// into 100.
    public String formatFixedDecimals(BigDecimal value, int decimals) {
        if (value.signum() != 0
                && (countIntegerDigits(value) > MAX_INTEGER_DIGITS || countIntegerDigits(value) < -MAX_LEADING_ZEROS)) {
            return formatScientificNotation(value);
        }
        int scale = countIntegerDigits(value) > 0
                ? decimals
                : Math.max(decimals, roundToSignificantDigits(value).scale());
        while (isAbsoluteValueHundred(value.setScale(scale, RoundingMode.HALF_UP))
                && value.abs().compareTo(HUNDRED) < 0) {
            scale++;
        }
        return formatWithSeparators(value.setScale(scale, RoundingMode.HALF_UP));
    }

    /// Formats `value` with all its digits and no trailing zeros.
    public String formatExactValue(BigDecimal value) {
        return formatFixedDecimals(value, Math.max(0, value.stripTrailingZeros().scale()));
    }

    /// Formats `value` rounded for a sentence: "4.25", "11,903", "1.43 billion".
    public String formatRoundedValue(BigDecimal value) {
        BigDecimal rounded = roundToSignificantDigits(value);
        int thousandsExponent = (countIntegerDigits(rounded) - 1) / 3;
        if (language.isEnglish() && thousandsExponent >= 2 && thousandsExponent - 2 < MAGNITUDE_NAMES.size()) {
            return formatExactValue(rounded.movePointLeft(3 * thousandsExponent)) + " "
                    + MAGNITUDE_NAMES.get(thousandsExponent - 2);
        }
        return formatFixedDecimals(value, Math.max(0, rounded.scale()));
    }

    /// Formats `value` rounded for a chart: "4.25", "11,903", "250K", "1.43B".
    public String formatCompactValue(BigDecimal value) {
        return countIntegerDigits(value) > 5
                ? formatWithMagnitudeSuffix(roundToSignificantDigits(value))
                : formatRoundedValue(value);
    }

    /// Formats `value` with a magnitude suffix and no loss of digits, such as "12.5K" for 12,500.
    public String formatWithMagnitudeSuffix(BigDecimal value) {
        if (countIntegerDigits(value) > 15) {
            return formatScientificNotation(value);
        }
        if (countIntegerDigits(value) <= 3) {
            return formatExactValue(value);
        }
        NumberFormat format = NumberFormat.getCompactNumberInstance(language.toLocale(), NumberFormat.Style.SHORT);
        format.setMaximumFractionDigits(12);
        format.setGroupingUsed(true);
        return (value.signum() < 0 ? "-" : "") + format.format(value.abs().doubleValue());
    }

    private String formatScientificNotation(BigDecimal value) {
        BigDecimal rounded = value.round(new MathContext(6));
        int exponent = countIntegerDigits(rounded) - 1;
        return formatWithSeparators(rounded.scaleByPowerOfTen(-exponent).stripTrailingZeros()) + "e" + exponent;
    }

    private String formatWithSeparators(BigDecimal value) {
        StringBuilder text = new StringBuilder(value.abs().toPlainString());
        int decimalPointIndex = text.indexOf(".");
        if (decimalPointIndex >= 0) {
            text.setCharAt(decimalPointIndex, symbols.getDecimalSeparator());
        }
        for (int index = (decimalPointIndex < 0 ? text.length() : decimalPointIndex) - 3; index > 0; index -= 3) {
            text.insert(index, symbols.getGroupingSeparator());
        }
        return (value.signum() < 0 ? "-" : "") + text;
    }

    private static BigDecimal roundToSignificantDigits(BigDecimal value) {
        return value.round(new MathContext(SIGNIFICANT_DIGITS)).stripTrailingZeros();
    }

    /// Returns the position of the leading digit relative to the decimal point: 3 for 123.4, 0 for 0.5 and -2 for
    /// 0.005.
    private static int countIntegerDigits(BigDecimal value) {
        return value.signum() == 0 ? 1 : value.precision() - value.scale();
    }

    private static boolean isAbsoluteValueHundred(BigDecimal value) {
        return value.abs().compareTo(HUNDRED) == 0;
    }
}
