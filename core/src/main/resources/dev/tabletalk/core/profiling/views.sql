-- Some views, read from their stored query trees: pg_depend leaves out built-in functions and says nothing of whole rows.
-- Printing a definition waits for locks on what the view reads, so one that a migration or REFRESH holds is left out.
WITH locked AS MATERIALIZED (
    SELECT relation FROM pg_locks WHERE locktype = 'relation' AND mode = 'AccessExclusiveLock'
        AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
), rule AS MATERIALIZED (
    SELECT oid, ev_class, ev_action::text AS tree FROM pg_rewrite WHERE ev_class = ANY (:oids) AND ev_type = '1'
)
SELECT ev_class, tree LIKE '%:varattno 0 %' AS whole_rows,
    CASE WHEN NOT EXISTS (SELECT FROM pg_depend JOIN locked ON relation = refobjid
        WHERE classid = 'pg_rewrite'::regclass AND objid = rule.oid) THEN pg_get_viewdef(ev_class) END AS definition,
    ARRAY(SELECT DISTINCT id[1] FROM regexp_matches(tree, ':(?:funcid|opfuncid|aggfnoid|winfnoid) (\d+)', 'g') AS id
        ORDER BY 1) AS functions
FROM rule
