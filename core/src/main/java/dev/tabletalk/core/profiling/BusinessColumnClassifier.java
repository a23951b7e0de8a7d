package dev.tabletalk.core.profiling;

import static dev.tabletalk.core.profiling.IdentifierNormalizer.buildAlternationRegex;

import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.Table.TableKind;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.text.EnglishInflector;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// Recognizes ordinary business columns among those whose names [SensitivityClassifier] finds sensitive.
/// For some the table decides, and for others the sampled values must confirm it.
final class BusinessColumnClassifier {
    private static final Pattern ACCOUNT_NUMBER =
            compileAlternationPattern("(?:customer|client|parent|billing)?_(?:account|acct|acc)_(?:number|num|no)");
    private static final Pattern BANKING_TERM = Pattern.compile(
            buildAlternationRegex(
                    "bank routing sort_code iban swift (?:^|_)(?:bic|aba|card)s?(?:_|$) payee beneficiar payout payment_method"));
    private static final Pattern CUSTOMER_TABLE = Pattern.compile("(?:^|_)(?:customer|client)$");
    private static final Pattern LEDGER_TABLE =
            compileWholeWordPattern("general_ledger gl journal trial_balance chart_of_account pnl budget");

    /// Matches columns that indicate a bank account if the table is not a ledger.
    private static final Pattern BALANCE = compileWholeWordPattern("balance overdraft holder interest_rate");

    private static final Pattern COST_LINE = compileAlternationPattern("""
            (?:total_)?(?:salaries|wages)(?:_and_[a-z]+)?
            (?:salary|salaries|wages?|compensation|(?:tele)?phone)_(?:expense|cost|budget)s?
            """);

    /// Matches the keys and labels that a table of totals can have without identifying a person.
    private static final Pattern REPORTING_DIMENSION = compileAlternationPattern("""
            id (?:(?:fiscal_)?(?:year|quarter|month|week|period)|date|department|dept|division|cost_cent(?:er|re)|company|subsidiary|business_unit|region|country|store|branch|currency|scenario|version|category|status)(?:_(?:id|key|code|name))?
            """);

    private static final Pattern KEY_NAME = Pattern.compile("(?:id|(?:^|_)(?:key|no|number|code))$");
    private static final Pattern TRANSACTION_TABLE = Pattern.compile(
            "(?:^|_)" + buildAlternationRegex("order invoice refund sale checkout receipt booking") + "$");
    private static final Pattern TRANSACTION_AMOUNT =
            compileAlternationPattern("(?:total_)?pay(?:_amount|_cents)? compensation(?:_amount)?");

    /// Matches columns that name somebody who may earn the pay of a transaction.
    private static final Pattern EARNER = compileWholeWordPattern("""
            rep agent sales_(?:person|man) seller driver courier rider technician contractor freelancer assignee
            instructor tutor teacher performer provider hour
            """);

    private static final Pattern POSTING_TABLE =
            Pattern.compile("(?:^|_)" + buildAlternationRegex("job_(?:posting|listing|ad|opening) vacancy") + "$");
    private static final Pattern ADVERTISED_PAY = compileAlternationPattern(
            "(?:(?:min|max)(?:imum)?_)?(?:salary|wage|pay|compensation)(?:_(?:min|max|from|to|low|high|range))?");

    /// Also the names of a sales channel or a means of payment, whose column then holds amounts.
    private static final Pattern CHANNEL_OR_TENDER =
            compileAlternationPattern("(?:credit|debit)_card mobile (?:tele)?phone fax");

    /// Also everyday words: a crypto token, a frying pan, a secret menu.
    private static final Pattern EVERYDAY_WORD =
            compileAlternationPattern("token pan salt cookies? secret_(?:menu|sale|shopper)");

    /// Also the name of an Indian postal code.
    private static final Pattern POSTAL_PIN = compileAlternationPattern("pin_code");

    private static final Pattern LOCALITY = compileAlternationPattern("(?:[a-z]+_)?(?:city|district)");
    private static final Pattern PRICE = compileWholeWordPattern("price amount total symbol");
    private static final Pattern ADDRESS = compileAlternationPattern("(?:[a-z]+_)?address");

    /// The account number columns that identify a customer or another account outside banking.
    private final Set<String> accountKeyNames;

    private final DatabaseCatalog catalog;

    BusinessColumnClassifier(DatabaseCatalog catalog) {
        this.catalog = catalog;
        accountKeyNames = catalog.getRelations().stream()
                .map(CatalogRelation::table)
                .flatMap(table -> table.uniqueKeys().stream()
                        .flatMap(List::stream)
                        .filter(name -> ACCOUNT_NUMBER
                                        .matcher(IdentifierNormalizer.toSnakeCase(name))
                                        .matches()
                                && isAccountKey(table, name)))
                .collect(Collectors.toSet());
    }

    static boolean isAddressName(String columnName) {
        return ADDRESS.matcher(IdentifierNormalizer.toSnakeCase(columnName)).matches();
    }

    static boolean isAccountNumberName(String snakeName) {
        return ACCOUNT_NUMBER.matcher(snakeName).matches();
    }

    /// Returns whether `table` shows that `column` is ordinary, whatever its values are.
    boolean isBusinessColumn(Table table, Column column) {
        String name = IdentifierNormalizer.toSnakeCase(column.name());
        String entityName = toEntityName(table);
        TableEntityKind subject = catalog.getTableSubject(table);
        if (ACCOUNT_NUMBER.matcher(name).matches()) {
            return isAccountKey(table, column.name())
                    || (mayHaveBusinessAccounts(table)
                            && (isLedger(table)
                                    || (accountKeyNames.contains(column.name()) && refersToAccount(table, column))));
        }
        boolean isAmount = column.type().family().isNumber();
        return subject.isPublicContactColumn(name)
                || (POSTING_TABLE.matcher(entityName).find()
                        && !subject.isConfidential()
                        && ADVERTISED_PAY.matcher(name).matches())
                || (isAmount
                        && subject == TableEntityKind.AGGREGATE
                        && COST_LINE.matcher(name).matches()
                        && hasOnlyReportingDimensions(table))
                || (isAmount
                        && !subject.isConfidential()
                        && TRANSACTION_TABLE.matcher(entityName).find()
                        && TRANSACTION_AMOUNT.matcher(name).matches()
                        && !TableEntityKind.hasColumn(table, EARNER));
    }

    /// Returns a regular expression if `column` is ordinary provided that all its sampled values match it.
    static Optional<String> findHarmlessValuePattern(Table table, Column column) {
        String name = IdentifierNormalizer.toSnakeCase(column.name());
        TypeFamily family = column.type().family();
        if (family == TypeFamily.JSON && isAddressName(name)) {
            // The keys of an object can be masked one by one.
            return Optional.of("^[{]|^null$");
        }
        if (family.isNumber() && CHANNEL_OR_TENDER.matcher(name).matches()) {
            return Optional.of("^-?[0-9]{1,6}(?:[.][0-9]+)?$").filter(_ -> isNonPersonalTable(table));
        }
        if (family == TypeFamily.TEXT && EVERYDAY_WORD.matcher(name).matches()) {
            return Optional.of("^[A-Za-z]{1,5}$")
                    .filter(_ -> isNonPersonalTable(table)
                            && (!name.equals("token") || TableEntityKind.hasColumn(table, PRICE)));
        }
        if (POSTAL_PIN.matcher(name).matches() && hasPostalContext(table)) {
            return Optional.of("^[1-8][0-9]{5}$");
        }
        return Optional.empty();
    }

    private static boolean isNonPersonalTable(Table table) {
        return !TableEntityKind.of(table).isIndividual();
    }

    private static boolean hasPostalContext(Table table) {
        return isNonPersonalTable(table) && !hasBankingTerm(table) && TableEntityKind.hasColumn(table, LOCALITY);
    }

    private static boolean hasOnlyReportingDimensions(Table table) {
        return table.columns().stream().allMatch(column -> {
            String name = IdentifierNormalizer.toSnakeCase(column.name());
            TypeFamily family = column.type().family();
            return REPORTING_DIMENSION.matcher(name).matches()
                    || family.isDateOrTimestamp()
                    || family == TypeFamily.BOOLEAN
                    || (family.isNumber() && !KEY_NAME.matcher(name).find());
        });
    }

    /// A key is not enough outside a table of customers or a ledger: a bank account number is unique too.
    private static boolean isAccountKey(Table table, String columnName) {
        List<String> key = List.of(columnName);
        return (table.primaryKey().equals(key) || table.uniqueKeys().contains(key))
                && (CUSTOMER_TABLE.matcher(toEntityName(table)).find() || isLedger(table))
                && mayHaveBusinessAccounts(table);
    }

    /// Lineage hides a foreign key whose target is hidden. The account of a refund is where the money
    /// goes.
    private static boolean refersToAccount(Table table, Column column) {
        String entityName = toEntityName(table);
        return table.foreignKeys().stream().anyMatch(key -> key.columns().contains(column.name()))
                || table.kind() == TableKind.VIEW
                || (TRANSACTION_TABLE.matcher(entityName).find() && !entityName.endsWith("refund"));
    }

    private static boolean isLedger(Table table) {
        return TableEntityKind.of(table) == TableEntityKind.AGGREGATE
                && LEDGER_TABLE.matcher(toEntityName(table)).find();
    }

    private static boolean mayHaveBusinessAccounts(Table table) {
        return !TableEntityKind.of(table).isConfidential()
                && !hasBankingTerm(table)
                && (isLedger(table) || !TableEntityKind.hasColumn(table, BALANCE))
                && table.columns().stream()
                        .noneMatch(column -> BANKING_TERM
                                        .matcher(IdentifierNormalizer.toSnakeCase(column.name()))
                                        .find()
                                && !CHANNEL_OR_TENDER
                                        .matcher(IdentifierNormalizer.toSnakeCase(column.name()))
                                        .matches()
                                && !column.name().startsWith("payment_method"));
    }

    private static boolean hasBankingTerm(Table table) {
        return BANKING_TERM.matcher(toEntityName(table)).find();
    }

    private static String toEntityName(Table table) {
        return EnglishInflector.singularizeName(
                IdentifierNormalizer.toSnakeCase(table.name().name()));
    }

    private static Pattern compileWholeWordPattern(String terms) {
        return Pattern.compile("(?:^|_)" + buildAlternationRegex(terms) + "s?(?:_|$)");
    }

    private static Pattern compileAlternationPattern(String terms) {
        return Pattern.compile(buildAlternationRegex(terms));
    }
}
