package dev.tabletalk.core.masking;

import dev.tabletalk.core.schema.ColumnMaskingRules;
import dev.tabletalk.core.schema.SensitiveFormatPatterns;
import dev.tabletalk.core.schema.SensitiveValueFormat;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Replaces each sensitive value in a text with [ColumnMaskingRules#MARKER]. It takes linear time: a repetition
/// in a pattern is either bounded, or at the end of a match.
public final class SensitiveTextMasker {
    /// A number that continues a word, a decimal or a hyphenated code is part of something else.
    private static final String NUMBER_START = "(?<![\\p{Alnum}_])(?<!\\p{Alnum}-)(?<!\\d\\.)";

    private static final String NUMBER_END = "(?![\\p{Alnum}_]|-\\p{Alnum}|\\.\\d)";

    /// Matches the end of a text that introduces a business identifier, such as "part no. ".
    private static final Pattern IDENTIFIER_LABEL = Pattern.compile(
            "(?i)\\b(?:sku|part|item|model|serial|order|invoice|tracking|ticket|po)[ _]?(?:number|no|id)?[\\s\"#:.=]{0,4}$");

    private static final int MAX_LABEL_LENGTH = 20;

    private static final Pattern URL_PASSWORD = Pattern.compile("://[^\\s/:@]{0,128}+:([^\\s/]{1,255})@");
    private static final Pattern TOKEN = Pattern.compile("(?<![\\w-])(?:"
            + String.join(
                    "|",
                    "-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----[^-]*+(?:-----END [A-Z ]{1,40}-----)?",
                    "eyJ[\\w-]{10,1000}+\\.eyJ[\\w.-]++",
                    SensitiveFormatPatterns.PREFIXED_TOKEN)
            + ")");

    /// An unquoted word without a digit may begin a phrase, so the rest of its clause is masked too,
    /// unless the word states a status, as in "Password: reset needed".
    private static final Pattern LABELED_SECRET =
            Pattern.compile("(?i)" + SensitiveFormatPatterns.SENSITIVE_LABEL + "(?:"
                    + String.join(
                            "|",
                            "(?:[\"']? ?(?::|=>?) ?|\";s:\\d{1,5}:| is )\"((?:[^\"\\\\]|\\\\.){1,200}+[^\"]*+)",
                            "(?:[\"']? ?(?::|=>?) ?| is )'([^']++)",
                            ">([^<]{1,200}+)(?=</)",
                            " ?= ?([^\\s&;\"']++)",
                            "(?:\"?: {0,8}| is )(?=[^\\s\"]{0,40}\\d)((?:[^\\s\",;}]|[,;}](?=[^\\s\"]))++)",
                            ": {0,8}+(?!\\[masked]|(?:reset|expired|required|changed|forgot|invalid|none|null|true|false|yes|no)\\b)"
                                    + "([^\\s\"'][^\\n,;]*+)")
                    + ")");

    /// Excludes image names such as `logo@2x.png`.
    private static final Pattern EMAIL_ADDRESS = Pattern.compile("(?<![\\p{L}\\p{N}._%+-])[\\p{L}\\p{N}._%+-]{1,64}+@"
            + "(?!\\dx\\.)(?:[\\p{L}\\p{N}-]{1,63}+\\.){1,8}\\p{L}{2,24}+");

    private static final Pattern IBAN =
            Pattern.compile("(?<!\\p{Alnum})(?=[A-Z]{2}\\d\\d)" + SensitiveFormatPatterns.IBAN + "(?!\\p{Alnum})");
    private static final Pattern PAYMENT_CARD = compileNumberPattern(SensitiveFormatPatterns.PAYMENT_CARD);
    private static final Pattern SOCIAL_SECURITY_NUMBER =
            Pattern.compile("(?=\\d)" + NUMBER_START + "(?!000|666)\\d{3}-(?!00)\\d\\d-(?!0000)\\d{4}" + NUMBER_END
                    + "|(?i:ssn)[\\s\":=#]{1,4}(\\d{3} ?\\d\\d ?\\d{4})" + NUMBER_END);
    private static final Pattern PHONE_NUMBER = compileNumberPattern(
            "\\+[1-9](?:[ ()-]{0,2}\\d){9,14}|(?:1-)?(?:\\([2-9]\\d\\d\\) ?|[2-9]\\d\\d-)[2-9]\\d\\d-\\d{4}");
    private static final Pattern STREET_ADDRESS =
            Pattern.compile("(?<![\\p{L}\\d])" + SensitiveFormatPatterns.STREET_ADDRESS);

    private static final List<String> TOKEN_FRAGMENTS = List.of(
            "-----BEGIN",
            "eyJ",
            "k_",
            "whsec_",
            "xox",
            "xapp-",
            "_pat_",
            "glpat-",
            "shpat_",
            "ghp_",
            "gho_",
            "ghr_",
            "ghs_",
            "ghu_",
            "npm_",
            "hf_",
            "sk-",
            "AIza",
            "ya29.",
            "SG.",
            "AKIA",
            "ASIA",
            "Bearer ",
            "hooks.",
            "$",
            "pbkdf2");
    private static final List<String> SECRET_LABEL_FRAGMENTS =
            List.of("pass", "pw", "secret", "key", "token", "code", "pin", "cv", "salary", "dob", "birth", "diagnosis");
    private static final List<String> LABEL_SEPARATORS = List.of(":", "=", "</", " is ");
    private static final List<String> STREET_FRAGMENTS = List.of(
            " St",
            " Road",
            " Rd",
            " Ave",
            " Boulevard",
            " Blvd",
            " Lane",
            " Dr",
            " Way,",
            " Court,",
            " Place,",
            "stra",
            "str.",
            "gasse",
            " rue ",
            " Rue ",
            " avenue ",
            " boulevard ");
    private static final int MIN_TOKEN_LENGTH = 15;

    private SensitiveTextMasker() {}

    /// Returns whether `text` has a sensitive value in a format other than `exemptFormats`.
    public static boolean containsSensitiveValue(String text, Set<SensitiveValueFormat> exemptFormats) {
        Set<SensitiveValueFormat> formats = EnumSet.allOf(SensitiveValueFormat.class);
        formats.removeAll(exemptFormats);
        return !maskText(text, formats).equals(text);
    }

    static String maskText(String text, Set<SensitiveValueFormat> formats) {
        int digitCount = countDigitsOfLongestNumber(text);
        String maskedText = text;
        for (SensitiveValueFormat format : formats) {
            if (mayContainFormat(text, digitCount, format)) {
                maskedText = maskFormatMatches(maskedText, format);
            }
        }
        return maskedText;
    }

    /// A cheap necessary condition, which spares most cells every regular expression.
    private static boolean mayContainFormat(String text, int digitCount, SensitiveValueFormat format) {
        return switch (format) {
            case URL_PASSWORD, EMAIL_ADDRESS -> text.indexOf('@') >= 0;
            case TOKEN -> text.length() >= MIN_TOKEN_LENGTH && containsAny(text, TOKEN_FRAGMENTS);
            case LABELED_SECRET ->
                containsAny(text, LABEL_SEPARATORS)
                        && containsAny(text.toLowerCase(Locale.ROOT), SECRET_LABEL_FRAGMENTS);
            case IBAN -> digitCount >= 2 && containsIbanPrefix(text);
            case SOCIAL_SECURITY_NUMBER -> digitCount >= 9;
            case PHONE_NUMBER -> digitCount >= 10 && (text.indexOf('+') >= 0 || text.indexOf('-') >= 0);
            case PAYMENT_CARD -> digitCount >= 15;
            case STREET_ADDRESS -> digitCount >= 1 && text.indexOf(' ') >= 0 && containsAny(text, STREET_FRAGMENTS);
        };
    }

    private static String maskFormatMatches(String text, SensitiveValueFormat format) {
        Matcher matcher = getPattern(format).matcher(text);
        var maskedText = new StringBuilder();
        int copiedLength = 0;
        while (matcher.find()) {
            if (isConfirmedMatch(text, matcher, format)) {
                int group = findSecretGroup(matcher);
                maskedText.append(text, copiedLength, matcher.start(group)).append(ColumnMaskingRules.MARKER);
                copiedLength = matcher.end(group);
            }
        }
        return maskedText.isEmpty()
                ? text
                : maskedText.append(text, copiedLength, text.length()).toString();
    }

    private static Pattern getPattern(SensitiveValueFormat format) {
        return switch (format) {
            case URL_PASSWORD -> URL_PASSWORD;
            case TOKEN -> TOKEN;
            case LABELED_SECRET -> LABELED_SECRET;
            case EMAIL_ADDRESS -> EMAIL_ADDRESS;
            case IBAN -> IBAN;
            case PAYMENT_CARD -> PAYMENT_CARD;
            case SOCIAL_SECURITY_NUMBER -> SOCIAL_SECURITY_NUMBER;
            case PHONE_NUMBER -> PHONE_NUMBER;
            case STREET_ADDRESS -> STREET_ADDRESS;
        };
    }

    private static boolean isConfirmedMatch(String text, MatchResult match, SensitiveValueFormat format) {
        return switch (format) {
            case IBAN -> CheckDigitValidator.passesIbanCheck(match.group());
            case PAYMENT_CARD ->
                CheckDigitValidator.passesLuhnCheck(match.group()) && !followsIdentifierLabel(text, match);
            case SOCIAL_SECURITY_NUMBER, PHONE_NUMBER -> !followsIdentifierLabel(text, match);
            case URL_PASSWORD, TOKEN, LABELED_SECRET, EMAIL_ADDRESS, STREET_ADDRESS -> true;
        };
    }

    private static boolean followsIdentifierLabel(String text, MatchResult match) {
        return IDENTIFIER_LABEL
                .matcher(text)
                .region(Math.max(0, match.start() - MAX_LABEL_LENGTH), match.start())
                .useTransparentBounds(true)
                .find();
    }

    /// Returns the capturing group that matched, or 0 if the whole match is the secret.
    private static int findSecretGroup(MatchResult match) {
        int group = match.groupCount();
        while (group > 0 && match.start(group) < 0) {
            group--;
        }
        return group;
    }

    /// Spaces, hyphens and parentheses do not end a number.
    private static int countDigitsOfLongestNumber(String text) {
        int maxDigitCount = 0;
        int digitCount = 0;
        for (int index = 0; index < text.length(); index++) {
            char character = text.charAt(index);
            if (isDigit(character)) {
                maxDigitCount = Math.max(maxDigitCount, ++digitCount);
            } else if (character != ' ' && character != '-' && character != '(' && character != ')') {
                digitCount = 0;
            }
        }
        return maxDigitCount;
    }

    private static boolean containsIbanPrefix(String text) {
        for (int index = 2; index < text.length(); index++) {
            if (isDigit(text.charAt(index))
                    && Character.isUpperCase(text.charAt(index - 1))
                    && Character.isUpperCase(text.charAt(index - 2))) {
                return true;
            }
        }
        return false;
    }

    private static boolean containsAny(String text, List<String> fragments) {
        for (String fragment : fragments) {
            if (text.contains(fragment)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isDigit(char character) {
        return character >= '0' && character <= '9';
    }

    private static Pattern compileNumberPattern(String regex) {
        return Pattern.compile("(?=[\\d+(])" + NUMBER_START + "(?:" + regex + ")" + NUMBER_END);
    }
}
