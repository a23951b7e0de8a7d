package dev.tabletalk.core.profiling;

import static dev.tabletalk.core.profiling.IdentifierNormalizer.buildAlternationRegex;

import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.text.EnglishInflector;
import java.util.regex.Pattern;

/// What the rows of a table describe, judged by its name and columns. The same column name is personal
/// data in one table and a business figure in another: `employees.salaries` and `pnl.salaries`.
enum TableEntityKind {
    /// Health, absence, beliefs and other special categories of personal data.
    PRIVATE_RECORD,
    STAFF,
    /// Customers, users and other individuals.
    PERSON,
    /// Business locations, whose addresses and phone numbers are public.
    PREMISES,
    /// Totals, accounting lines and advertised positions, which describe no individual.
    AGGREGATE,
    OTHER;

    private static final Pattern STAFF_TABLE = Pattern.compile(buildAlternationRegex("""
            employee staff payroll pay_(?:history|slip|stub|check|run) salar compensation worker personnel
            contractor (?<![a-z])(?:hr|emp)(?![a-z])
            """));
    private static final Pattern STAFF_REFERENCE =
            compileLastWordPattern("(?:employee|emp|staff|worker|candidate|applicant)_(?:id|no|number|key|name)");
    private static final Pattern PATIENT_REFERENCE = compileLastWordPattern("patient_(?:id|no|number|key|name)");
    private static final Pattern PATIENT_TABLE =
            compileLastWordPattern("patient (?:medical|health)_(?:record|history)");
    private static final Pattern PERSONAL_EVENT_TABLE =
            compileLastWordPattern("encounter admission visit appointment claim");
    private static final Pattern PERSON_TABLE = compileLastWordPattern("""
            customer client user member person people contact lead student subscriber guest donor profile
            candidate applicant resident tenant driver borrower
            """);
    private static final Pattern PERSON_REFERENCE = compileLastWordPattern("""
            (?:user|person|member|customer|contact|student|entity|owner|rep|agent|manager)_(?:id|no|number|key|name)
            (?:first|last|full|given|family|sur)_name employee person
            """);
    private static final Pattern PREMISES_TABLE = compileLastWordPattern("""
            store shop branch office warehouse outlet restaurant hotel venue facility plant depot station
            dealership showroom campus factory airport (?:distribution|fulfill?ment)_cent(?:er|re)
            """);
    private static final Pattern AGGREGATE_TABLE =
            Pattern.compile("(?:^|_)" + buildAlternationRegex("""
            pnl p_(?:and_)?l profit income_statement financial budget forecast ledger gl journal opex cash_flow
            trial_balance chart_of_account metric kpi stat statistic
            job_(?:posting|listing|ad|opening) vacanc(?:y|ie)
            """) + "s?(?:_|$)");
    private static final Pattern STATEMENT_LINE = compileLastWordPattern("revenue rent cogs ebitda opex gross_profit");

    private static final Pattern PUBLIC_CONTACT_COLUMN = Pattern.compile("(?:" + buildAlternationRegex("""
            store shop branch office warehouse site main full street address addr line location name label
            phone telephone tel fax number no
            """) + "_?)+");

    static TableEntityKind of(Table table) {
        String entityName = EnglishInflector.singularizeName(
                IdentifierNormalizer.toSnakeCase(table.name().name()));
        if (CommonCategoryLabels.containsPrivateTopicTerm(entityName) || hasColumn(table, PATIENT_REFERENCE)) {
            return PRIVATE_RECORD;
        }
        if (hasStaffName(table) || hasColumn(table, STAFF_REFERENCE)) {
            return STAFF;
        }
        if (PERSON_TABLE.matcher(entityName).find()) {
            return PERSON;
        }
        if (PREMISES_TABLE.matcher(entityName).find() && !entityName.startsWith("home_")) {
            return PREMISES;
        }
        boolean hasTotals = AGGREGATE_TABLE.matcher(entityName).find() || hasColumn(table, STATEMENT_LINE);
        return hasTotals && !hasColumn(table, PERSON_REFERENCE) ? AGGREGATE : OTHER;
    }

    /// Returns whether the name of `table` itself, rather than one of its references, indicates staff.
    static boolean hasStaffName(Table table) {
        return STAFF_TABLE
                .matcher(IdentifierNormalizer.toSnakeCase(table.name().toString()))
                .find();
    }

    /// Returns whether each row of `table` is one patient, or one patient's medical record.
    static boolean listsPatients(Table table) {
        return hasName(table, PATIENT_TABLE);
    }

    /// Returns whether `table` is named for people, rather than for something that refers to them.
    static boolean listsPeople(Table table) {
        return listsPatients(table) || hasStaffName(table) || hasName(table, PERSON_TABLE);
    }

    static boolean describesPatients(Table table) {
        return listsPatients(table) || hasColumn(table, PATIENT_REFERENCE);
    }

    /// Returns whether each row of `table` is, or belongs to, one person.
    static boolean describesIndividuals(Table table) {
        return describesPatients(table)
                || listsPeople(table)
                || hasName(table, PERSONAL_EVENT_TABLE)
                || hasColumn(table, STAFF_REFERENCE)
                || hasColumn(table, PERSON_REFERENCE);
    }

    boolean isIndividual() {
        return isConfidential() || this == PERSON;
    }

    /// Returns whether an unrecognized column of such a table is likely to be confidential.
    boolean isConfidential() {
        return this == PRIVATE_RECORD || this == STAFF;
    }

    /// Returns whether the column `snakeName` has the address or phone number of a business location itself,
    /// as `stores.phone` does and `stores.manager_phone` does not.
    boolean isPublicContactColumn(String snakeName) {
        return this == PREMISES && PUBLIC_CONTACT_COLUMN.matcher(snakeName).matches();
    }

    static boolean hasColumn(Table table, Pattern namePattern) {
        return table.columns().stream()
                .anyMatch(column -> namePattern
                        .matcher(IdentifierNormalizer.toSnakeCase(column.name()))
                        .find());
    }

    private static boolean hasName(Table table, Pattern entityPattern) {
        return entityPattern
                .matcher(EnglishInflector.singularizeName(
                        IdentifierNormalizer.toSnakeCase(table.name().name())))
                .find();
    }

    private static Pattern compileLastWordPattern(String terms) {
        return Pattern.compile("(?:^|_)" + buildAlternationRegex(terms) + "$");
    }
}
