-- One query per line. Each must return the same result from timestamps that are stored in another zone
-- as it does from timestamps that are stored in the asker's zone.
SELECT count(*) FROM visits WHERE created_at >= now() - interval '3 hours'
SELECT count(*) FROM visits WHERE created_at >= localtimestamp - interval '3 hours'
SELECT count(*) FROM visits WHERE current_date - 1 <= created_at AND created_at < 'today'
SELECT min(id), max(id) FROM visits WHERE created_at BETWEEN '2027-01-01' AND '2027-01-01 05:00'
SELECT id FROM visits WHERE created_at IN ('2027-01-01 03:30', timestamp '2027-01-01 04:30') ORDER BY 1
SELECT id FROM visits WHERE created_at = ANY (ARRAY[timestamp '2027-01-01 04:30'])
SELECT id FROM visits WHERE now() - interval '5 hours' BETWEEN created_at AND ended_at
SELECT created_at::date, min(id) FROM visits GROUP BY created_at::date ORDER BY created_at::date
SELECT date_trunc('day', created_at) AS day, min(id) FROM visits GROUP BY 1 ORDER BY day
SELECT date(v.created_at), extract(hour FROM v.created_at), to_char(created_at, 'HH24') FROM visits v ORDER BY id
SELECT created_at, created_at::date AS day, count(*) FROM visits GROUP BY created_at ORDER BY created_at DESC LIMIT 3
SELECT created_at, grouping(created_at), count(*) FROM visits GROUP BY ROLLUP ((created_at, id)) ORDER BY 1
SELECT public.visits.created_at::time FROM public.visits GROUP BY id ORDER BY id
SELECT * FROM visits ORDER BY created_at DESC LIMIT 5
SELECT * FROM (TABLE visits) v ORDER BY id
SELECT DISTINCT created_at FROM visits ORDER BY created_at
SELECT DISTINCT ON (created_at::date) created_at::date, created_at FROM visits ORDER BY created_at::date, 2
SELECT min(created_at), max(created_at)::date, max(created_at) - min(created_at), count(created_at) FROM visits
SELECT now() - max(created_at), age(max(created_at)) FROM visits
SELECT created_at + interval '1 hour', (created_at - interval '1 hour')::date, ended_at - created_at FROM visits ORDER BY id
SELECT coalesce(ended_at, created_at), coalesce(ended_at, localtimestamp), coalesce(ended_at, now()) FROM visits ORDER BY id
SELECT CASE WHEN ended_at IS NULL THEN billed_on ELSE created_at END FROM visits ORDER BY id
SELECT lag(created_at, 1) OVER w, lead(created_at, 1, billed_on) OVER w FROM visits WINDOW w AS (ORDER BY created_at) ORDER BY id
SELECT percentile_disc(0.5) WITHIN GROUP (ORDER BY created_at), array_agg(DISTINCT created_at ORDER BY created_at) FROM visits
SELECT id FROM visits WHERE created_at = (SELECT max(created_at) FROM visits)
SELECT (SELECT max(created_at) FROM visits), (SELECT max(created_at)::date FROM visits)
SELECT count(*) FROM visits WHERE created_at IN (SELECT ended_at FROM visits)
SELECT count(*) FROM visits WHERE created_at > ALL (SELECT created_at FROM visits WHERE id = 5)
SELECT id FROM visits WHERE (id, created_at) IN (SELECT 0, max(created_at) FROM visits)
SELECT a.id, b.id FROM visits a JOIN visits b ON a.created_at = b.ended_at ORDER BY 1
SELECT created_at FROM visits a FULL JOIN visits b USING (created_at) ORDER BY 1
SELECT j.created_at FROM (visits CROSS JOIN (SELECT 1 AS n) s) j ORDER BY 1
WITH v (at) AS (SELECT created_at FROM visits) SELECT at, at::date FROM v WHERE at > current_date - 1 ORDER BY 1
SELECT created_at FROM visits UNION SELECT billed_on FROM visits UNION (SELECT ended_at FROM visits ORDER BY 1 LIMIT 2) ORDER BY created_at
SELECT at::date, count(*) FROM (SELECT created_at AS at FROM visits UNION ALL SELECT ended_at FROM visits) u GROUP BY 1 ORDER BY 1
WITH RECURSIVE d (at) AS (SELECT min(created_at) FROM visits UNION ALL SELECT at + interval '1 day' FROM d WHERE at < current_date) TABLE d
SELECT d, count(id) FROM generate_series(current_date - 2, current_date, '1 day') d LEFT JOIN visits ON created_at >= d AND created_at < d + interval '1 day' GROUP BY d ORDER BY d
SELECT generate_series(min(created_at), max(created_at), '1 day') FROM visits
SELECT x.at FROM visits, LATERAL (VALUES (created_at), (ended_at)) x (at) ORDER BY 1
SELECT count(*) FROM visits WHERE tsrange(created_at, ended_at) @> localtimestamp - interval '5 hours'
SELECT billed_on, billed_on::date, count(*) FROM visits WHERE billed_on >= '2027-01-01' GROUP BY 1 ORDER BY 1
SELECT count(*) FROM visits WHERE created_at >= billed_on + interval '6 hours'
SELECT count(*) FROM visits WHERE created_at = logged_at
SELECT * FROM visit_times WHERE created_at >= current_date ORDER BY id
