-- Each type that a column has, with what lies under its domains, and every composite type inside it at any depth.
WITH RECURSIVE used AS MATERIALIZED (
    SELECT DISTINCT atttypid AS oid FROM pg_attribute WHERE attrelid >= 16384 AND attnum > 0 AND NOT attisdropped
), under_domains (used, oid) AS (
    SELECT oid, oid FROM used
    UNION ALL
    SELECT u.used, t.typbasetype FROM under_domains u JOIN pg_type t ON t.oid = u.oid AND t.typtype = 'd'
), inside (used, oid) AS (
    SELECT oid, oid FROM used WHERE oid >= 16384
    UNION
    SELECT i.used, part
    FROM inside i JOIN pg_type t ON t.oid = i.oid,
        unnest(ARRAY[t.typbasetype, t.typelem] || ARRAY(SELECT atttypid FROM pg_attribute WHERE attrelid = t.typrelid)) AS part
    WHERE part >= 16384
)
SELECT u.used AS oid, base.typname, base.typcategory,
    CASE WHEN base.oid >= 16384 AND base.typcategory <> 'A' THEN quote_ident(base.typname)
        ELSE format_type(base.oid, NULL) END AS name,
    ARRAY(SELECT t.typname::text FROM under_domains d JOIN pg_type t ON t.oid = d.oid
             WHERE d.used = u.used AND t.typtype = 'd') AS domains,
       ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid = base.oid ORDER BY enumsortorder) AS labels,
    ARRAY(SELECT ARRAY[n.nspname, c.relname, a.attname]::text[]
        FROM inside i JOIN pg_type t ON t.oid = i.oid JOIN pg_class c ON c.oid = t.typrelid
            JOIN pg_namespace n ON n.oid = c.relnamespace
            JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
        WHERE i.used = u.used ORDER BY c.oid, a.attnum) AS fields
FROM under_domains u JOIN pg_type base ON base.oid = u.oid AND base.typtype <> 'd'
