-- A generated column's sources are read from its stored expression, because pg_depend records them differently by version.
SELECT a.attrelid, a.attname, a.atttypid, NOT a.attnotnull AS nullable, d.description,
    has_column_privilege(a.attrelid, a.attnum, 'SELECT') AS granted,
    CASE WHEN a.attgenerated <> '' THEN ARRAY(
        SELECT DISTINCT source.attname::text
        FROM pg_attrdef, regexp_matches(adbin::text, ':varattno (\d+)', 'g') AS number, pg_attribute source
        WHERE adrelid = a.attrelid AND adnum = a.attnum AND source.attrelid = a.attrelid AND source.attnum = number[1]::int
    ) END AS generated_from
FROM pg_attribute a
    JOIN pg_class c ON c.oid = a.attrelid AND c.relkind IN ('r', 'p', 'v', 'm', 'f')
    LEFT JOIN pg_description d ON d.objoid = a.attrelid AND d.classoid = 'pg_class'::regclass AND d.objsubid = a.attnum
WHERE a.attrelid >= 16384 AND a.attnum > 0 AND NOT a.attisdropped
ORDER BY a.attrelid, a.attnum
