-- The names that are not tables, each with its schema.
WITH from_extension AS MATERIALIZED (
    SELECT classid, objid FROM pg_depend WHERE deptype = 'e'
), built_in AS MATERIALIZED (
    SELECT DISTINCT proname FROM pg_proc WHERE pronamespace = 'pg_catalog'::regnamespace
), user_schema AS (
    SELECT oid, nspname FROM pg_namespace
    WHERE nspname NOT LIKE 'pg\_%' AND nspname <> 'information_schema' AND has_schema_privilege(oid, 'USAGE')
)
SELECT 'built-in' AS kind, proname AS name, 'pg_catalog'::name AS schema FROM built_in
UNION
SELECT 'function', proname, nspname
FROM pg_proc p JOIN user_schema s ON s.oid = pronamespace
WHERE NOT (proname IN (TABLE built_in) AND ('pg_proc'::regclass::oid, p.oid) IN (TABLE from_extension))
UNION
-- Of the extensions that only compute, unless a user has added an overload. A volatile function, like set_limit, acts.
SELECT 'pure function', proname, nspname
FROM pg_proc p JOIN user_schema s ON s.oid = pronamespace
GROUP BY proname, nspname
HAVING bool_and(provolatile <> 'v' AND p.oid IN (
    SELECT objid FROM pg_depend JOIN pg_extension e ON e.oid = refobjid
    WHERE deptype = 'e' AND classid = 'pg_proc'::regclass
      AND extname IN ('cube', 'earthdistance', 'fuzzystrmatch', 'hstore', 'intarray', 'ltree', 'pg_trgm', 'unaccent')))
UNION
SELECT 'type', typname, nspname
FROM pg_type t JOIN user_schema s ON s.oid = typnamespace
WHERE typtype IN ('b', 'd', 'e', 'r', 'm') AND (typcategory <> 'A' OR typtype = 'd')
UNION
SELECT 'operator', oprname, nspname
FROM pg_operator o JOIN user_schema s ON s.oid = oprnamespace
WHERE ('pg_operator'::regclass::oid, o.oid) IN (TABLE from_extension)
ORDER BY 1, 2, 3
