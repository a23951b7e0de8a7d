-- case: one figure
-- label: revenue | Revenue | $
-- title: Revenue to date
SELECT sum(amount) AS revenue FROM orders;
-- chart: stat $3,460.50
-- heading: Revenue to date /

-- case: bars in no stated order are sorted
-- label: co2 | Emissions | Mt
-- title: Top emitters in 2022
SELECT country, co2 FROM emissions WHERE year = 2022;
-- chart: bar [China, United States, India] Emissions[11447.9, 5078.9, 2831.1]
-- heading: Top emitters in 2022 / Emissions (Mt)

-- case: two units never share an axis
-- label: revenue | Revenue | $
SELECT status, sum(amount) AS revenue, count(*) AS orders FROM orders GROUP BY 1;
-- chart: bar [paid, refunded] Revenue[3340.5, 120]

-- case: nor do two unknown units
SELECT * FROM (VALUES ('A', 5, 6), ('B', 4, 3)) t(team, height, weight);
-- chart: bar [A, B] Height[5, 4]

-- case: one quantity split by a condition does
SELECT country, sum(co2) FILTER (WHERE year = 2021) AS earlier, sum(co2) FILTER (WHERE year = 2022) AS later FROM emissions WHERE country < 'J' GROUP BY 1;
-- chart: grouped_bar [China, India] Earlier[11336.2, 2674.2] Later[11447.9, 2831.1]

-- case: two dimensions, with a gap where there is no row
SELECT c.region, o.status, count(*) FROM orders o JOIN customers c ON c.id = o.customer_id GROUP BY 1, 2 ORDER BY 1, 2;
-- chart: grouped_bar [North, South] paid[3, 1] refunded[1, null]

-- case: gaps for NULL and for a missing month
SELECT * FROM (VALUES ('2026-01', 1), ('2026-02', NULL), ('2026-03', 3), ('2026-06', 4), ('2026-07', 5)) t(month, sales);
-- chart: line Sales[1, null, 3, null, 4, 5] whole 0..6

-- case: every tenth year is no gap
SELECT * FROM (VALUES (1990, 1), (2000, 2), (2010, 3)) t(year, sales);
-- chart: line Sales[1, 2, 3] whole 0..3

-- case: two periods are bars
SELECT * FROM (VALUES (1990, 1), (2020, 3)) t(year, sales);
-- chart: bar [1990, 2020] Sales[1, 3]

-- case: too many series
SELECT 'S' || s AS shop, year, s AS sales FROM generate_series(1, 9) s, generate_series(2020, 2022) year;
-- chart: line S9[9, 9, 9] S8[8, 8, 8] S7[7, 7, 7] S6[6, 6, 6] S5[5, 5, 5] S4[4, 4, 4] whole 0..3
-- notes: Showing the 6 largest of 9.

-- case: too many bars, from a result that was cut off
-- max rows: 50
SELECT 'S' || s AS shop, s AS sales FROM generate_series(1, 90) s;
-- notes: Showing the 20 highest of 50.
-- warnings: Cut off: only the first 50 rows came back.

-- case: many rows with two amounts
SELECT 'S' || s AS shop, s AS area, s * s AS sales FROM generate_series(1, 40) s;
-- chart: scatter Sales against Area, 40

-- case: classes keep their own order
SELECT quantity, count(*) AS lines FROM order_lines GROUP BY 1 ORDER BY 1 DESC;
-- chart: bar [2, 1] Lines[1, 2]

-- case: durations are drawn in one unit
SELECT * FROM (VALUES ('A', interval '6 hours'), ('B', '90 minutes')) t(team, wait);
-- chart: bar [A, B] Wait[6, 1.5]
-- heading: Wait by team / Wait (h)

-- case: a caveat that makes the figure doubtful is on the chart
SELECT sum(o.amount) FROM orders o JOIN order_lines l ON l.order_id = o.id;
-- warnings: The total of amount is probably too high: some rows of orders were counted up to 2 times, once for each match in order lines.

-- case: one row of like amounts is a bar each
SELECT sum(co2) FILTER (WHERE year = 2021) AS earlier, sum(co2) FILTER (WHERE year = 2022) AS later FROM emissions WHERE country = 'India';
-- chart: bar [Earlier, Later] [2674.2, 2831.1]

-- case: one row of unlike amounts has no chart
SELECT count(*), sum(amount) FROM orders;
-- chart: none

-- case: one whole period makes no line
SELECT * FROM (VALUES (date '2026-12-01', 12), ('2027-01-01', 1), ('2027-02-01', 0)) t(month, sales);
-- chart: bar [Dec 2026, Jan 2027*, Feb 2027] Sales[12, 1, 0]

-- case: months of the year go by their names
SELECT * FROM (VALUES (1, 5), (2, 7)) t(month, sales) ORDER BY month;
-- chart: bar [Jan, Feb] Sales[5, 7]

-- case: a chart that cannot mark an unfinished period says so
SELECT count(*) FILTER (WHERE ordered_at >= '2027-01-01') AS this_month, count(*) FILTER (WHERE ordered_at >= '2026-12-01' AND ordered_at < '2027-01-01') AS last_month FROM orders;
-- warnings: This month is not over yet, and is shown beside a whole one.
