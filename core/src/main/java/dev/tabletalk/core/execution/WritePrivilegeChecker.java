package dev.tabletalk.core.execution;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;

/// Checks whether a login has any write privilege. A read-only transaction is not enough, because one `COMMIT` ends
/// it.
final class WritePrivilegeChecker {
    /// Selects the highest-ranked write privilege of any role that the login is a member of, because `SET ROLE`
    /// also reaches roles that it does not inherit. Temporary tables and large objects are excluded: every role
    /// can create them by default, and they modify no existing data.
    ///
    /// A privilege on a table is ignored without `USAGE` on its schema, as with pg_cron's tables. One
    /// on a sequence is not, because `setval` accepts an OID. pg_net grants its queue to `PUBLIC`,
    /// which a managed server's customer cannot revoke, so that is accepted and `relations.sql` keeps
    /// its schema out of the profile.
    private static final String FIRST_WRITE_PRIVILEGE_SQL = """
            WITH reachable AS MATERIALIZED (
                SELECT * FROM pg_roles WHERE pg_has_role(session_user, oid, 'MEMBER')
            ), user_schema AS (
                SELECT * FROM pg_namespace WHERE nspname NOT LIKE 'pg\\_%' AND nspname <> 'information_schema'
            ), relation AS MATERIALIZED (
                SELECT c.oid, c.relkind, c.relowner, c.relnamespace, s.nspname,
                    s.nspname = 'net' AND c.relname IN ('http_request_queue', 'http_request_queue_id_seq', '_http_response')
                        AS from_pg_net,
                    CASE WHEN c.relkind = 'S' THEN has_sequence_privilege('public', c.oid, 'UPDATE, USAGE')
                        WHEN c.relkind IN ('r', 'p', 'v', 'f') THEN has_any_column_privilege('public', c.oid, 'INSERT, UPDATE')
                            OR has_table_privilege('public', c.oid, 'DELETE, TRUNCATE, TRIGGER')
                        ELSE false END AS public_can_write
                FROM pg_class c JOIN user_schema s ON s.oid = c.relnamespace
            ), usable_schema AS MATERIALIZED (
                SELECT s.oid FROM user_schema s
                WHERE EXISTS (SELECT FROM reachable r WHERE has_schema_privilege(r.oid, s.oid, 'USAGE'))
            ), ungrantable_schema AS MATERIALIZED (
                SELECT DISTINCT relnamespace AS oid, nspname, from_pg_net FROM relation
                WHERE public_can_write
                    AND (from_pg_net OR relkind <> 'S' AND NOT has_schema_privilege('public', relnamespace, 'USAGE'))
            ), rights (rank, description, revocation) AS (
                SELECT 1, CASE WHEN rolsuper THEN 'is a superuser' WHEN rolcreaterole THEN 'can create roles'
                        WHEN rolcreatedb THEN 'can create databases' ELSE 'can replicate the server' END, ''
                FROM reachable WHERE rolsuper OR rolcreaterole OR rolcreatedb OR rolreplication
                UNION ALL
                SELECT CASE WHEN EXISTS (SELECT FROM reachable WHERE rolsuper) THEN 2 ELSE 1 END,
                    'belongs to ' || rolname, ''
                FROM reachable WHERE rolname ~ '^pg_(write_all_data|write_server_files|execute_server_program)$'
                UNION ALL
                SELECT 3, 'can change ' || c.oid::regclass, ''
                FROM relation c
                WHERE EXISTS (SELECT FROM reachable r WHERE r.oid = c.relowner OR CASE
                    WHEN c.from_pg_net AND c.public_can_write THEN false
                    WHEN c.relkind = 'S' THEN has_sequence_privilege(r.oid, c.oid, 'UPDATE, USAGE')
                    WHEN c.relnamespace NOT IN (TABLE usable_schema) THEN false
                    WHEN c.relkind IN ('r', 'p', 'v', 'f') THEN has_any_column_privilege(r.oid, c.oid, 'INSERT, UPDATE')
                        OR has_table_privilege(r.oid, c.oid, 'DELETE, TRUNCATE, TRIGGER') END)
                UNION ALL
                SELECT 3, 'can change ' || oid::regclass, format(CASE WHEN relkind = 'S'
                    THEN ' REVOKE USAGE, UPDATE ON ALL SEQUENCES IN SCHEMA %I FROM PUBLIC;'
                    ELSE ' REVOKE INSERT, UPDATE, DELETE, TRUNCATE, TRIGGER ON ALL TABLES IN SCHEMA %I FROM PUBLIC;' END, nspname)
                FROM relation
                WHERE public_can_write AND NOT from_pg_net
                    AND (relkind = 'S' OR has_schema_privilege('public', relnamespace, 'USAGE'))
                UNION ALL
                SELECT 4, 'can create objects in the schema ' || quote_ident(s.nspname),
                    CASE WHEN has_schema_privilege('public', s.oid, 'CREATE')
                        THEN format(' REVOKE CREATE ON SCHEMA %I FROM PUBLIC;', s.nspname) ELSE '' END
                FROM user_schema s JOIN reachable r ON r.oid = s.nspowner OR has_schema_privilege(r.oid, s.oid, 'CREATE')
                UNION ALL
                SELECT 5, 'can create schemas', ''
                FROM pg_database d JOIN reachable r ON r.oid = d.datdba OR has_database_privilege(r.oid, d.oid, 'CREATE')
                WHERE d.datname = current_database()
                UNION ALL
                SELECT 6, 'owns the function ' || p.proname, '' FROM pg_proc p JOIN reachable r ON r.oid = p.proowner
            )
            SELECT description, (SELECT coalesce(string_agg(DISTINCT revocation, ''), '') FROM rights),
                quote_ident(current_database()),
                (SELECT string_agg(quote_ident(nspname), ', ' ORDER BY nspname) FROM user_schema
                    WHERE oid NOT IN (SELECT oid FROM ungrantable_schema)),
                (SELECT string_agg(DISTINCT quote_ident(nspname), ', ') FROM ungrantable_schema WHERE NOT from_pg_net)
            FROM rights ORDER BY rank, description LIMIT 1
            """;

    private WritePrivilegeChecker() {}

    /// Returns the reason to reject `login`, with the SQL that creates a read-only login. Returns empty
    /// if `login` is read-only.
    static Optional<String> findRejectionMessage(ReadOnlyTransaction transaction, DatabaseLogin login)
            throws SQLException {
        return transaction
                .queryRows(FIRST_WRITE_PRIVILEGE_SQL, privilegeRow -> formatRejectionMessage(login, privilegeRow))
                .stream()
                .findFirst();
    }

    private static String formatRejectionMessage(DatabaseLogin login, ResultSet privilegeRow) throws SQLException {
        String ungrantableSchemas = privilegeRow.getString(5);
        String schemaNote = ungrantableSchemas == null
                ? ""
                : "The login must not have USAGE on %s, where PUBLIC has write privileges. "
                        .formatted(ungrantableSchemas);
        return """
                The login "%1$s" %2$s, and Tabletalk only connects with a login that cannot write. \
                %6$sMake one, and use it instead: CREATE ROLE tabletalk_reader LOGIN PASSWORD 'choose-a-password'; \
                GRANT CONNECT ON DATABASE %4$s TO tabletalk_reader; GRANT USAGE ON SCHEMA %5$s TO tabletalk_reader; \
                GRANT SELECT ON ALL TABLES IN SCHEMA %5$s TO tabletalk_reader;%3$s""".formatted(
                        login.user(),
                        privilegeRow.getString(1),
                        privilegeRow.getString(2),
                        privilegeRow.getString(3),
                        Objects.requireNonNullElse(privilegeRow.getString(4), "public"),
                        schemaNote);
    }
}
