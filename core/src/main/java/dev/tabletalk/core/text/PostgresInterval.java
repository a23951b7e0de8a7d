package dev.tabletalk.core.text;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// A PostgreSQL interval. `months` is stored separately from `seconds` because months have no fixed length.
public record PostgresInterval(long months, BigDecimal seconds) {
    private static final long SECONDS_PER_DAY = 86_400;
    private static final Pattern TEXT_FORMAT = Pattern.compile(
            "(?:([+-]?\\d+) years? ?)?(?:([+-]?\\d+) mons? ?)?(?:([+-]?\\d+) days? ?)?(?:([+-]?)(\\d+):(\\d+):([\\d.]+))?");

    /// Parses PostgreSQL's text format, such as "1 year 2 mons 3 days 04:05:06.7". Returns empty for any other
    /// text, such as "infinity".
    public static Optional<PostgresInterval> parse(String text) {
        Matcher matcher = TEXT_FORMAT.matcher(text);
        if (text.isEmpty() || !matcher.matches()) {
            return Optional.empty();
        }
        BigDecimal timeSeconds = matcher.group(7) == null
                ? BigDecimal.ZERO
                : new BigDecimal(matcher.group(7))
                        .add(BigDecimal.valueOf(
                                3600 * parseGroupOrZero(matcher, 5) + 60 * parseGroupOrZero(matcher, 6)));
        BigDecimal daySeconds = BigDecimal.valueOf(SECONDS_PER_DAY * parseGroupOrZero(matcher, 3));
        return Optional.of(new PostgresInterval(
                12 * parseGroupOrZero(matcher, 1) + parseGroupOrZero(matcher, 2),
                "-".equals(matcher.group(4)) ? daySeconds.subtract(timeSeconds) : daySeconds.add(timeSeconds)));
    }

    /// Returns the length in seconds with 30 days per month, which is how PostgreSQL orders intervals.
    public BigDecimal getTotalSeconds() {
        return seconds.add(BigDecimal.valueOf(months * 30 * SECONDS_PER_DAY));
    }

    /// Formats at most `maxParts` of the largest components, such as "2 days 4 h 5 min". Languages other than
    /// English get international unit symbols.
    public String formatDuration(DisplayLanguage language, int maxParts) {
        if (months <= 0 && seconds.signum() <= 0 && getTotalSeconds().signum() < 0) {
            return "-" + new PostgresInterval(-months, seconds.negate()).formatDuration(language, maxParts);
        }
        if (months == 0 && seconds.compareTo(BigDecimal.valueOf(60)) < 0) {
            return new NumberFormatter(language).formatRoundedValue(seconds) + " s";
        }
        long roundedSeconds = seconds.setScale(0, RoundingMode.HALF_UP).longValue();
        boolean english = language.isEnglish();
        return Stream.of(
                        english ? TextFormatter.formatCount(months / 12, "year") : months / 12 + " a",
                        english ? TextFormatter.formatCount(months % 12, "month") : months % 12 + " mo",
                        english
                                ? TextFormatter.formatCount(roundedSeconds / SECONDS_PER_DAY, "day")
                                : roundedSeconds / SECONDS_PER_DAY + " d",
                        roundedSeconds % SECONDS_PER_DAY / 3600 + " h",
                        roundedSeconds % 3600 / 60 + " min",
                        roundedSeconds % 60 + " s")
                .dropWhile(PostgresInterval::isZeroComponent)
                .limit(maxParts)
                .filter(part -> !isZeroComponent(part))
                .collect(Collectors.joining(" "));
    }

    private static boolean isZeroComponent(String part) {
        return part.startsWith("0 ");
    }

    private static long parseGroupOrZero(Matcher matcher, int group) {
        return matcher.group(group) == null ? 0 : Long.parseLong(matcher.group(group));
    }
}
