package dev.tabletalk.core.schema;

import static java.util.stream.Collectors.joining;

import java.util.Map;
import java.util.TreeMap;

/// Unanchored regular expressions for sensitive formats, in the syntax that Java and PostgreSQL share, so
/// that sampling and result masking recognize the same values.
public final class SensitiveFormatPatterns {
    /// The issuer prefixes and lengths of Visa, Mastercard, Discover, JCB, UnionPay and American Express.
    /// Lengths 13 and 14 are excluded, because barcodes have them.
    public static final String PAYMENT_CARD =
            "(?:(?:4\\d{3}|5[1-5]\\d\\d|222[1-9]|22[3-9]\\d|2[3-6]\\d\\d|27[01]\\d|2720"
                    + "|6011|6[25]\\d\\d|64[4-9]\\d|352[89]|35[3-8]\\d)(?:\\d{12}|(?: \\d{4}){3}|(?:-\\d{4}){3})"
                    + "|3[47]\\d\\d(?:\\d{11}|[ -]\\d{6}[ -]\\d{5}))";

    public static final String IBAN = buildIbanPattern(Map.ofEntries(
            Map.entry(15, "NO"),
            Map.entry(16, "BE"),
            Map.entry(18, "DK|FI|FO|GL|NL"),
            Map.entry(19, "MK|SI"),
            Map.entry(20, "AT|BA|EE|KZ|LT|LU|XK"),
            Map.entry(21, "CH|HR|LI|LV"),
            Map.entry(22, "BG|BH|CR|DE|GB|GE|IE|ME|RS|VA"),
            Map.entry(23, "AE|GI|IL|IQ"),
            Map.entry(24, "AD|CZ|ES|MD|PK|RO|SA|SE|SK|TN|VG"),
            Map.entry(25, "PT"),
            Map.entry(26, "IS|TR"),
            Map.entry(27, "FR|GR|IT|MC|MR|SM"),
            Map.entry(28, "AL|AZ|BY|CY|DO|GT|HU|LB|PL|SV"),
            Map.entry(29, "BR|EG|PS|QA|UA"),
            Map.entry(30, "JO|KW|MU"),
            Map.entry(31, "MT|SC")));

    /// A house number with a street name. "Drive", "Way" and "Court" count only before a comma, because
    /// product names end in them too.
    public static final String STREET_ADDRESS = "(?:\\d{1,5}[A-Za-z]? (?:[A-Z0-9][A-Za-z'.]{0,20} ){1,3}"
            + "(?:(?:Street|Road|Avenue|Boulevard|Lane|St|Rd|Ave|Blvd)(?![A-Za-z])|(?:Drive|Dr|Way|Court|Place)(?=, [A-Z]))"
            + "|[A-ZÄÖÜ][a-zäöüß]{2,25}(?:straße|strasse|str\\.|gasse|straat) \\d{1,4}"
            + "|\\d{1,4},? (?:[Rr]ue|avenue|boulevard) (?:d[eu]s? |la |d'|l'){0,2}[A-ZÉ][a-zéèêç-]{2,25})";

    /// API tokens and password hashes that start with a well-known prefix.
    public static final String PREFIXED_TOKEN = String.join(
            "|",
            "(?:[sr]k_(?:live|test)_|whsec_|xox[abeprs]-|xapp-|github_pat_|glpat-|shpat_)[\\w-]{10,}",
            "(?:gh[oprsu]_|npm_|hf_)[A-Za-z0-9]{30,}",
            "(?:sk-|AIza|ya29\\.|SG\\.)[\\w.-]{32,}",
            "A[KS]IA[A-Z0-9]{16}(?!\\w)",
            "Bearer [\\w.~+/=-]{20,}",
            "hooks\\.slack\\.com/services/[\\w/]+",
            "(?:\\$2[aby]\\$|\\$argon2|\\$?pbkdf2[_-])[\\w$./+=,-]{20,}");

    /// `token`, `pin` and `salary` also label ordinary text, so they count only before a value of
    /// their shape.
    public static final String SENSITIVE_LABEL =
            "(?:pass(?:wor)?d|pass(?:phrase|code)|pwd|\\b(?:pw|dob|diagnosis)|secret"
                    + "|(?:api|access|secret|private|licen[cs]e|activation|auth|signing|encryption)[_ -]?key"
                    + "|(?:recovery|backup|activation|access|door|gift[_ ]?card)[_ ]code|date[_ ]of[_ ]birth"
                    + "|token(?=[\"'=:> ]{1,5}(?:[\\w.-]{16}|[\\w-]{0,15}\\d))"
                    + "|(?:\\b(?:pin|cv[vc])|salary)(?=[\"'=:> ]{1,5}(?:is )?\\p{Sc}?\\d[\\d,]{2}))";

    /// The case-insensitive formats that are masked in prose, for PostgreSQL only. They are coarser
    /// than those that mask results, because they cannot verify check digits.
    public static final String CASE_INSENSITIVE_PROSE = String.join(
            "|",
            "[\\w.%+-]+@[a-z][\\w.-]*\\.[a-z]{2,}", // e-mail address
            "//[^\\s/:@]*:[^\\s/]+(?=@)", // login in a URL; a lookbehind would quadruple the cost
            "\\m\\d{3}-\\d{2,3}-\\d{4}\\M|\\(\\d{3}\\) ?\\d{3}-\\d{4}|\\+\\d[\\d ()-]{8,}\\d", // SSN or phone
            "\\m[2-9]\\d\\d\\.[2-9]\\d\\d\\.\\d{4}\\M|\\mssn[\\s\":=#]{1,4}\\d{3} ?\\d\\d ?\\d{4}",
            "\\m[3-6]\\d{3}(?:[ -]?\\d{4}){2}[ -]?\\d{3,4}\\M|\\m" + PAYMENT_CARD + "\\M",
            "\\m[a-z]{2}\\d\\d ?[a-z0-9]{4}(?: ?\\d{4}){2,6}(?: ?\\d{1,3})?\\M", // IBAN
            SENSITIVE_LABEL.replace("\\b", "\\y").replace("\\p{Sc}", "[$€£¥]")
                    + "[\"']?(?: ?[:=] ?[^\\n;]+| is [^\\s]*\\d[^\\s]*)");

    /// The case-sensitive formats that are masked in prose, for PostgreSQL only.
    public static final String CASE_SENSITIVE_PROSE = String.join(
            "|",
            "-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----[^-]*",
            "eyJ[\\w-]{10,}\\.eyJ[\\w.-]+",
            "(?<![\\w-])(?:" + PREFIXED_TOKEN + ")",
            "\\m" + STREET_ADDRESS);

    private SensitiveFormatPatterns() {}

    private static String buildIbanPattern(Map<Integer, String> countriesByLength) {
        return new TreeMap<>(countriesByLength)
                .entrySet().stream()
                        .map(entry -> "(?:" + entry.getValue() + ")\\d\\d(?: ?[A-Z0-9]){" + (entry.getKey() - 4) + "}")
                        .collect(joining("|", "(?:", ")"));
    }
}
