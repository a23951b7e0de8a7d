package dev.tabletalk.core.text;

import java.time.DayOfWeek;
import java.time.format.TextStyle;
import java.util.Locale;
import java.util.Set;

/// The user's language, which determines number separators and month names. Digits are always 0 to 9.
public record DisplayLanguage(String code) {
    private static final Set<String> ISO_LANGUAGE_CODES = Set.of(Locale.getISOLanguages());

    public static final DisplayLanguage ENGLISH = new DisplayLanguage("en");

    /// Parses a language `tag` such as "de" or "pt-BR". Returns `ENGLISH` if it is not an ISO 639-1 language.
    public static DisplayLanguage of(String tag) {
        String code = Locale.forLanguageTag(tag.strip().replace('_', '-')).getLanguage();
        return ISO_LANGUAGE_CODES.contains(code) ? new DisplayLanguage(code) : ENGLISH;
    }

    public boolean isEnglish() {
        return equals(ENGLISH);
    }

    public String formatWeekday(DayOfWeek day) {
        return day.getDisplayName(TextStyle.FULL_STANDALONE, toLocale());
    }

    Locale toLocale() {
        return Locale.forLanguageTag(code + "-u-nu-latn");
    }
}
