-- case: what, from where, under which filters
SELECT date_trunc('month', ordered_at), round(sum(amount), 2) FROM orders WHERE status IN ('paid', 'refunded') AND amount > 10 GROUP BY 1;
-- receipt: Sum of amount by month of date ordered, from the orders table. Only where status is “paid” or “refunded” and amount is over 10.

-- case: relative dates are given as actual ones
SELECT count(*) FROM orders WHERE ordered_at >= date_trunc('month', current_date) - interval '1 month' AND ordered_at < date_trunc('month', current_date);
-- receipt: Number of orders, from the orders table. Only where date ordered is from 1 to 31 December 2026.

-- case: a fiscal quarter
SELECT sum(amount) FROM orders WHERE ordered_at >= '2026-08-01' AND ordered_at < '2026-11-01';
-- receipt: Sum of amount, from the orders table. Only where date ordered is from 1 August to 31 October 2026.

-- case: since a date
SELECT sum(amount) FROM orders WHERE ordered_at >= '2026-12-01';
-- receipt: Sum of amount, from the orders table. Only where date ordered is from 1 December 2026 onwards.

-- case: the receipt goes by the SQL and not by its aliases
-- label: net_revenue | Net revenue | $
SELECT avg(quantity * unit_price) AS net_revenue FROM order_lines;
-- receipt: Average (quantity × unit price), from the order lines table.

-- case: a join's link is no filter, but its other conditions are
SELECT c.name, sum(o.amount) AS total FROM customers c JOIN orders o ON o.customer_id = c.id AND o.status <> 'refunded' WHERE c.is_active GROUP BY c.id, c.name HAVING count(*) >= 1 ORDER BY total DESC LIMIT 10;
-- receipt: Sum of amount by customer, from the customers and orders tables; limited to the 10 with the highest sum of amount. Only where status is not “refunded”, “is active” is true and number of orders is at least 1.

-- case: an outer join's condition holds for one side only
SELECT c.name, count(o.id) FROM customers c LEFT JOIN orders o ON o.customer_id = c.id AND o.status = 'paid' GROUP BY 1;
-- receipt: Number of orders by customer name, from the customers and orders tables. Matching orders only where status is “paid”.

-- case: through a CTE
WITH spend AS (SELECT customer_id, sum(amount) AS total FROM orders WHERE status = 'paid' GROUP BY 1) SELECT avg(total) FROM spend WHERE total > 5;
-- receipt: Average sum of amount per customer ID, from the orders table. Only where sum of amount is over 5 and status is “paid”.

-- case: filters of separate parts are not run together
WITH earlier AS (SELECT sum(co2) AS v FROM emissions WHERE country = 'India'), later AS (SELECT sum(co2) AS v FROM emissions WHERE country = 'China') SELECT later.v - earlier.v FROM earlier, later;
-- receipt: Sum of CO2 for later − sum of CO2 for earlier, from the emissions table. For earlier, only where country is “India”; for later, only where country is “China”.

-- case: nor those of a union
SELECT name FROM customers WHERE region = 'North' EXCEPT SELECT name FROM customers WHERE NOT is_active;
-- receipt: Name, from the customers table. In part 1, only where region is “North”; in part 2, only where “is active” is false; keeping rows where the first part has them and the second does not.

-- case: a filter on one aggregate
SELECT 100.0 * count(*) FILTER (WHERE status = 'refunded') / count(*), sum(CASE WHEN status = 'paid' THEN amount ELSE 0 END) FROM orders;
-- receipt: (100 × number of orders (where status is “refunded”)) ÷ number of orders and sum of amount (where status is “paid”), from the orders table.

-- case: sub-selects in conditions
SELECT name FROM customers c WHERE NOT EXISTS (SELECT 1 FROM orders o WHERE o.customer_id = c.id AND o.status = 'refunded') AND name ILIKE '%e%';
-- receipt: Customer name, from the customers and orders tables. Only where there is no match in orders (where status is “refunded”) and customer name contains “e”.

-- case: alternatives keep their brackets
SELECT count(*) FROM orders WHERE (meta ->> 'channel' = 'web' OR meta ? 'refund') AND status IS NOT NULL;
-- receipt: Number of orders, from the orders table. Only where (meta “channel” is “web” or meta has “refund”) and status is not missing.

-- case: a condition with no plain words is counted
SELECT count(*) FROM orders WHERE status = 'paid' AND status ~ '^p' AND (id % 2 = 1 OR amount > 5);
-- receipt: Number of orders, from the orders table. Only where status is “paid”, with 2 more conditions in the SQL.

-- case: so is one inside a figure
SELECT sum(CASE status WHEN 'paid' THEN amount WHEN 'refunded' THEN -amount END) AS net FROM orders;
-- receipt: Calculated net, from the orders table. The SQL also has 1 condition not described here.

-- case: two columns of one table are a filter and not a link
SELECT count(*) FROM order_lines WHERE quantity = order_id;
-- receipt: Number of order lines, from the order lines table. Only where quantity is order ID.

-- case: a figure that no table gave
SELECT 42000 AS revenue;
-- receipt: 42000, from no table.

-- case: two periods with one start
SELECT count(*) FILTER (WHERE ordered_at >= '2026-10-01' AND ordered_at < '2026-11-01') AS a, sum(amount) FILTER (WHERE ordered_at >= '2026-10-01' AND ordered_at < '2027-01-01') AS b FROM orders;
-- receipt: Number of orders (where date ordered is from 1 to 31 October 2026) and sum of amount (where date ordered is from 1 October to 31 December 2026), from the orders table.

-- case: filters in disguise are not dropped
SELECT avg(nullif(amount, 120)) AS a, sum((status = 'paid')::int) AS b, count(DISTINCT CASE WHEN amount > 5 THEN status END) AS c FROM orders;
-- receipt: Average amount (other than 120), calculated b and calculated c, from the orders table. The SQL also has 2 conditions not described here.

-- case: a guard against dividing by zero is no filter
SELECT sum(amount) / nullif(count(*), 0) FROM orders;
-- receipt: Sum of amount ÷ number of orders, from the orders table.

-- case: a recursive query
WITH RECURSIVE days(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM days WHERE n < 3) SELECT n FROM days;
-- receipt: N, from no table. In part 2, only where n is under 3.

-- case: an equality beside a join's key is a filter
SELECT count(*) FROM customers c JOIN orders o ON o.customer_id = c.id AND o.status = c.region;
-- receipt: Number of orders, from the customers and orders tables. Only where status is region.

-- case: a table that is joined to itself goes by its roles
SELECT s.first_name FROM staff s JOIN staff m ON m.id = s.manager_id AND m.region = s.region WHERE s.hired_on > m.hired_on;
-- receipt: Staff first name, from the staff table. Only where manager region is staff region and staff date hired is after manager date hired.

-- case: or by letters if it has none
SELECT a.co2 - b.co2 FROM emissions a JOIN emissions b ON a.country = b.country WHERE a.year = 2023 AND b.year = 2021;
-- receipt: CO2 of row A − CO2 of row B, from the emissions table. Only where year of row A is 2023 and year of row B is 2021.

-- case: the rows of a join are those of its finest table
SELECT c.name, count(c.id) FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY c.id;
-- receipt: Number of orders by customer, from the customers and orders tables.

-- case: a sub-select's tie to the outer row is no filter, even beside a join
SELECT name FROM customers c WHERE EXISTS (SELECT 1 FROM orders o JOIN order_lines l ON l.order_id = o.id WHERE o.customer_id = c.id);
-- receipt: Customer name, from the customers, orders and order lines tables. Only where there is a match in orders and order lines.

-- case: days of another time zone
SELECT count(*) FROM orders WHERE (ordered_at AT TIME ZONE 'Asia/Tokyo')::date = '2026-12-15';
-- receipt: Number of orders, from the orders table. Only where date ordered in “Asia/Tokyo” is 15 December 2026.

-- case: totals that are joined to names keep their grouping
WITH spend AS (SELECT customer_id, sum(amount) AS total FROM orders GROUP BY 1) SELECT name, total FROM customers JOIN spend ON customer_id = id WHERE region = ANY (ARRAY['North']);
-- receipt: Sum of amount by customer ID, from the orders and customers tables. Only where region is “North”.

-- case: a key that is looked up counts the rows that found it
SELECT count(c.id) FROM orders o LEFT JOIN customers c ON c.id = o.customer_id;
-- receipt: Number of orders with a match in customers, from the orders and customers tables.
