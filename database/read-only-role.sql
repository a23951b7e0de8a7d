-- Creates tabletalk_reader, a login with read-only access to this database. Run it as the owner of the
-- tables, with the privilege to create roles, then set the login's password:
--
--     psql -d shop -v ON_ERROR_STOP=1 -f database/read-only-role.sql -c '\password tabletalk_reader'
--
-- For another role name, put -c "SET tabletalk.reader = 'sales_reader'" before -f. The script is idempotent. Run it
-- again to grant access to new schemas, and to tables that other owners have created.
DO $$
DECLARE
    reader text := coalesce(nullif(current_setting('tabletalk.reader', true), ''), 'tabletalk_reader');
    schema_name text;
    public_can_write boolean;
BEGIN
    IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = reader) THEN
        EXECUTE format('CREATE ROLE %I LOGIN', reader);
    END IF;
    EXECUTE format('GRANT CONNECT ON DATABASE %I TO %I', current_database(), reader);
    -- Defence in depth only: a session can disable this setting, but cannot grant itself write privileges.
    EXECUTE format('ALTER ROLE %I IN DATABASE %I SET default_transaction_read_only = on', reader, current_database());

    FOR schema_name, public_can_write IN
        SELECT nspname, EXISTS (
            SELECT FROM pg_class c
            WHERE relnamespace = n.oid AND relkind IN ('r', 'p', 'v', 'f')
                AND (has_any_column_privilege('public', c.oid, 'INSERT, UPDATE')
                    OR has_table_privilege('public', c.oid, 'DELETE, TRUNCATE, TRIGGER')))
        FROM pg_namespace n
        WHERE nspname !~ '^pg_' AND nspname <> 'information_schema' AND has_schema_privilege(oid, 'USAGE')
            -- Tabletalk does not read pg_net's schema.
            AND NOT (nspname = 'net' AND EXISTS (
                SELECT FROM pg_class WHERE relnamespace = n.oid AND relname IN ('http_request_queue', '_http_response')))
    LOOP
        -- USAGE on the schema would let the login use PUBLIC's write privileges, such as those that pg_cron grants.
        IF public_can_write THEN
            IF has_schema_privilege(reader, schema_name, 'USAGE') THEN
                RAISE WARNING '% can write to tables in schema %, so Tabletalk will refuse it', reader, schema_name
                    USING HINT = 'Revoke its USAGE on the schema, or the write privileges of PUBLIC on the tables.';
            ELSE
                RAISE NOTICE 'Skipped schema %, in which PUBLIC has write privileges', schema_name;
                CONTINUE;
            END IF;
        END IF;
        EXECUTE format('GRANT USAGE ON SCHEMA %I TO %I', schema_name, reader);
        EXECUTE format('GRANT SELECT ON ALL TABLES IN SCHEMA %I TO %I', schema_name, reader);
        EXECUTE format('ALTER DEFAULT PRIVILEGES IN SCHEMA %I GRANT SELECT ON TABLES TO %I', schema_name, reader);

        -- Before PostgreSQL 15, every role may create tables in "public". Other logins may rely on that privilege,
        -- so the script warns instead of revoking it.
        IF has_schema_privilege(reader, schema_name, 'CREATE') THEN
            RAISE WARNING '% can create tables in schema %, so Tabletalk will refuse it', reader, schema_name
                USING HINT = format('REVOKE CREATE ON SCHEMA %I FROM PUBLIC, %I;', schema_name, reader);
        END IF;
    END LOOP;
END
$$;
