package dev.tabletalk.evaluation.scoring;

import dev.tabletalk.core.schema.TypeFamily;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// One result value, normalized so that formatting differences do not affect comparison.
sealed interface NormalizedCell {
    /// Orders NULLs first, then numbers by value, then text.
    static int compareCells(NormalizedCell left, NormalizedCell right) {
        return switch (left) {
            case NullCell _ -> right instanceof NullCell ? 0 : -1;
            case NumericCell number ->
                right instanceof NumericCell other
                        ? number.value().compareTo(other.value())
                        : -compareCells(right, left);
            case TextCell textCell ->
                right instanceof TextCell other ? textCell.value().compareTo(other.value()) : 1;
        };
    }

    /// Parses `text` as a number if `numeric` is true and it has number syntax, and otherwise as text or NULL.
    static NormalizedCell of(@Nullable String text, TypeFamily family, boolean numeric) {
        if (text == null) {
            return new NullCell();
        }
        return numeric && NumericCell.NUMBER_SYNTAX.matcher(text).matches()
                ? new NumericCell(new BigDecimal(text), family == TypeFamily.FLOAT)
                : TextCell.of(text);
    }

    default boolean matchesCell(NormalizedCell other) {
        return equals(other);
    }

    record NullCell() implements NormalizedCell {}

    record TextCell(String value) implements NormalizedCell {
        private static final Pattern MIDNIGHT = Pattern.compile("\\d{4}-\\d\\d-\\d\\d 00:00:00([+-][\\d:]+)?");
        private static final Pattern MONTH = Pattern.compile("\\d{4}-\\d\\d");

        /// Normalizes a timestamp at midnight to its date, and a month to its first day.
        static TextCell of(String text) {
            if (MIDNIGHT.matcher(text).matches()) {
                return new TextCell(text.substring(0, text.indexOf(' ')));
            }
            return new TextCell(MONTH.matcher(text).matches() ? text + "-01" : text);
        }
    }

    record NumericCell(BigDecimal value, boolean floatingPoint) implements NormalizedCell {
        private static final Pattern NUMBER_SYNTAX = Pattern.compile("-?\\d+(\\.\\d+)?(e[+-]?\\d{1,3})?");
        /// The relative tolerance for floats, slightly above the precision of PostgreSQL's `real`.
        private static final double FLOAT_TOLERANCE = 1e-6;
        /// The relative tolerance for decimals. `numeric` division keeps 16 digits, so the order of operations
        /// affects the last few.
        private static final double DECIMAL_TOLERANCE = 1e-14;

        @Override
        public boolean matchesCell(NormalizedCell cell) {
            return cell instanceof NumericCell other
                    && (isWithinTolerance(
                                    floatingPoint || other.floatingPoint ? FLOAT_TOLERANCE : DECIMAL_TOLERANCE, other)
                            || isRoundedValueOf(other)
                            || other.isRoundedValueOf(this));
        }

        /// Returns whether this value is `exact` rounded. Integers never qualify, so that integer division
        /// does not match a ratio.
        private boolean isRoundedValueOf(NumericCell exact) {
            boolean hasEnoughPrecision = value.scale() >= 2 || (value.scale() == 1 && isWithinTolerance(0.01, exact));
            return hasEnoughPrecision
                    && exact.value.setScale(value.scale(), RoundingMode.HALF_UP).compareTo(value) == 0;
        }

        private boolean isWithinTolerance(double relativeTolerance, NumericCell other) {
            BigDecimal maxDifference =
                    value.abs().max(other.value.abs()).multiply(BigDecimal.valueOf(relativeTolerance));
            return value.subtract(other.value).abs().compareTo(maxDifference) <= 0;
        }
    }
}
