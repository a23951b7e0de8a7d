-- Each case is a metric query and independently written SQL for its rows. Today is Monday, 15 March 2027, at
-- 12:00 UTC, and the fiscal year starts in February. MetricTestFixture.parseQuery defines the query syntax.

-- case: filtered sum
-- query: sales
SELECT sum(total) FROM sales;

-- case: the total of no rows is NULL, and their count is 0
-- query: revenue, order count | period 2001-01-01 2002-01-01
SELECT NULL, 0;

-- case: each kind of aggregate, with NULL and orphaned keys in one group
-- query: order count, buyers, average total, median total | by territory
SELECT region, count(*), count(DISTINCT customer_id), avg(total), percentile_cont(0.5) WITHIN GROUP (ORDER BY total)
FROM (SELECT *, (SELECT region FROM customers c WHERE c.id = customer_id) FROM orders) o GROUP BY 1 ORDER BY 2 DESC, 1;

-- case: three tables side by side, with their NULL groups merged
-- query: revenue, refunds, ticket count | by region | sort region asc
SELECT r, (SELECT sum(total) FROM sales WHERE region IS NOT DISTINCT FROM r),
       (SELECT sum(amount) FROM refunds WHERE r IS NOT DISTINCT FROM
           (SELECT region FROM customers c, orders o WHERE o.id = order_id AND c.id = o.customer_id)),
       (SELECT count(*) FROM tickets t WHERE r IS NOT DISTINCT FROM (SELECT region FROM customers c WHERE c.id = t.customer_id))
FROM unnest(ARRAY['AMER', 'APAC', 'EMEA', NULL]) r;

-- case: a ratio in percent
-- query: refund rate
SELECT 100 * (SELECT sum(amount) FROM refunds) / (SELECT sum(total) FROM sales);

-- case: a formula that multiplies by 100 is not multiplied again, and one that reads a percentage reads its fraction
-- query: scaled refund rate, kept rate
SELECT 100 * rate, 100 - 100 * rate FROM (SELECT (SELECT sum(amount) FROM refunds) / (SELECT sum(total) FROM sales) rate) r;

-- case: integers are not divided as integers
-- query: units per order, inline units per order, half units
SELECT avg(units), avg(units), sum(units) * 0.5 FROM orders;

-- case: a zero divisor gives NULL, and a missing term of a difference is 0
-- query: refund rate, net revenue | period 2026-11-01 2026-12-01
SELECT NULL, -sum(amount) FROM refunds WHERE refunded_at >= '2026-11-01Z' AND refunded_at < '2026-12-01Z';

-- case: a formula with CASE, functions and a negative operand
-- query: odd formula
SELECT round(sum(units)::numeric / count(*), 1) + count(*) FROM orders;

-- case: a filtered input
-- query: web share | by tier | sort tier asc
SELECT tier, 100 * sum(total) FILTER (WHERE channel = 'web') / sum(total) FROM sales GROUP BY 1 ORDER BY 1;

-- case: a filter with OR stays one condition, and reads a joined table
-- query: priority orders | where channel = web
SELECT count(*) FROM orders WHERE channel = 'web' AND (units > 5 OR customer_id IN (SELECT id FROM customers WHERE tier = 'gold'));

-- case: a correlated subquery in a filter
-- query: refunded orders | by tier | sort tier asc
SELECT (SELECT tier FROM customers c WHERE c.id = customer_id), count(*) FROM orders WHERE id IN (SELECT order_id FROM refunds) GROUP BY 1 ORDER BY 1;

-- case: a negated filter keeps NULL
-- query: revenue | where region != EMEA, APAC | where channel != web
SELECT sum(total) FROM sales WHERE coalesce(region, 'AMER') = 'AMER' AND coalesce(channel, '') <> 'web';

-- case: an expression as a dimension and as a filter
-- query: order count | by is large | where is large = true
SELECT true, count(*) FROM orders WHERE units > 3;

-- case: a chosen join path, and a value with an apostrophe
-- query: order count | by country via orders.bill_country_id | where country via orders.ship_country_id = Côte d'Ivoire
SELECT (SELECT name FROM countries c WHERE c.id = bill_country_id), count(*) FROM orders WHERE ship_country_id = 3 GROUP BY 1 ORDER BY 2 DESC, 1;

-- case: a path chosen for one table serves a table that joins to it
-- query: refunds | by country via orders.ship_country_id
SELECT (SELECT name FROM countries c, orders o WHERE o.id = order_id AND c.id = ship_country_id), sum(amount) FROM refunds GROUP BY 1 ORDER BY 2 DESC;

-- case: a dimension pinned to the role of a key
-- query: order count | by destination
SELECT (SELECT name FROM countries c WHERE c.id = ship_country_id), count(*) FROM orders GROUP BY 1 ORDER BY 2 DESC, 1;

-- case: a missing month is 0 for a sum and NULL for an average
-- query: revenue, average total | grain month | period month -6 6
SELECT s, revenue(s, e), (SELECT avg(total) FROM orders WHERE order_date BETWEEN s AND e) FROM starts('2026-09-01', '2027-02-01', '1 month');

-- case: no future month is filled
-- query: revenue | grain month | period year 0 1
SELECT s, revenue(s, e) FROM starts('2027-01-01', '2027-03-01', '1 month');

-- case: with no period the series spans the data, and rows with no date come last
-- query: revenue | grain quarter
(SELECT s, revenue(s, e) FROM starts('2025-07-01', '2027-01-01', '3 months')) UNION ALL SELECT NULL, sum(total) FROM sales WHERE order_date IS NULL;

-- case: weeks are cut to the period
-- query: revenue | grain week | period 2027-01-01 2027-02-03
SELECT s, revenue(greatest(s, '2027-01-01'), least(e, '2027-02-02')) FROM starts('2026-12-28', '2027-02-01', '7 days');

-- case: fiscal quarters of the last fiscal year
-- query: revenue | grain fiscal_quarter | period fiscal_year -1 1
SELECT s, revenue(s, e) FROM starts('2026-02-01', '2026-11-01', '3 months');

-- case: fiscal years
-- query: revenue | grain fiscal_year | period 2025-02-01 open
SELECT s, revenue(s, e) FROM starts('2025-02-01', '2027-02-01', '1 year');

-- case: hours of today
-- query: refunds | grain hour | period day 0 1
SELECT h, (SELECT coalesce(sum(amount), 0) FROM refunds WHERE refunded_at >= h AND refunded_at < h + '1 hour')
FROM generate_series(TIMESTAMPTZ '2027-03-15 00:00Z', '2027-03-15 12:00Z', '1 hour') h;

-- case: the last hours against the previous ones
-- query: refunds | period hour -6 6 | compare previous_period
SELECT a, b, 100 * (a - b) / b FROM (SELECT sum(amount) FILTER (WHERE refunded_at >= '2027-03-15 06:00Z') a,
    sum(amount) FILTER (WHERE refunded_at < '2027-03-15 06:00Z') b FROM refunds WHERE refunded_at >= '2027-03-15 00:00Z') t;

-- case: date, timestamp and timestamptz columns share the days
-- query: revenue, ticket count, refunds | grain day | period todate month
SELECT s, revenue(s, s), (SELECT count(*) FROM tickets WHERE opened_at::date = s),
       (SELECT coalesce(sum(amount), 0) FROM refunds WHERE refunded_at::date = s) FROM starts('2027-03-01', '2027-03-15', '1 day');

-- case: each group is filled
-- query: revenue | by tier | grain month | period 2026-10-01 2027-01-01
SELECT s, t, (SELECT coalesce(sum(total), 0) FROM sales WHERE tier IS NOT DISTINCT FROM t AND order_date BETWEEN s AND e)
FROM starts('2026-10-01', '2026-12-01', '1 month'), unnest(ARRAY['basic', 'gold', NULL]) t ORDER BY 1, 2;

-- case: a finished month against the whole previous one
-- query: revenue | period month -1 1 | compare previous_period
SELECT a, b, 100 * (a - b) / b FROM revenue('2027-02-01', '2027-02-28') a, revenue('2027-01-01', '2027-01-31') b;

-- case: an unfinished month against the same days
-- query: revenue | period month 0 1 | compare previous_period
SELECT a, b, 100 * (a - b) / b FROM revenue('2027-03-01', '2027-03-15') a, revenue('2027-02-01', '2027-02-15') b;

-- case: an unfinished fixed year against the same days
-- query: revenue | period 2027-01-01 2028-01-01 | compare previous_year
SELECT a, b, 100 * (a - b) / b FROM revenue('2027-01-01', '2027-03-15') a, revenue('2026-01-01', '2026-03-15') b;

-- case: timestamps are compared up to the same time of day
-- query: refunds | period day 0 1 | compare previous_period
SELECT a, b, 100 * (a - b) / b FROM (SELECT sum(amount) FILTER (WHERE refunded_at >= '2027-03-15Z') a,
    sum(amount) FILTER (WHERE refunded_at >= '2027-03-14Z' AND refunded_at < '2027-03-14 12:00Z') b FROM refunds) t;

-- case: a range of days against as many days before it
-- query: revenue | period 2027-01-10 2027-01-20 | compare previous_period
SELECT a, b, 100 * (a - b) / b FROM revenue('2027-01-10', '2027-01-19') a, revenue('2026-12-31', '2027-01-09') b;

-- case: month over month, with the unfinished month against the same days
-- query: revenue | grain month | period 2026-11-01 open | compare previous_period
SELECT s, a, b, 100 * (a - b) / nullif(b, 0) FROM starts('2026-11-01', '2027-03-01', '1 month'), revenue(s, e) a,
    revenue((s - INTERVAL '1 month')::date, least(s - 1, '2027-02-15')) b;

-- case: weeks against those 52 weeks earlier
-- query: revenue | grain week | period week -3 3 | compare previous_year
SELECT s, a, b, 100 * (a - b) / b FROM starts('2027-02-22', '2027-03-08', '7 days'), revenue(s, e) a, revenue(s - 364, e - 364) b;

-- case: a percentage changes by points
-- query: web share | period month -1 1 | compare previous_period
SELECT a, b, a - b FROM
    (SELECT 100 * sum(total) FILTER (WHERE channel = 'web') / sum(total) a FROM sales WHERE to_char(order_date, 'YYMM') = '2702') x,
    (SELECT 100 * sum(total) FILTER (WHERE channel = 'web') / sum(total) b FROM sales WHERE to_char(order_date, 'YYMM') = '2701') y;

-- case: an input with an offset
-- query: revenue growth | grain month | period month -4 4
SELECT s, revenue(s, e) - revenue((s - INTERVAL '1 month')::date, s - 1) FROM starts('2026-11-01', '2027-02-01', '1 month');

-- case: each day reads the same day a month earlier, or that month's last
-- query: revenue growth | grain day | period 2026-03-27 2026-04-03
SELECT s, revenue(s, s) - revenue(p, p) FROM starts('2026-03-27', '2026-04-02', '1 day'), date(s - INTERVAL '1 month') p;

-- case: an offset that is shorter than the grain
-- query: revenue growth | grain quarter | period year -1 1
SELECT s, revenue(s, e) - revenue((s - INTERVAL '1 month')::date, (s + INTERVAL '2 months')::date - 1) FROM starts('2026-01-01', '2026-10-01', '3 months');

-- case: a cumulative metric includes rows before the period
-- query: lifetime revenue | grain month | period month -4 5
SELECT s, revenue('2000-01-01', e) FROM starts('2026-11-01', '2027-03-01', '1 month');

-- case: a cumulative metric with no grain is taken at the end of the period
-- query: lifetime revenue, quarter revenue, weekly buyers | period month -1 1
SELECT revenue('2000-01-01', '2027-02-28'), revenue('2027-01-01', '2027-02-28'), count(DISTINCT customer_id)
FROM orders WHERE order_date BETWEEN '2027-02-22' AND '2027-02-28';

-- case: a cumulative metric with no period is taken today
-- query: weekly buyers
SELECT count(DISTINCT customer_id) FROM orders WHERE order_date BETWEEN '2027-03-09' AND '2027-03-15';

-- case: a trailing distinct count
-- query: weekly buyers | grain day | period 2026-10-28 2026-11-10
SELECT s, (SELECT count(DISTINCT customer_id) FROM orders WHERE order_date BETWEEN s - 6 AND s) FROM starts('2026-10-28', '2026-11-09', '1 day');

-- case: a cumulative metric that restarts each quarter, over all the data
-- query: quarter revenue | grain month
SELECT s, revenue(date_trunc('quarter', s)::date, e) FROM starts('2025-09-01', '2027-03-01', '1 month');

-- case: a running total of a sum and of a distinct count
-- query: revenue, buyers | grain week | period 2026-10-26 2026-12-14 | transform running_total
SELECT s, revenue(s, e), (SELECT count(DISTINCT customer_id) FROM orders WHERE order_date BETWEEN s AND e),
       revenue('2026-10-26', e), (SELECT count(DISTINCT customer_id) FROM orders WHERE order_date BETWEEN '2026-10-26' AND e)
FROM starts('2026-10-26', '2026-12-07', '7 days');

-- case: the share of the top groups is of the whole
-- query: revenue | by channel | transform share_of_total | limit 2
SELECT channel, sum(total), 100 * sum(total) / (SELECT sum(total) FROM sales) FROM sales GROUP BY 1 ORDER BY 2 DESC LIMIT 2;

-- case: the share of a distinct count is of the distinct total
-- query: buyers | by channel | transform share_of_total
SELECT channel, count(DISTINCT customer_id), 100.0 * count(DISTINCT customer_id) / (SELECT count(DISTINCT customer_id) FROM orders)
FROM orders GROUP BY 1 ORDER BY 2 DESC, 1;

-- case: the top groups of a series are those of the whole period
-- query: revenue | by region | grain month | period 2026-10-01 2027-01-01 | transform share_of_total | limit 2
SELECT s, region, v, 100 * v / nullif(revenue(s, e), 0) FROM starts('2026-10-01', '2026-12-01', '1 month'),
    (SELECT region FROM sales WHERE order_date BETWEEN '2026-10-01' AND '2026-12-31' GROUP BY 1 ORDER BY sum(total) DESC LIMIT 2) t,
    LATERAL (SELECT coalesce(sum(total), 0) v FROM sales x WHERE x.region IS NOT DISTINCT FROM t.region AND order_date BETWEEN s AND e) r
ORDER BY 1, 2;

-- case: the worst months include an empty one
-- query: revenue | grain month | period year -1 1 | sort revenue asc | limit 2
SELECT s, revenue(s, e) FROM starts('2026-01-01', '2026-12-01', '1 month') ORDER BY 2 LIMIT 2;

-- case: a balance with no period is the latest snapshot, the same for all groups
-- query: MRR | by region
SELECT region, sum(mrr) FROM snapshots JOIN customers ON id = customer_id WHERE snapshot_date = '2027-03-10' GROUP BY 1 ORDER BY 2 DESC;

-- case: a filter does not move a balance to a stale snapshot
-- query: MRR | where region = APAC
SELECT NULL;

-- case: closing and opening balances, unknown in a month with no snapshot
-- query: MRR, opening MRR | grain month
SELECT m::date, (SELECT sum(mrr) FROM snapshots WHERE snapshot_date = l::date), (SELECT sum(mrr) FROM snapshots WHERE snapshot_date = f::date)
FROM (VALUES ('2026-10-01', '2026-10-10', '2026-10-25'), ('2026-11-01', '2026-11-25', '2026-11-25'), ('2026-12-01', NULL, NULL),
    ('2027-01-01', '2027-01-10', '2027-01-25'), ('2027-02-01', '2027-02-10', '2027-02-25'), ('2027-03-01', '2027-03-10', '2027-03-10')) v (m, f, l);

-- case: a balance against the same point of the previous month
-- query: MRR | grain month | period month -1 2 | compare previous_period
SELECT m::date, a, b, 100.0 * (a - b) / b
FROM (VALUES ('2027-02-01', '2027-02-25', '2027-01-25'), ('2027-03-01', '2027-03-10', '2027-02-10')) v (m, c, p),
    LATERAL (SELECT sum(mrr) FILTER (WHERE snapshot_date = c::date) a, sum(mrr) FILTER (WHERE snapshot_date = p::date) b FROM snapshots) t;

-- case: integer years span the data, and a missing year is unknown
-- query: CO2 | grain year | period year -7 7
SELECT y, (SELECT sum(co2) FROM emissions WHERE year = y) FROM generate_series(2020, 2025) y;

-- case: the top of an integer year against the previous year
-- query: CO2 | by nation | period 2023-01-01 2024-01-01 | compare previous_year | limit 2
VALUES ('Brazil', 138, 132, 100.0 / 22), ('India', 115, 110, 100.0 / 22);

-- case: integer years, year over year and cumulative
-- query: CO2, two-year CO2 | grain year | period 2023-01-01 2025-01-01 | compare previous_period
VALUES (2023, 345, 675, 330, 100.0 / 22, 330, 34500.0 / 330), (2024, 360, 705, 345, 100.0 / 23, 675, 3000.0 / 675);

-- case: integer years beside dates
-- query: CO2, revenue | grain year | period 2024-01-01 2027-01-01
VALUES (2024, 360, 0), (2025, 375, revenue('2025-01-01', '2025-12-31')), (2026, NULL, revenue('2026-01-01', '2026-12-31'));

-- case: money and intervals in a late branch of the union
-- query: revenue, refunds, fees, ticket time, fee per order | grain year | period year -1 1
SELECT DATE '2026-01-01', revenue('2026-01-01', '2026-12-31'), (SELECT sum(amount) FROM refunds WHERE extract(year FROM refunded_at) = 2026),
       sum(fee), (SELECT sum(duration) FROM tickets WHERE extract(year FROM opened_at) = 2026), avg(fee::numeric)
FROM orders WHERE extract(year FROM order_date) = 2026;

-- case: a table named like a CTE, with a quoted column
-- query: days off | grain month
VALUES (DATE '2027-01-01', 2), ('2027-02-01', 0), ('2027-03-01', 1);

-- case: a computed dimension is NULL for a row that joins nothing
-- query: order count | by plan | sort plan asc
SELECT (SELECT CASE WHEN tier = 'gold' THEN 'paid' ELSE 'free' END FROM customers c WHERE c.id = customer_id), count(*)
FROM orders GROUP BY 1 ORDER BY 1;

-- case: a chain of key columns selects one of several joins
-- query: orders billed to Peru
SELECT count(*) FROM orders WHERE bill_country_id = 2;

-- case: an input without rows stays NULL in coalesce, and in a formula that keeps NULL inputs
-- query: refunds or revenue, strict net revenue | period 2025-10-01 2025-10-08
SELECT revenue('2025-10-01', '2025-10-07'), NULL;

-- case: a balance with snapshot keys reads the last row of each key
-- query: last known MRR
SELECT sum(mrr) FROM (SELECT DISTINCT ON (customer_id) mrr FROM snapshots ORDER BY customer_id, snapshot_date DESC) s;

-- case: a cumulative series that is cut off at the first day of each period
-- query: first day revenue | grain month | period 2026-02-01 2026-05-01
SELECT s, revenue('2026-01-01', s) FROM starts('2026-02-01', '2026-04-01', '1 month');

-- case: an average of zeros and ones in percent is a fraction
-- query: web rate, large rate
SELECT 100.0 * count(*) FILTER (WHERE channel = 'web') / count(*), 100.0 * count(*) FILTER (WHERE units > 3) / count(*) FROM orders;
