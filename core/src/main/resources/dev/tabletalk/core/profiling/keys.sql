-- Unique indexes that hold for every row, then foreign keys, less the copies made for each partition of their target.
SELECT indrelid AS relation, CASE WHEN indisprimary THEN 'primary' ELSE 'unique' END AS kind,
    ARRAY(SELECT (SELECT attname::text FROM pg_attribute WHERE attrelid = indrelid AND attnum = number)
        FROM unnest((indkey::int2[])[:indnkeyatts - 1]) AS number) AS columns,
    NULL::oid AS target, NULL::text[] AS target_columns
FROM pg_index
WHERE indrelid >= 16384 AND indisunique AND indisvalid AND indpred IS NULL AND indexprs IS NULL
UNION
SELECT conrelid, 'foreign',
    ARRAY(SELECT (SELECT attname::text FROM pg_attribute WHERE attrelid = conrelid AND attnum = number)
        FROM unnest(conkey) AS number),
    confrelid,
    ARRAY(SELECT (SELECT attname::text FROM pg_attribute WHERE attrelid = confrelid AND attnum = number)
        FROM unnest(confkey) AS number)
FROM pg_constraint c
WHERE contype = 'f'
    AND (conparentid = 0 OR conrelid <> (SELECT conrelid FROM pg_constraint WHERE oid = c.conparentid))
ORDER BY 1, 2, 3, 4
