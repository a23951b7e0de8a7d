-- The true size of some tables, in pages. The planner's figure is 0 until a table is analysed, however big it is.
-- Measuring waits for locks, so a table that a migration or REFRESH holds is left out.
SELECT oid, pg_relation_size(oid) / current_setting('block_size')::int AS pages
FROM unnest(:oids) AS oid
WHERE oid NOT IN (SELECT relation FROM pg_locks WHERE locktype = 'relation' AND mode = 'AccessExclusiveLock'
    AND database = (SELECT d.oid FROM pg_database d WHERE datname = current_database()))
