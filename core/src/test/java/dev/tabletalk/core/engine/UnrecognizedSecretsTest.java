package dev.tabletalk.core.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.testkit.TestDatabaseFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Tests that a column is hidden if masking its recognized keys would expose the secrets beside them.
class UnrecognizedSecretsTest {
    private static final SensitiveDataFixture FIXTURE =
            SensitiveDataFixture.of(TestDatabaseFactory.createDatabase("""
            CREATE TABLE social_logins AS SELECT 1 AS id, '{"access_token": "a", "refresh": "zork"}'::jsonb AS extra_data;
            CREATE TABLE mfa_devices AS SELECT 1 AS id, '{"secret": "a", "backup": ["zork"]}'::jsonb AS data;
            CREATE TABLE jobs AS SELECT 1 AS id, '["reset", "zork", {"token": "a"}]'::jsonb AS args;
            CREATE TABLE customers AS SELECT 1 AS id, '{"ssn": "219-09-9999", "licence": "zork"}'::jsonb AS metadata;
            CREATE TABLE employees AS SELECT 1 AS id, '{"email": "a@example.com", "religion": "zork"}'::jsonb AS metadata;
            CREATE TABLE submissions AS SELECT 1 AS id, '{"email": "a@example.com", "q2": "zork"}'::jsonb AS answers;
            CREATE TABLE env_vars (name text, value text);
            INSERT INTO env_vars VALUES ('API_SECRET', 'a'), ('SENDGRID', 'zork');
            CREATE TABLE props (name text, value text);
            INSERT INTO props VALUES ('require_password', 'true'), ('SENDGRID', 'zork');
            CREATE TABLE orders AS SELECT 1 AS id, '482913'::text AS pin;
            CREATE TABLE members (id int, account_number text UNIQUE);
            CREATE TABLE ledger_entries AS SELECT 1 AS id, '44001234561'::text AS account_number;
            CREATE TABLE parcels AS SELECT 1 AS id, '+1 415 555 0100'::text AS tracking_contact;
            CREATE TABLE accounts (account_number text PRIMARY KEY, account_type text);
            INSERT INTO accounts VALUES ('44001234561', 'checking');
            """));

    @AfterAll
    static void closeFixture() {
        FIXTURE.close();
    }

    @ParameterizedTest
    @CsvSource({
        "social_logins, extra_data",
        "mfa_devices, data",
        "jobs, args",
        "customers, metadata",
        "employees, metadata",
        "submissions, answers",
        "env_vars, value",
        "props, value",
        "orders, pin",
        "members, account_number",
        "ledger_entries, account_number",
        "parcels, tracking_contact",
        "accounts, account_number"
    })
    void hidesWholeColumn(String table, String column) {
        assertThat(FIXTURE.captureRefusalProblem("SELECT %s FROM %s".formatted(column, table))
                        .code())
                .isEqualTo(ProblemCode.HIDDEN_COLUMN);
    }
}
