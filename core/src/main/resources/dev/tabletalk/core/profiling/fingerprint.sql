-- Changes whenever a definition, comment or grant does. Changing a catalog row gives it a new xmin. pg_class is read by
-- content, since TRUNCATE and REFRESH rewrite its rows too. User objects have oids from 16384; temporary ones are ignored.
WITH relation AS MATERIALIZED (
    SELECT oid, hashtext(concat(oid, relname, relnamespace, relowner, relacl, relrowsecurity, reloptions)) AS content
    FROM pg_class
    WHERE oid >= 16384 AND relpersistence <> 't' AND relkind IN ('r', 'p', 'v', 'm', 'f', 'c')
)
SELECT concat_ws(' ',
    current_setting('tabletalk.login_path'),
    (SELECT sum(content) FROM relation),
    (SELECT sum(xmin::text::bigint) FROM pg_attribute
        WHERE attrelid >= 16384 AND attnum > 0 AND attrelid IN (SELECT oid FROM relation)),
    (SELECT sum(xmin::text::bigint) FROM pg_index WHERE indisunique AND indrelid IN (SELECT oid FROM relation)),
    (SELECT sum(xmin::text::bigint) FROM pg_constraint WHERE contype = 'f' AND conrelid IN (SELECT oid FROM relation)),
    (SELECT sum(xmin::text::bigint) FROM pg_rewrite WHERE ev_class IN (SELECT oid FROM relation)),
    (SELECT sum(xmin::text::bigint) FROM pg_inherits),
    (SELECT sum(xmin::text::bigint) FROM pg_policy),
    -- The empty tables that row_security.sql omits until their first row is written.
    (SELECT sum(c.oid::bigint) FILTER (WHERE CASE WHEN c.relkind = 'r' AND NOT c.relhassubclass AND c.oid NOT IN (
            SELECT relation FROM pg_locks WHERE locktype = 'relation' AND mode = 'AccessExclusiveLock') THEN pg_relation_size(c.oid) = 0 END)
        FROM pg_class c WHERE c.oid IN (SELECT polrelid FROM pg_policy)),
    (SELECT sum(xmin::text::bigint) FROM pg_description WHERE objoid >= 16384),
    (SELECT sum(xmin::text::bigint) FROM pg_enum),
    (SELECT sum(xmin::text::bigint) FROM pg_type WHERE oid >= 16384 AND typtype IN ('e', 'd', 'r')),
    (SELECT sum(xmin::text::bigint) FROM pg_proc WHERE oid >= 16384),
    (SELECT sum(xmin::text::bigint) FROM pg_namespace WHERE nspname NOT LIKE 'pg\_%'),
    (SELECT hashtext(concat(datdba, datacl)) FROM pg_database WHERE datname = current_database()),
    (SELECT sum(hashtext(concat(oid, rolsuper, rolcreaterole, rolcreatedb, rolreplication, rolbypassrls, pg_has_role(oid, 'USAGE'))))
        FROM pg_roles WHERE pg_has_role(session_user, oid, 'MEMBER')))
