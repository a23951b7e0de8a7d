-- What ANALYZE found in the text columns of some tables. A value is only listed as common if it was seen twice.
SELECT c.oid, s.attname,
    CASE WHEN n_distinct < 0 THEN -n_distinct * greatest(c.reltuples, 1) ELSE n_distinct END AS distinct_values,
    CASE WHEN n_distinct BETWEEN 1 AND 25 THEN most_common_vals::text::text[] END AS common_values
FROM pg_class c
    JOIN pg_namespace n ON n.oid = c.relnamespace
    JOIN pg_attribute a ON a.attrelid = c.oid
    JOIN pg_type t ON t.oid = a.atttypid AND t.typcategory = 'S'
    JOIN pg_stats s ON (s.schemaname, s.tablename, s.attname) = (n.nspname, c.relname, a.attname)
WHERE c.oid = ANY (:oids)
ORDER BY s.inherited
