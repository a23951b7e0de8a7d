-- Every table and view. An extension's views, such as pg_stat_statements, show the server and not the data: left out.
WITH RECURSIVE descendant (root, oid) AS (
    SELECT inhparent, inhrelid FROM pg_inherits
    UNION
    SELECT d.root, inhrelid FROM descendant d JOIN pg_inherits ON inhparent = d.oid
), below AS (
    SELECT root, sum(c.reltuples::float8) FILTER (WHERE c.reltuples > 0 AND c.relkind <> 'p') AS tuples
    FROM descendant d JOIN pg_class c ON c.oid = d.oid GROUP BY root
)
SELECT c.oid, n.nspname, c.relname, c.relkind, c.relispartition, d.description,
    has_schema_privilege(n.oid, 'USAGE') AND has_any_column_privilege(c.oid, 'SELECT') AS readable,
    nullif(CASE WHEN c.relkind = 'p' THEN 0 ELSE greatest(c.reltuples, 0) END + coalesce(below.tuples, 0), 0)::bigint AS rows,
    ARRAY(SELECT inhparent::text FROM pg_inherits WHERE inhrelid = c.oid ORDER BY inhseqno) AS parents
FROM pg_class c
    JOIN pg_namespace n ON n.oid = c.relnamespace
    LEFT JOIN below ON below.root = c.oid
    LEFT JOIN pg_description d ON d.objoid = c.oid AND d.classoid = 'pg_class'::regclass AND d.objsubid = 0
WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND n.nspname NOT LIKE 'pg\_%' AND n.nspname <> 'information_schema'
    AND NOT (c.relkind = 'v' AND c.oid IN (SELECT objid FROM pg_depend WHERE deptype = 'e' AND classid = 'pg_class'::regclass))
    -- pg_net's schema holds HTTP requests with their credentials, and every login can read and write it.
    AND n.oid NOT IN (SELECT relnamespace FROM pg_class
        WHERE relname IN ('http_request_queue', '_http_response') AND relnamespace = to_regnamespace('net'))
ORDER BY n.nspname, c.relname
