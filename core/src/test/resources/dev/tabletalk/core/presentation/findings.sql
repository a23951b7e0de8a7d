-- case: one figure is exact
-- label: revenue | Revenue | USD
SELECT sum(amount) AS revenue FROM orders;
-- finding: Revenue is $3,460.50.

-- case: a plural label takes no verb, and its unit is not said twice
-- label: n | Orders | orders
SELECT count(*) AS n FROM orders;
-- finding: Orders: 5.

-- case: a singular unit follows the column's plural
-- label: orders | Orders | order
SELECT count(*) AS orders FROM orders;
-- finding: Orders: 5.

-- case: a count is not money, whatever the model says
-- label: n | Order count | $
SELECT count(*) AS n FROM orders;
-- finding: Order count is 5.

-- case: a label that states a figure is set aside
-- label: revenue | Revenue of 42,000 | 42,000 dollars
-- title: Revenue was 42,000
SELECT sum(amount) AS revenue FROM orders;
-- finding: Revenue is 3,460.50.
-- heading: Revenue /

-- case: so is an alias that does
SELECT sum(amount) AS "Revenue was 42,000" FROM orders;
-- finding: Result is 3,460.50.

-- case: a label for another column, or an endless one, is not used
-- label: sales | Sales | $
-- label: avg_amount | The mean of the amounts of all of the orders ever placed by anyone |
SELECT avg(amount) AS avg_amount FROM orders;
-- finding: Average amount is 692.1.

-- case: a label may repeat the query's own numbers
-- label: co2 | CO2 in 2023 (Mt) | Mt
SELECT co2 FROM emissions WHERE year = 2023 AND country = 'India';
-- finding: CO2 in 2023 is 3,062.324 Mt.

-- case: a fraction is not shown as a percentage
-- label: refund_rate | Refund rate | %
SELECT avg((status = 'refunded')::int) AS refund_rate FROM orders;
-- finding: Refund rate is 0.2.

-- case: a small percentage is
-- label: refund_rate | Refund rate | %
SELECT 100.0 * count(*) / 1000 AS refund_rate FROM orders;
-- finding: Refund rate is 0.5%.

-- case: the latest year is a year
SELECT max(year) FROM emissions;
-- finding: Maximum year is 2023.
-- chart: none

-- case: NULL is not zero
SELECT sum(amount) AS revenue FROM orders WHERE id < 0;
-- finding: There is no value for revenue.
-- chart: none

-- case: no rows
SELECT name FROM customers WHERE id < 0;
-- finding: No rows match.

-- case: yes or no
SELECT EXISTS (SELECT 1 FROM orders);
-- finding: Yes.

-- case: a duration
SELECT interval '52 hours 5 minutes 9 seconds' AS average_wait;
-- finding: Average wait is 2 days 4 h 5 min.

-- case: one row
-- label: revenue | Revenue | $
SELECT 'Acme' AS customer, count(*) AS orders, sum(amount) AS revenue FROM orders WHERE customer_id = 10001;
-- finding: For Acme, orders: 3; revenue: $2,340.50.

-- case: a ranking
-- label: co2 | Emissions | Mt
SELECT country, year, co2 FROM emissions WHERE year = 2023 ORDER BY co2 DESC LIMIT 3;
-- finding: China is highest at 11,903 Mt, 2.4 times the United States.

-- case: a ranking from the low end
-- label: co2 | Emissions | Mt
SELECT country, round(co2) AS co2 FROM emissions e WHERE year = 2023 ORDER BY e.co2 LIMIT 2;
-- finding: India is lowest at 3,062 Mt, followed by the United States at 4,911 Mt.

-- case: only the winner
SELECT c.name, count(*) AS orders FROM orders o JOIN customers c ON c.id = o.customer_id GROUP BY c.id ORDER BY count(*) DESC LIMIT 1;
-- finding: Acme has the most orders at 3.

-- case: a LIMIT in another order supports no claim about all rows
SELECT country, co2 FROM emissions WHERE year = 2023 ORDER BY country DESC LIMIT 2;
-- finding: Of the 2 rows shown, the United States has the highest CO2 at 4,911, 1.6 times India.

-- case: nor does an OFFSET
SELECT country, co2 FROM emissions WHERE year = 2023 ORDER BY co2 DESC OFFSET 1;
-- finding: Of the 2 rows shown, the United States has the highest CO2 at 4,911, 1.6 times India.

-- case: nor a LIMIT further in
WITH low AS (SELECT country, co2 FROM emissions WHERE year = 2023 ORDER BY co2 LIMIT 2) SELECT * FROM low ORDER BY co2 DESC;
-- finding: Of the 2 rows shown, the United States has the highest CO2 at 4,911, 1.6 times India.

-- case: nor a filter on rank
SELECT country, co2 FROM (SELECT *, rank() OVER (ORDER BY co2) AS place FROM emissions WHERE year = 2023) e WHERE place <= 2;
-- finding: Of the 2 rows shown, the United States has the highest CO2 at 4,911, 1.6 times India.

-- case: nor the row cap
-- max rows: 2
SELECT country, co2 FROM emissions WHERE year = 2023 ORDER BY country DESC;
-- finding: Of the 2 rows shown, the United States has the highest CO2 at 4,911, 1.6 times India.

-- case: a LIMIT that is not reached leaves nothing out
SELECT country, co2 FROM emissions WHERE year = 2023 LIMIT 10;
-- finding: China has the highest CO2 at 11,903, 2.4 times the United States.

-- case: a tie
SELECT * FROM (VALUES ('A', 5), ('B', 5), ('C', 1)) t(team, wins);
-- finding: A and B tie for the most wins at 5.

-- case: all equal
SELECT * FROM (VALUES ('A', 5), ('B', 5), ('C', 5)) t(team, score);
-- finding: All 3 have the same score, 5.

-- case: near values are not rounded into a tie
SELECT * FROM (VALUES ('A', 1234567), ('B', 1234001)) t(team, score);
-- finding: A has the highest score at 1,234,567, followed by B at 1,234,001.

-- case: no multiple of a negative number
-- label: profit | Profit | €
SELECT * FROM (VALUES ('A', 50), ('B', -10)) t(shop, profit);
-- finding: A is highest at €50, followed by B at -€10.

-- case: no multiple of a temperature
-- label: high | High | °C
SELECT * FROM (VALUES ('Rome', 20), ('Oslo', 5)) t(city, high);
-- finding: Rome is highest at 20 °C, followed by Oslo at 5 °C.

-- case: NULL and NaN do not lead
SELECT * FROM (VALUES ('A', NULL), ('B', 'NaN'::float8), (NULL, 4), ('D', 3)) t(team, score) ORDER BY score DESC;
-- finding: (no team) has the highest score at 4, followed by D at 3.

-- case: nothing is highest beside infinity
SELECT * FROM (VALUES ('A', 'Infinity'::float8), ('B', 4)) t(team, score);
-- finding: 2 results: A and B.

-- case: a total is not a competitor
SELECT status, count(*) AS orders FROM orders GROUP BY ROLLUP (status);
-- finding: “paid” has the most orders at 4, 4 times “refunded”.

-- case: nor is one added by hand
SELECT status, count(*) AS orders FROM orders GROUP BY status UNION ALL SELECT 'Total', count(*) FROM orders;
-- finding: “paid” has the most orders at 4, 4 times “refunded”.

-- case: an id names its row
SELECT customer_id, count(*) AS orders FROM orders GROUP BY 1;
-- finding: Customer ID 10001 has the most orders at 3, 3 times the next highest.

-- case: two dimensions
SELECT c.region, o.status, sum(amount) AS revenue FROM orders o JOIN customers c ON c.id = o.customer_id GROUP BY 1, 2;
-- finding: North / paid has the highest revenue at 2,341, 2.3 times South / paid.

-- case: a short list
SELECT name FROM customers ORDER BY name;
-- finding: 3 results: Acme, Globex and Initech.
-- chart: none

-- case: a list that was cut off is not counted as whole
-- max rows: 2
SELECT name FROM customers ORDER BY name;
-- finding: More than 2 results, starting with Acme and Globex.

-- case: another language gets labels and values only
-- language: de
-- label: co2 | Emissionen | Mt
SELECT country, round(co2, 1) AS co2 FROM emissions WHERE year = 2023 ORDER BY 2 DESC;
-- finding: Emissionen: China (11.902,5 Mt); United States (4.911,4 Mt); India (3.062,3 Mt)

-- case: a question in Chinese
-- language: zh-CN
SELECT sum(amount) AS 金额, bool_and(amount > 0) AS 有效 FROM orders;
-- finding: 金额: 3,460.50; 有效: ✓

-- case: an aggregate with no name is described
SELECT count(*), avg(amount) FROM orders;
-- finding: Number of orders: 5; average amount: 692.1.

-- case: a stored name is never taken for a total
SELECT name, wins FROM teams;
-- finding: All Stars has the most wins at 9, 1.8 times Total.

-- case: a row is named by everything that it is grouped by
SELECT * FROM (VALUES ('Ford', 'Mustang', 9), ('Tesla', 'Model 3', 8)) t(make, model, sales);
-- finding: Ford / Mustang has the most sales at 9, followed by Tesla / Model 3 at 8.

-- case: or by its own name
SELECT * FROM (VALUES (1, 'Ann', 'Lee', 'Oslo', 9), (2, 'Bo', 'Ray', 'Rome', 8)) t(id, first_name, last_name, city, sales);
-- finding: Ann Lee has the most sales at 9, followed by Bo Ray at 8.

-- case: two of one name are told apart
SELECT * FROM (VALUES (1, 'Acme', 9), (2, 'Acme', 8), (3, 'Globex', 1)) t(id, name, sales);
-- finding: Acme / ID 1 has the most sales at 9, followed by Acme / ID 2 at 8.

-- case: a number too long to fetch whole is shown and not read
SELECT '1e120000'::numeric AS n, 1 AS m;
-- chart: stat 1

-- case: weekdays have names
SELECT extract(dow FROM ordered_at) AS weekday, count(DISTINCT customer_id) FROM orders GROUP BY 1;
-- finding: Thursday has the highest number of different customers at 2, twice the next highest.

-- case: cents are not dollars
-- label: cost | Cost | $
SELECT sum(desk_cents) AS cost FROM staff;
-- finding: Cost is $780.

-- case: a comment says that an amount is in cents
-- label: revenue | Revenue (cents) | USD
SELECT sum(amount) AS revenue FROM addon_sales;
-- finding: Revenue is $69.98.

-- case: the table and the chart are converted too
-- label: revenue | Revenue | USD
SELECT addon, sum(amount) AS revenue FROM addon_sales GROUP BY 1 ORDER BY 2 DESC;
-- table: Addon | Revenue
-- table: seats | $49.99
-- table: storage | $14.99
-- table: support | $5.00
-- chart: bar [seats, storage, support] Revenue[49.99, 14.99, 5]

-- case: cents that a CTE has divided are not divided again
-- label: revenue | Revenue | USD
WITH a AS (SELECT amount / 100.0 AS amount FROM addon_sales) SELECT round(sum(amount), 2) AS revenue FROM a;
-- finding: Revenue is $69.98.

-- case: another power of ten in the query does not convert cents
-- label: revenue | Revenue | CHF
SELECT sum(CASE WHEN amount > 100 THEN amount ELSE 0 END) / count(*) AS revenue FROM addon_sales WHERE addon <> 'support';
-- finding: Revenue is 32.49 CHF.

-- case: the yen has no minor unit
-- label: revenue | Revenue | JPY
SELECT sum(amount) AS revenue FROM addon_sales;
-- finding: Revenue is 6,998 JPY.

-- case: until they are scaled
-- label: cost | Cost | $
SELECT sum(desk_cents) / 100.0 AS cost FROM staff;
-- finding: Cost is $780.

-- case: a quotient above 1 is no percentage either
-- label: used | Budget used | %
SELECT sum(amount) / 1730.25 AS used FROM orders;
-- finding: Budget used is 2.

-- case: one person's row
SELECT first_name, last_name, region, desk_cents FROM staff WHERE id = 2;
-- finding: For Ana Lee, region: North; desk cents: 200.

-- case: an order by rank is one by what it ranks
SELECT name, wins, rank() OVER (ORDER BY wins) AS position FROM teams ORDER BY position LIMIT 2;
-- finding: Rovers has the fewest wins at 1, followed by Total at 5.

-- case: records in order of time are no ranking
SELECT id, status, ordered_at, amount FROM orders WHERE id IN (3, 4) ORDER BY ordered_at;
-- chart: none

-- case: a count of nothing gets no chart
SELECT count(*) FROM orders WHERE amount > 9999;
-- chart: none
