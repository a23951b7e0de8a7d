-- Each relation with the tables that it reads under row-level security that applies to the login. A view reads its
-- tables as the login only if it is security_invoker. A table with an unconditional policy and no restrictive one is omitted.
-- So is a table that has a policy and no pages, because it has no row to withhold. Measuring a locked table would wait.
WITH RECURSIVE policy AS (
    SELECT polrelid, bool_or(polpermissive) AS permits,
        bool_or(polpermissive AND polqual::text LIKE '{CONST %:constvalue 1 [ 1 %') AND bool_and(polpermissive) AS permits_all
    FROM pg_policy
    WHERE polcmd IN ('r', '*') AND EXISTS (SELECT FROM unnest(polroles) AS role WHERE CASE role WHEN 0 THEN true ELSE pg_has_role(role, 'USAGE') END)
    GROUP BY polrelid
), reader (oid, secured) AS (
    SELECT c.oid, c.oid FROM pg_class c LEFT JOIN policy ON polrelid = c.oid
    WHERE CASE WHEN c.relrowsecurity THEN row_security_active(c.oid) END AND permits_all IS NOT TRUE
        AND (CASE WHEN permits THEN CASE WHEN c.relkind = 'r' AND NOT c.relhassubclass AND c.oid NOT IN (
            SELECT relation FROM pg_locks WHERE locktype = 'relation' AND mode = 'AccessExclusiveLock') THEN pg_relation_size(c.oid) = 0 END END) IS NOT TRUE
    UNION
    SELECT v.oid, reader.secured
    FROM reader
        JOIN pg_depend d ON d.refclassid = 'pg_class'::regclass AND d.refobjid = reader.oid AND d.classid = 'pg_rewrite'::regclass
        JOIN pg_rewrite r ON r.oid = d.objid AND r.ev_type = '1'
        JOIN pg_class v ON v.oid = r.ev_class AND v.relkind = 'v'
    WHERE reader.oid <> reader.secured
        OR EXISTS (SELECT FROM unnest(v.reloptions) AS option WHERE option ~* '^security_invoker=(t|on|y|1)')
)
SELECT reader.oid, n.nspname, c.relname, current_user::text AS role, coalesce(permits, false) AS has_policy
FROM reader
    JOIN pg_class c ON c.oid = reader.secured
    JOIN pg_namespace n ON n.oid = c.relnamespace
    LEFT JOIN policy ON polrelid = c.oid
ORDER BY n.nspname, c.relname
