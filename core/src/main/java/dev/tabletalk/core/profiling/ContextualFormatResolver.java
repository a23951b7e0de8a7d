package dev.tabletalk.core.profiling;

import static dev.tabletalk.core.profiling.IdentifierNormalizer.buildAlternationRegex;

import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TypeFamily;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/// Resolves the formats that are ordinary in most tables but sensitive in this one. A random string is
/// an id in a table of orders, and a bearer credential in a table of vouchers.
final class ContextualFormatResolver {
    /// Letters and digits that alternate, a long run of mixed case, or groups as in `ABCD-EFGH-JKLM`. A
    /// campaign code such as `SPRING20` is none of these.
    private static final String RANDOM_TOKEN = "(?=[\\w+/=.-]{8,}$)"
            + "(?:.*[0-9][A-Za-z]+[0-9]|[A-Z0-9]{4,5}(?:-[A-Z0-9]{4,5}){2}|(?=.{20})(?:.*[a-z][A-Z]){3}|[0-9]{12})";

    private static final String BANK_ACCOUNT = "(?:[0-9][ -]?){8,18}$";
    private static final String NATIONAL_ID_OR_PHONE = "[0-9]{9,11}$";

    /// Each label may be capitalized. An embedded `(?i)` would apply to the other formats too.
    private static final String PRIVATE_LABEL = Pattern.compile("(?<=[:|])[a-z]")
                    .matcher(CommonCategoryLabels.PRIVATE_LABEL_TERMS)
                    .replaceAll(
                            initial -> "[" + initial.group() + initial.group().toUpperCase(Locale.ROOT) + "]")
            + "\\y";

    private static final Pattern BEARER_TABLE = Pattern.compile("(?:^|_)"
            + buildAlternationRegex("voucher coupon licen[cs]e activation invit(?:e|ation) reset verification key")
            + "s?(?:_codes?)?$");
    private static final Pattern REDEMPTION_COLUMN = Pattern.compile("(?:^|_)(?:redeemed|revoked|consumed)(?:_|$)");
    private static final Pattern BEARER_COLUMN = Pattern.compile(
            buildAlternationRegex("(?:voucher|redemption|unlock|license|licence)_code serial_key") + "$");
    private static final Pattern REFERENCE_COLUMN = Pattern.compile("(?:id|_by)$");

    private final Table table;
    private final TableEntityKind subject;
    private final boolean issuesTokens;
    private final boolean describesIndividuals;

    ContextualFormatResolver(Table table, TableEntityKind subject) {
        this.table = table;
        this.subject = subject;
        issuesTokens = BEARER_TABLE
                        .matcher(IdentifierNormalizer.toSnakeCase(table.name().name()))
                        .find()
                || SensitivityClassifier.isLoginSessionTable(table)
                || TableEntityKind.hasColumn(table, REDEMPTION_COLUMN);
        describesIndividuals = subject.isIndividual() && TableEntityKind.describesIndividuals(table);
    }

    /// Returns a PostgreSQL regular expression for the values that would make `column` sensitive. A
    /// foreign key has none, because lineage hides it together with its target.
    Optional<String> findSensitivePattern(Column column) {
        if (table.foreignKeys().stream().anyMatch(key -> key.columns().contains(column.name()))) {
            return Optional.empty();
        }
        String name = IdentifierNormalizer.toSnakeCase(column.name());
        List<String> formats = new ArrayList<>();
        if (BusinessColumnClassifier.isAccountNumberName(name) && subject != TableEntityKind.AGGREGATE) {
            formats.add(BANK_ACCOUNT);
        }
        if (column.type().family() == TypeFamily.TEXT
                && !REFERENCE_COLUMN.matcher(name).find()) {
            if (issuesTokens || BEARER_COLUMN.matcher(name).find()) {
                formats.add(RANDOM_TOKEN);
            }
            if (subject.isConfidential() && !table.primaryKey().contains(column.name())) {
                formats.add(NATIONAL_ID_OR_PHONE);
            }
            if (describesIndividuals && !PersonalNameDetector.isPersonalNameColumn(table, column)) {
                formats.add(PRIVATE_LABEL);
            }
        }
        return formats.isEmpty() ? Optional.empty() : Optional.of("^(?:" + String.join("|", formats) + ")");
    }
}
