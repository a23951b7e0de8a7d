-- case: BETWEEN drops the last day of a timestamp
SELECT sum(amount) FROM orders WHERE placed_at BETWEEN '2026-10-01' AND '2026-11-30';
-- finds: LAST_DAY_DROPPED
-- says: 30 November 2026 is left out

-- case: so does a computed end
SELECT sum(amount) FROM orders WHERE placed_at <= date_trunc('month', CURRENT_DATE) - interval '1 month 1 day';
-- finds: LAST_DAY_DROPPED

-- case: and a month that stops before its last day
SELECT count(*) FROM visits WHERE seen_at >= '2026-10-01' AND seen_at < '2026-10-31';
-- finds: LAST_DAY_DROPPED

-- case: a timestamp is never equal to its day
SELECT id FROM visits WHERE seen_at = DATE '2026-10-05';
-- finds: LAST_DAY_DROPPED, NO_ROWS

-- case: a cast to date keeps the last day
SELECT sum(amount) FROM orders WHERE placed_at::date BETWEEN '2026-10-01' AND '2026-11-30';
-- finds: nothing
-- period: 2026-10-01T00:00 to 2026-12-01T00:00

-- case: a date column keeps it too
SELECT count(*) FROM tickets WHERE opened_on BETWEEN '2026-11-01' AND '2026-12-15';
-- finds: nothing
-- period: 2026-11-01T00:00 to 2026-12-16T00:00

-- case: since a date
SELECT sum(amount) FROM orders WHERE placed_at >= DATE '2026-12-01';
-- period: 2026-12-01T00:00 to open

-- case: last quarter of a fiscal year that starts in February
SELECT sum(amount) FROM orders
WHERE placed_at >= date_trunc('quarter', CURRENT_DATE - interval '1 month') - interval '2 months'
  AND date_trunc('quarter', CURRENT_DATE - interval '1 month') + interval '1 month' > placed_at;
-- finds: nothing
-- period: 2026-08-01T00:00 to 2026-11-01T00:00

-- case: a truncated column
SELECT count(*) FROM visits WHERE date_trunc('month', seen_at) = date_trunc('month', now() - interval '2 months');
-- finds: nothing
-- period: 2026-11-01T00:00 to 2026-12-01T00:00

-- case: a year as a number
SELECT sum(amount) FROM orders WHERE extract(year FROM placed_at) = extract(year FROM now()) - 1;
-- finds: nothing
-- period: 2026-01-01T00:00 to 2027-01-01T00:00

-- case: a date column against a time of day
SELECT count(*) FROM tickets WHERE opened_on >= now() - interval '30 days';
-- period: 2026-12-04T00:00 to open

-- case: a bound with an offset is shown on the asker's clock
SELECT count(*) FROM orders WHERE placed_at < '2026-12-01 03:00+05';
-- period: open to 2026-11-30T22:00

-- case: a bound from a sub-query over a CTE
WITH v AS (SELECT * FROM visits) SELECT count(*) FROM v WHERE seen_at::date > (SELECT max(seen_at)::date FROM v) - 7;
-- period: 2026-12-04T00:00 to open

-- case: bounds from a CTE, in a FILTER
WITH p AS (SELECT CURRENT_DATE - 40 AS first_day) SELECT count(*) FILTER (WHERE opened_on >= p.first_day) FROM tickets, p;
-- period: 2026-11-23T00:00 to open

-- case: sales today, after a failed load
SELECT coalesce(sum(amount), 0) FROM orders WHERE placed_at >= CURRENT_DATE;
-- finds: DATA_ENDS_EARLY, AGGREGATE_OVER_NOTHING
-- says: The data ends before this period begins: the newest row in orders is from 30 December 2026 (3 days ago).

-- case: the data stops inside the period
SELECT count(*) FROM visits WHERE seen_at >= '2026-12-01' AND seen_at < '2027-01-01';
-- finds: DATA_ENDS_EARLY
-- says: 10 December 2026

-- case: a year that the data does not reach
SELECT country, co2 FROM emissions WHERE year = 2025;
-- finds: DATA_ENDS_EARLY, NO_ROWS
-- says: is from 2023

-- case: the last year of the data is whole
SELECT sum(co2) FROM emissions WHERE year = 2023;
-- finds: nothing

-- case: an empty period inside the data
SELECT id FROM orders WHERE placed_at::date = '2026-11-05';
-- finds: NO_ROWS

-- case: the current month of a series
SELECT date_trunc('month', opened_on) AS month, count(*) FROM tickets GROUP BY 1 ORDER BY 1;
-- finds: UNFINISHED_PERIOD
-- says: January 2027 is not over yet

-- case: written as text
SELECT to_char(opened_on, 'Mon YYYY'), count(*) FROM tickets GROUP BY 1;
-- finds: UNFINISHED_PERIOD

-- case: from a generated calendar
SELECT m::date, count(t.id) FROM generate_series(DATE '2026-11-01', CURRENT_DATE, interval '1 month') AS m
LEFT JOIN tickets t ON date_trunc('month', t.opened_on) = m GROUP BY 1;
-- finds: UNFINISHED_PERIOD

-- case: the last month of the data is cut short
SELECT date_trunc('month', seen_at), count(*) FROM visits GROUP BY 1;
-- finds: UNFINISHED_PERIOD
-- says: December 2026 may be incomplete: the newest row in visits is from 10 December 2026

-- case: this month so far
SELECT count(*) FROM tickets WHERE date_trunc('month', opened_on) = date_trunc('month', CURRENT_DATE);
-- finds: UNFINISHED_PERIOD

-- case: finished months
SELECT date_trunc('month', seen_at), count(*) FROM visits WHERE seen_at < '2026-12-01' GROUP BY 1;
-- finds: nothing

-- case: a year and a month as numbers
SELECT count(*) FROM visits WHERE extract(month FROM seen_at) = 11 AND extract(year FROM seen_at) = 2026;
-- finds: nothing
-- period: 2026-11-01T00:00 to 2026-12-01T00:00

-- case: a month of every year is no period
SELECT count(*) FROM visits WHERE extract(month FROM seen_at) = 11 AND seen_at >= '2020-01-01';
-- period: 2020-01-01T00:00 to open

-- case: today in a named zone
SELECT sum(amount) FROM orders WHERE (placed_at AT TIME ZONE 'Asia/Bangkok')::date = CURRENT_DATE;
-- finds: DATA_ENDS_EARLY, AGGREGATE_OVER_NOTHING

-- case: a generated calendar is no bound
WITH months AS (SELECT generate_series(DATE '2026-10-01', DATE '2026-11-01', interval '1 month') AS m)
SELECT count(*) FROM visits JOIN months ON date_trunc('month', seen_at) = m WHERE seen_at < CURRENT_DATE;
-- period: open to 2027-01-02T00:00

-- case: the data stops inside the last month of a longer period
SELECT date_trunc('month', seen_at), count(*) FROM visits WHERE extract(year FROM seen_at) = 2026 GROUP BY 1;
-- finds: DATA_ENDS_EARLY, UNFINISHED_PERIOD

-- case: a filter stops inside the last month
SELECT date_trunc('month', seen_at), count(*) FROM visits WHERE seen_at < '2026-11-15' GROUP BY 1;
-- finds: UNFINISHED_PERIOD
-- says: November 2026 is counted only up to 14 November 2026.

-- case: months filled with zeros after the data ends
SELECT m::date, count(v.id) FROM generate_series(date '2026-11-01', date '2027-01-01', interval '1 month') AS m LEFT JOIN visits v ON date_trunc('month', v.seen_at) = m GROUP BY 1;
-- says: December 2026 and what follows may be incomplete: the newest row in visits is from 10 December 2026

-- case: a year beside a month number
SELECT extract(year FROM seen_at) AS y, extract(month FROM seen_at) AS m, count(*) FROM visits GROUP BY 1, 2;
-- says: December 2026 may be incomplete

-- case: a fiscal year can run on into the next calendar year
SELECT year + 3 AS fiscal_year, sum(co2) FROM emissions GROUP BY 1;
-- says: The year 2026 may not be over yet

-- case: a fiscal quarter that is running
SELECT (date_trunc('quarter', placed_at - interval '1 month') + interval '1 month')::date, sum(amount) FROM orders GROUP BY 1;
-- says: The quarter from 1 November 2026 is not over yet

-- case: this month beside last month
SELECT count(*) FILTER (WHERE opened_on >= '2027-01-01') AS a, count(*) FILTER (WHERE opened_on >= '2026-12-01' AND opened_on < '2027-01-01') AS b FROM tickets;
-- says: This month is not over yet
