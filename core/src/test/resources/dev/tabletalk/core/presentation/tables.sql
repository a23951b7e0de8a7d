-- case: years, ids and codes get no separators
SELECT 2023 AS year, id AS customer, 90210 AS zip_code, 12345 AS orders_per_day FROM customers WHERE id = 10001;
-- table: Year | Customer | Zip code | Orders per day
-- table: 2023 | 10001 | 90210 | 12,345

-- case: stored digits are kept, and those of a division are not
-- label: price | Price | $
-- label: mass | Mass | kg
SELECT 12345678901234567890.1234 AS mass, -1234.5 AS price, 10000 / 3.0 AS third, 99.99999 AS uptime_pct, 12.5::money AS fee;
-- table: Mass (kg) | Price | Third | Uptime percent | Fee
-- table: 12,345,678,901,234,567,890.1234 | -$1,234.50 | 3,333.33 | 99.99999% | $12.50

-- case: tiny, huge and special values
SELECT * FROM (VALUES (0.000012345::float8), (1.5e-12), (1e300), (0), ('NaN'), ('-Infinity'), (NULL)) t("readingValue");
-- table: Reading value
-- table: 0.0000123
-- table: 1.5e-12
-- table: 1e300
-- table: 0.00
-- table: NaN
-- table: -Infinity
-- table: —

-- case: days are the asker's
SELECT date_trunc('day', ordered_at) AS day, date_trunc('quarter', ordered_at) AS q, ordered_at FROM orders WHERE id = 4;
-- table: Day | Q | Ordered at
-- table: 31 Dec 2026 | Q4 2026 | 31 Dec 2026 22:00

-- case: one date that happens to start a year is still a date
SELECT date '2026-01-01' AS signed, date 'infinity' AS expires, date '0044-03-15 BC' AS ides;
-- table: Signed | Expires | Ides
-- table: 1 Jan 2026 | infinity | 0044-03-15 BC

-- case: a week number is not a month
SELECT to_char(ordered_at, 'IYYY-IW') AS period FROM (VALUES (date '2026-01-28')) t(ordered_at);
-- table: Period
-- table: 2026-05

-- case: durations
SELECT * FROM (VALUES (interval '1 year 2 months 3 days'), ('-90 minutes'), ('0.25 seconds'), ('0'), ('1 day -2 hours')) t(wait);
-- table: Wait
-- table: 1 year 2 months 3 days
-- table: -1 h 30 min
-- table: 0.25 s
-- table: 0 s
-- table: 22 h

-- case: text stays on one line
SELECT E'two\nlines' AS note, true AS paid;
-- table: Note | Paid
-- table: two lines | Yes
