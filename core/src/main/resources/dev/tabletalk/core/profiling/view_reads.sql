-- The relations and columns that each view names. pg_depend leaves out system catalogs, so the query tree is read too.
WITH rule AS (
    SELECT oid, ev_class, ev_action FROM pg_rewrite WHERE ev_class >= 16384 AND ev_type = '1'
), named (view, relation, number) AS (
    SELECT ev_class, refobjid, refobjsubid
    FROM rule JOIN pg_depend ON classid = 'pg_rewrite'::regclass AND objid = rule.oid AND refclassid = 'pg_class'::regclass
    UNION
    SELECT ev_class, id[1]::oid, 0 FROM rule, regexp_matches(ev_action::text, ':relid (\d+)', 'g') AS id
)
SELECT view, nspname, relname, attname
FROM named
    JOIN pg_class c ON c.oid = relation AND c.relkind IN ('r', 'p', 'v', 'm', 'f')
    JOIN pg_namespace n ON n.oid = c.relnamespace
    LEFT JOIN pg_attribute ON attrelid = relation AND attnum = number AND number > 0
WHERE relation <> view
