-- The functions that may read more than their arguments: those of users, and the few compiled ones that run a query
-- given as text or read the server's files. Only source in SQL or PL/pgSQL can be searched.
SELECT p.oid, proname,
    CASE WHEN prokind = 'a' THEN concat_ws(' ', aggtransfn, aggfinalfn)
        WHEN lanname IN ('sql', 'plpgsql') THEN coalesce(nullif(prosrc, ''), pg_get_functiondef(p.oid)) END AS source
FROM pg_proc p JOIN pg_language l ON l.oid = prolang LEFT JOIN pg_aggregate ON aggfnoid = p.oid
WHERE proname ~ '^((query|table|cursor|schema|database)_to_xml|ts_stat$|ts_rewrite$|pg_read_|pg_stat_get_|lo_get$|dblink|crosstab|connectby$)'
    OR p.oid >= 16384 AND (prokind = 'a' OR lanname IN ('sql', 'plpgsql') OR provolatile <> 'i')
        AND p.oid NOT IN (SELECT objid FROM pg_depend WHERE deptype = 'e' AND classid = 'pg_proc'::regclass)
