package dev.tabletalk.core.profiling;

import static dev.tabletalk.core.profiling.IdentifierNormalizer.buildAlternationRegex;

import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.ColumnType;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.text.EnglishInflector;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Classifies tables and columns as sensitive from their names and types. Ambiguous cases are hidden, because an admin
/// can undo hiding but not a leak.
final class SensitivityClassifier {
    /// After a sensitive term, these terms indicate metadata rather than the sensitive value itself:
    /// `email_opens`.
    private static final String METADATA_TERMS = buildAlternationRegex("""
            type kind status state category class format mode method source provider channel purpose reason scope role
            count cnt total length size limit usage used cost price fee rate score percent pct ratio share sale revenue
            open opened click clicked bounce bounced sent send delivered call view visit session order user minute duration
            verified validated confirmed valid enabled required allowed changed updated created expire expiry expiration
            flag opt optin optout consent preference pref setting subscribed subscription notification marketing promotion
            event client result outcome stat statistic lead ticket signup screen interview discount balance
            template subject campaign policy strength algorithm version symbol label title description
            domain carrier brand model os platform device plan app network support
            country city region province county district zip postcode postal area
            currency band grade level frequency period year month date time at
            id uuid key fk
            """);

    private static final Pattern METADATA_SUFFIX =
            Pattern.compile("(?:^(?:e?s|ess|number)?|_)(?:" + METADATA_TERMS + "s?)+(?:_|$)");

    /// The shorter list of metadata terms for pay, because `salary_total` and `salary_per_year` are still pay.
    private static final Pattern PAY_METADATA_SUFFIX = Pattern.compile(
            buildAlternationRegex("type currency band grade level frequency status count id key date claims?") + "$");

    private static final Pattern FLAG_OR_COUNT_PREFIX =
            Pattern.compile("^(?:is|has|can|should|use|uses|allow|allows|num|n|number_of|count)_");

    /// Exceptions to `METADATA_SUFFIX`: `email_id` often contains the address, and `token_key` contains the token.
    private static final Pattern METADATA_EXCEPTIONS = Pattern.compile("(?:mail_?id|(?:token|secret)_?key)$");

    private static final Pattern NON_SENSITIVE_TERMS = Pattern.compile(buildAlternationRegex("""
            (?:ip|ipv|mac|vip|web|url|contract|wallet|server|host|network|memory|peer)_addr(?:ess)?(?:es)? form_of_address wall_street
            (?:token|email)_name (?:page|sync|cursor)_token
            """));

    /// Column names that can only be classified together with the table name: `phones.number`, `salaries.amount`.
    private static final Pattern GENERIC_COLUMN_NAME =
            Pattern.compile(buildAlternationRegex("number num no value line hash digest key code amount rate"));

    private static final Pattern PAYROLL_TABLE =
            Pattern.compile(buildAlternationRegex("payroll pay_(?:history|slip|stub|check|run) salar compensation"));
    private static final Pattern EARNINGS_COLUMN = Pattern.compile("(?<![a-z])"
            + buildAlternationRegex(
                    "bonus income earnings commission comm sal pay comp ctc ote gross base stipend equity severance garnishment pension(?:_contribution)? stock_options? (?:hourly|daily|day)_rate ^hourly")
            + "(?:_" + buildAlternationRegex("amount pct rate target grant(?:ed)? cents usd eur gbp") + ")*$");
    private static final Pattern PAYROLL_AMOUNT_COLUMN =
            Pattern.compile("(?<![a-z])" + buildAlternationRegex("amount rate gross net total base") + "(?![a-z])");

    private static final Pattern CREDENTIAL_TABLE = Pattern.compile("(?:^|_)" + buildAlternationRegex("""
            (?:api|access|private|secret|ssh|signing|encryption)_key password(?:_reset|_history)? credential secret
            (?:api|access|refresh|request|auth|oauth|reset|session|verification|user|login|bearer|auth_token)_token
            (?:auth|django|oauth)_session (?:recovery|backup|otp|authorization)_code mfa_factor
            """) + "$");

    private static final Pattern SESSION_TABLE = Pattern.compile("(?i)sessions?(?:_?store)?$");

    /// A session that expires or stores state is a login. Any other is a visit in web analytics.
    private static final Pattern LOGIN_SESSION_COLUMN =
            Pattern.compile("^(?:sid|sess|(?:session_)?data|payload)$|expir|revoked");

    /// The id of a login session is its cookie, and the stored state holds further tokens.
    private static final Pattern SESSION_SECRET_COLUMN =
            Pattern.compile("(?:session_?)?(?:s?id|key|data)|sess|payload");

    private static final Pattern BEARER_CODE = Pattern.compile("(?:^|_)"
            + buildAlternationRegex("gift_(?:card|certificate)_(?:code|number) (?:licen[cs]e|activation)_key") + "$");

    /// In a table of connections to other services, a key is a credential whatever service it names.
    private static final Pattern INTEGRATION_KEY = Pattern.compile("(?:^|_)"
            + buildAlternationRegex("integration connector webhook oauth_(?:app|application|client)")
            + "\\.\\w+(?<!partition|sort|primary|idempotency|project|public|event)_key$");

    /// `line1` is a street address if the table also has a postcode column.
    private static final Pattern ADDRESS_LINE = Pattern.compile("(?i)line_?[1-3]$");

    private static final Pattern POSTCODE = Pattern.compile("(?i)zip|post(?:al)?_?code");

    /// Caches [#isSensitive] by name and type, because large databases repeat the same columns many times.
    private final Map<Map.Entry<String, ColumnType>, Boolean> sensitivityCache = new HashMap<>();

    static boolean isCredentialTable(Table table) {
        return CREDENTIAL_TABLE
                .matcher(EnglishInflector.singularizeName(
                        IdentifierNormalizer.toSnakeCase(table.name().name())))
                .find();
    }

    static boolean isLoginSessionTable(Table table) {
        return SESSION_TABLE.matcher(table.name().name()).find()
                && TableEntityKind.hasColumn(table, LOGIN_SESSION_COLUMN);
    }

    List<Column> findSensitiveColumns(Table table) {
        String entityName = EnglishInflector.singularizeName(
                IdentifierNormalizer.toSnakeCase(table.name().name()));
        boolean isStaffTable = TableEntityKind.hasStaffName(table);
        boolean hasPostcode = table.columns().stream()
                .anyMatch(column -> POSTCODE.matcher(column.name()).find());
        boolean isSessionTable = isLoginSessionTable(table);
        Stream<Column> sensitiveColumns = table.columns().stream()
                .filter(column -> !isIntegerForeignKey(table, column))
                .filter(column -> sensitivityCache.computeIfAbsent(
                                Map.entry(column.name(), column.type()), _ -> isSensitive(column.name(), column.type()))
                        || isSensitiveForEntity(entityName, column)
                        || (hasPostcode && ADDRESS_LINE.matcher(column.name()).find())
                        || (isSessionTable && isSessionSecret(column))
                        || (isStaffTable && isPayColumn(entityName, column)));
        return Stream.concat(sensitiveColumns, SpecialCategoryClassifier.findSensitiveColumns(table).stream())
                .distinct()
                .toList();
    }

    /// Returns whether a column, JSON key or composite-type field with this `name` and `type` is sensitive.
    static boolean isSensitive(String name, ColumnType type) {
        String snakeName = NON_SENSITIVE_TERMS
                .matcher(IdentifierNormalizer.toSnakeCase(name))
                .replaceAll("");
        return !FLAG_OR_COUNT_PREFIX.matcher(snakeName).find()
                && Arrays.stream(SensitiveDataKind.values())
                        .anyMatch(kind -> kind.acceptsColumnType(type) && matchesSensitiveKind(kind, snakeName));
    }

    private static boolean matchesSensitiveKind(SensitiveDataKind kind, String snakeName) {
        Pattern metadataSuffix = kind == SensitiveDataKind.PAY ? PAY_METADATA_SUFFIX : METADATA_SUFFIX;
        return kind.createTermMatcher(snakeName)
                .results()
                .anyMatch(term ->
                        !metadataSuffix.matcher(snakeName.substring(term.end())).find()
                                || METADATA_EXCEPTIONS.matcher(snakeName).find());
    }

    private static boolean isSensitiveForEntity(String entityName, Column column) {
        String name = IdentifierNormalizer.toSnakeCase(column.name());
        if (!column.type().family().isNumber()
                && BEARER_CODE.matcher(entityName + "_" + name).find()) {
            return true;
        }
        if (column.type().family() == TypeFamily.TEXT
                && !name.equals(entityName + "_key")
                && INTEGRATION_KEY.matcher(entityName + "." + name).find()) {
            return true;
        }
        // Only the last word of `entityName` identifies the entity: `phone_bills.amount` is not a phone number.
        return GENERIC_COLUMN_NAME.matcher(name).matches()
                && !(column.type().family().isNumber()
                        && name.matches("amount|rate|value")
                        && !PAYROLL_TABLE.matcher(entityName).find())
                && isSensitive(
                        entityName.substring(entityName.lastIndexOf('_') + 1) + (name.equals("key") ? "" : "_" + name),
                        column.type());
    }

    private static boolean isSessionSecret(Column column) {
        return !column.type().family().isNumber()
                && SESSION_SECRET_COLUMN
                        .matcher(IdentifierNormalizer.toSnakeCase(column.name()))
                        .matches();
    }

    private static boolean isPayColumn(String entityName, Column column) {
        String name = IdentifierNormalizer.toSnakeCase(column.name());
        return column.type().family().isNumber()
                && (EARNINGS_COLUMN.matcher(name).find()
                        || (PAYROLL_TABLE.matcher(entityName).find()
                                && PAYROLL_AMOUNT_COLUMN.matcher(name).find()));
    }

    /// Returns whether `column` is an integer foreign key whose name ends in `id`. `tax_id REFERENCES taxes` is
    /// not a tax number. If the referenced column is hidden, lineage hides this one too.
    private static boolean isIntegerForeignKey(Table table, Column column) {
        return column.type().family() == TypeFamily.INTEGER
                && IdentifierNormalizer.foldCase(column.name()).endsWith("id")
                && table.foreignKeys().stream().anyMatch(key -> key.columns().contains(column.name()));
    }
}
