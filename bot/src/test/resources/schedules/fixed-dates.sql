-- Each line is a query, followed by "--" and the fixed dates that DateLiteralFinder is expected to find in it.
SELECT count(*) FROM orders --
SELECT count(*) FROM orders WHERE placed_on >= date_trunc('week', CURRENT_DATE) - INTERVAL '7 days' --
SELECT count(*) FROM orders WHERE placed_at > now() - '1 month'::interval AND placed_on < 'today' --
SELECT count(*) FROM orders WHERE placed_on = 'yesterday'::date --
SELECT count(*) FROM orders WHERE placed_on = CURRENT_DATE - 1 --
SELECT count(*) FROM orders WHERE placed_on = (SELECT max(placed_on) FROM orders) --
SELECT count(*) FROM orders WHERE fiscal_year = extract(year FROM CURRENT_DATE) - 1 --
SELECT count(*) FROM orders WHERE placed_on >= make_date(extract(year FROM CURRENT_DATE)::int, 4, 1) --
SELECT count(*) FROM orders WHERE extract(isodow FROM placed_on) = 1 AND extract(hour FROM placed_at) = 9 --
SELECT CASE WHEN extract(month FROM CURRENT_DATE) >= 4 THEN 1 ELSE 0 END FROM orders --
SELECT amount / 2000 FROM orders WHERE amount > 2000 AND id <> 2026 AND id IN (1999, 2001) LIMIT 2000 --
SELECT count(*) FROM orders WHERE coalesce(placed_on, '9999-12-31') > CURRENT_DATE --
SELECT date_bin('7 days', placed_at, TIMESTAMPTZ '2001-01-01') FROM orders --
SELECT to_char(placed_at AT TIME ZONE 'UTC', 'YYYY-MM') FROM orders WHERE note = 'May' --
SELECT count(*) FROM orders WHERE placed_on >= '2026-12-01' AND placed_on < '2027-01-01' -- 2026-12-01, 2027-01-01
SELECT count(*) FROM orders WHERE placed_on BETWEEN DATE '2026-12-01' AND CURRENT_DATE -- 2026-12-01
SELECT count(*) FROM orders WHERE placed_at > '2026-12-01T09:00:00Z' -- 2026-12-01T09:00:00Z
SELECT count(*) FROM orders WHERE placed_on > '1 Dec 26' -- 1 Dec 26
SELECT count(*) FROM orders WHERE placed_on > to_date('01/12/2026', 'DD/MM/YYYY') -- 01/12/2026
SELECT count(*) FROM orders WHERE placed_on > make_date(2026, 12, 1) -- 2026
SELECT count(*) FROM orders WHERE placed_at > to_timestamp(1796083200) -- 1796083200
SELECT count(*) FROM orders WHERE extract(year FROM placed_on) = 2026 -- 2026
SELECT count(*) FROM orders WHERE 2026 = date_part('year', placed_on) -- 2026
SELECT count(*) FROM orders WHERE fiscal_year = ANY (ARRAY[2025, 2026]) -- 2025, 2026
SELECT count(*) FROM orders WHERE date_key >= 20261201 -- 20261201
SELECT count(*) FROM orders WHERE to_char(placed_on, 'YYYY-MM') = '2026-12' -- 2026-12
SELECT count(*) FROM orders WHERE to_char(placed_on, 'YYYY') IN ('2026') -- 2026
SELECT count(*) FROM orders WHERE note LIKE '2026-12%' OR note = '2026-Q4' -- 2026-12%, 2026-Q4
SELECT count(*) FROM orders WHERE placed_on::text LIKE '2026%' -- 2026%
SELECT count(*) FROM orders WHERE extract(month FROM placed_on) = 12 AND fiscal_year = extract(year FROM now()) -- 12
SELECT count(*) FILTER (WHERE placed_on > CURRENT_DATE - 7), count(*) FILTER (WHERE fiscal_year = 2025) FROM orders -- 2025
WITH dated AS (SELECT extract(year FROM placed_on) AS y FROM orders) SELECT count(*) FROM dated WHERE y = 2026 -- 2026
SELECT y FROM generate_series(2020, 2026) AS y -- 2020, 2026
SELECT 'December 2026' AS period, count(*) FROM orders WHERE placed_on > CURRENT_DATE - 31 -- December 2026
SELECT sum(amount) AS revenue_2026 FROM orders WHERE fiscal_year = extract(year FROM now()) - 1 -- revenue_2026
