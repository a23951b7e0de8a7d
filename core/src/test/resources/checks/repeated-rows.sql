-- case: an order's amount summed over its lines
SELECT sum(o.amount) FROM orders o JOIN order_lines l ON l.order_id = o.id;
-- finds: JOIN_REPEATS_ROWS
-- says: The total of amount is probably too high: some rows of orders were counted up to 3 times, once for each match in order lines.

-- case: an average
SELECT avg(amount) FROM orders JOIN order_lines ON order_id = id;
-- finds: JOIN_REPEATS_ROWS

-- case: a comma join
SELECT sum(o.amount) FROM orders o, order_lines l WHERE l.order_id = o.id;
-- finds: JOIN_REPEATS_ROWS

-- case: a cross join
SELECT sum(o.amount) FROM orders o CROSS JOIN products;
-- finds: JOIN_REPEATS_ROWS

-- case: a left join, grouped by position
SELECT o.customer_id, sum(o.amount) FROM orders o LEFT JOIN order_lines l ON l.order_id = o.id GROUP BY 1;
-- finds: JOIN_REPEATS_ROWS

-- case: USING, from a table with no key
SELECT sum(fee) FROM shipments JOIN order_lines USING (order_id);
-- finds: JOIN_REPEATS_ROWS

-- case: two children of one parent
SELECT c.name, sum(o.amount) FROM customers c JOIN orders o ON o.customer_id = c.id JOIN tickets t ON t.customer_id = c.id GROUP BY c.name;
-- finds: JOIN_REPEATS_ROWS

-- case: a CASE whose condition reads the many side
SELECT sum(CASE WHEN l.quantity > 0 THEN o.amount ELSE 0 END) FROM orders o JOIN order_lines l ON l.order_id = o.id;
-- finds: JOIN_REPEATS_ROWS

-- case: FILTER and COALESCE
SELECT round(sum(coalesce(o.amount, 0)) FILTER (WHERE o.status = 'paid'), 2) FROM orders o JOIN order_lines l ON l.order_id = o.id;
-- finds: JOIN_REPEATS_ROWS

-- case: one term of a difference
SELECT sum(o.amount - l.quantity) FROM orders o JOIN order_lines l ON l.order_id = o.id;
-- finds: JOIN_REPEATS_ROWS

-- case: HAVING
SELECT o.id FROM orders o JOIN order_lines l ON l.order_id = o.id GROUP BY o.id HAVING sum(o.amount) > 250;
-- finds: JOIN_REPEATS_ROWS

-- case: ORDER BY
SELECT o.id FROM orders o JOIN order_lines l ON l.order_id = o.id GROUP BY o.id ORDER BY sum(o.amount);
-- finds: JOIN_REPEATS_ROWS

-- case: a window
SELECT o.id, l.line, sum(o.amount) OVER (PARTITION BY o.customer_id) FROM orders o JOIN order_lines l ON l.order_id = o.id;
-- finds: JOIN_REPEATS_ROWS

-- case: the grand total of a rollup
SELECT l.line, sum(o.amount) FROM orders o JOIN order_lines l ON l.order_id = o.id GROUP BY ROLLUP (l.line);
-- finds: JOIN_REPEATS_ROWS

-- case: the join is two CTEs down
WITH joined AS (SELECT o.*, l.line FROM orders o JOIN order_lines l ON l.order_id = o.id),
     renamed (revenue) AS (SELECT amount * 1.2 FROM joined)
SELECT sum(revenue) FROM renamed;
-- finds: JOIN_REPEATS_ROWS
-- says: up to 3 times

-- case: the join is in a sub-select with no alias
SELECT sum(amount) FROM (SELECT amount FROM orders JOIN order_lines ON order_id = id);
-- finds: JOIN_REPEATS_ROWS
-- says: up to 3 times

-- case: the sum is in a CTE that reads another
WITH paid AS (SELECT * FROM orders WHERE status = 'paid'),
     totals AS (SELECT sum(amount) AS total FROM paid JOIN order_lines ON order_id = id)
SELECT total FROM totals;
-- finds: JOIN_REPEATS_ROWS
-- says: up to 3 times

-- case: totals joined to a many side
WITH spend AS (SELECT customer_id, sum(amount) AS total FROM orders GROUP BY 1)
SELECT sum(total) FROM spend JOIN tickets USING (customer_id);
-- finds: JOIN_REPEATS_ROWS
-- says: up to 2 times

-- case: DISTINCT that keeps a column of the many side
SELECT sum(amount) FROM (SELECT DISTINCT o.id, o.amount, l.product_id FROM orders o JOIN order_lines l ON l.order_id = o.id) AS d;
-- finds: JOIN_REPEATS_ROWS
-- says: up to 3 times

-- case: one branch of a union
SELECT sum(amount) FROM (SELECT amount FROM orders JOIN order_lines ON order_id = id UNION ALL SELECT fee FROM shipments) AS u;
-- finds: JOIN_REPEATS_ROWS
-- says: up to 3 times

-- case: a correlated sub-query
SELECT c.name, (SELECT sum(o.amount) FROM orders o JOIN order_lines l ON l.order_id = o.id WHERE o.customer_id = c.id) FROM customers c;
-- finds: JOIN_REPEATS_ROWS
-- says: up to 3 times

-- case: a view on the one side
SELECT sum(amount) FROM plain_orders JOIN order_lines ON order_id = id;
-- finds: JOIN_REPEATS_ROWS
-- says: up to 3 times

-- case: the join is two views down
SELECT sum(amount) FROM order_report;
-- finds: JOIN_REPEATS_ROWS
-- says: up to 3 times

-- case: a function that makes rows
SELECT sum(o.amount) FROM orders o, generate_series(1, o.id) AS n;
-- finds: JOIN_REPEATS_ROWS
-- says: up to 3 times

-- case: a table with a hidden column
SELECT sum(c.rating) FROM customers c JOIN orders o ON o.customer_id = c.id;
-- finds: JOIN_REPEATS_ROWS
-- says: up to 2 times

-- case: a constant in a left join does not narrow the kept side
SELECT sum(p.price) FROM orders o LEFT JOIN products p ON p.id = 1 AND o.id = o.id;
-- finds: JOIN_REPEATS_ROWS

-- case: SUM(DISTINCT) is no repair
SELECT sum(DISTINCT o.amount) FROM orders o JOIN order_lines l ON l.order_id = o.id;
-- finds: SUM_OF_DISTINCT_VALUES

-- case: nor is it right without the join
SELECT sum(DISTINCT amount) FROM orders;
-- finds: SUM_OF_DISTINCT_VALUES

-- case: nor is DISTINCT in a sub-select without the key
SELECT sum(amount) FROM (SELECT DISTINCT o.customer_id, o.amount FROM orders o JOIN order_lines l ON l.order_id = o.id) AS d;
-- finds: SUM_OF_DISTINCT_VALUES

-- case: DISTINCT with the key is right
SELECT sum(amount) FROM (SELECT DISTINCT o.id, o.amount FROM orders o JOIN order_lines l ON l.order_id = o.id) AS d;
-- finds: nothing

-- case: so is grouping by the key
SELECT sum(amount) FROM (SELECT o.id, o.amount, count(*) FROM orders o JOIN order_lines l ON l.order_id = o.id GROUP BY o.id) AS d;
-- finds: nothing

-- case: quantity times unit price is at the grain of the lines
SELECT sum(l.quantity * p.price) FROM orders o JOIN order_lines l ON l.order_id = o.id JOIN products p ON p.id = l.product_id;
-- finds: nothing

-- case: also through a CTE
WITH sold AS (SELECT l.quantity, p.price FROM order_lines l JOIN products p ON p.id = l.product_id)
SELECT sum(quantity * price) FROM sold;
-- finds: nothing

-- case: and through a view
SELECT sum(quantity) FROM order_report;
-- finds: nothing

-- case: a join to the one side
SELECT c.name, sum(o.amount) FROM orders o JOIN customers c ON c.id = o.customer_id GROUP BY c.name;
-- finds: nothing

-- case: the many side is aggregated first
SELECT sum(o.amount), sum(l.items) FROM orders o JOIN (SELECT order_id, sum(quantity) AS items FROM order_lines GROUP BY order_id) l ON l.order_id = o.id;
-- finds: nothing

-- case: no key is declared, but the data is one to one
SELECT sum(o.amount), sum(s.fee) FROM orders o JOIN shipments s ON s.order_id = o.id;
-- finds: nothing

-- case: the filter leaves one line for each order
SELECT sum(o.amount) FROM orders o JOIN order_lines l ON l.order_id = o.id WHERE l.product_id = 3;
-- finds: nothing

-- case: the CASE takes the amount from the first line only
SELECT sum(CASE WHEN l.line = 1 THEN o.amount ELSE 0 END) FROM orders o JOIN order_lines l ON l.order_id = o.id;
-- finds: nothing

-- case: each order is once under each of its products, and the rows add up to 900
SELECT l.product_id, sum(o.amount) FROM orders o JOIN order_lines l ON l.order_id = o.id GROUP BY l.product_id;
-- finds: JOIN_REPEATS_ROWS
-- says: These totals overlap, and add up to too much: a row of orders counts in full under each of its matches in order lines.

-- case: an average for each product takes each order once
SELECT l.product_id, avg(o.amount) FROM orders o JOIN order_lines l ON l.order_id = o.id GROUP BY l.product_id;
-- finds: nothing

-- case: a running total overlaps on purpose
SELECT n, sum(o.amount) FROM generate_series(1, 3) AS n JOIN orders o ON o.id <= n GROUP BY n;
-- finds: nothing

-- case: an average of one repeated row is that row
SELECT o.id, avg(o.amount) FROM orders o JOIN order_lines l ON l.order_id = o.id GROUP BY o.id;
-- finds: nothing

-- case: a sum that only counts
SELECT sum(CASE WHEN o.status = 'paid' THEN 1 ELSE 0 END) FROM orders o JOIN order_lines l ON l.order_id = o.id;
-- finds: nothing

-- case: a total beside each row
WITH total AS (SELECT sum(amount) AS everything FROM orders)
SELECT status, sum(amount) / max(everything) FROM orders, total GROUP BY status;
-- finds: nothing

-- case: a recursive CTE
WITH RECURSIVE up (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < 5) SELECT sum(n) FROM up;
-- finds: nothing

-- case: the values of a lateral function
SELECT sum(n) FROM orders o, generate_series(1, o.id) AS n;
-- finds: nothing

-- case: the column is renamed at each level
SELECT sum(c) FROM (SELECT b AS c FROM (SELECT amount AS a FROM orders JOIN order_lines ON order_id = id) AS x (b)) AS y;
-- finds: JOIN_REPEATS_ROWS
-- says: The total of amount is probably too high

-- case: max only hands on the amount of the order that is grouped by
SELECT sum(x) FROM (SELECT max(o.amount) AS x FROM orders o JOIN order_lines l ON l.order_id = o.id GROUP BY o.id, l.product_id) AS s;
-- finds: JOIN_REPEATS_ROWS

-- case: only the table that repeats rows is blamed
SELECT p.category, o.status, sum(o.amount) FROM products p JOIN order_lines l ON l.product_id = p.id JOIN orders o ON o.id = l.order_id GROUP BY 1, 2;
-- finds: JOIN_REPEATS_ROWS
-- says: up to 2 times, once for each match in order lines.

-- case: a count of keys that a join repeats
SELECT c.tier, count(o.id) FROM customers c JOIN orders o ON o.customer_id = c.id JOIN order_lines l ON l.order_id = o.id GROUP BY 1;
-- finds: JOIN_REPEATS_ROWS
-- says: The order count is probably too high

-- case: a count of rows that is named after what they repeat
SELECT count(*) AS total_orders FROM orders o JOIN order_lines l ON l.order_id = o.id;
-- finds: JOIN_REPEATS_ROWS

-- case: and so with no join
SELECT count(customer_id) AS paying_customers FROM orders;
-- finds: JOIN_REPEATS_ROWS

-- case: a count that is named after its rows
SELECT count(*) AS order_lines, count(*) AS lines_per_order, count(DISTINCT o.id) AS orders FROM orders o JOIN order_lines l ON l.order_id = o.id;
-- finds: nothing

-- case: a count whose rows could repeat and do not
SELECT l.product_id, count(*) AS orders FROM orders o JOIN order_lines l ON l.order_id = o.id GROUP BY 1;
-- finds: nothing

-- case: within one customer, its key only stands for a row
SELECT c.name, count(c.id) AS customer_count FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY 1;
-- finds: nothing

-- case: a customer with no orders is counted as having one
SELECT c.name, count(*) FROM customers c LEFT JOIN orders o ON o.customer_id = c.id GROUP BY 1;
-- finds: UNMATCHED_ROW_COUNTED

-- case: unless the matches are counted
SELECT c.name, count(o.id) FROM customers c LEFT JOIN orders o ON o.customer_id = c.id GROUP BY 1;
-- finds: nothing

-- case: or those with no match are what is sought
SELECT c.tier, count(*) FROM customers c LEFT JOIN orders o ON o.customer_id = c.id WHERE o.id IS NULL GROUP BY 1;
-- finds: nothing

-- case: a join of keys that identify different things
SELECT l.line, c.name FROM order_lines l JOIN customers c ON c.id = l.order_id;
-- finds: JOIN_ON_UNRELATED_KEYS

-- case: a join of two ids where a foreign key says otherwise
SELECT o.amount, c.name FROM orders o JOIN customers c ON c.id = o.id;
-- finds: JOIN_ON_UNRELATED_KEYS

-- case: a join inside a materialised view
SELECT sum(amount) FROM stored_details;
-- finds: JOIN_REPEATS_ROWS

-- case: a union drops equal amounts
SELECT sum(amount) FROM (SELECT amount FROM orders WHERE id = 1 UNION SELECT amount FROM orders WHERE id > 1) AS both_parts;
-- finds: SUM_OF_DISTINCT_VALUES

-- case: a union that has the key drops only repeated rows
SELECT sum(amount) FROM (SELECT id, amount FROM orders UNION SELECT id, amount FROM orders WHERE id > 1) AS both_parts;
-- finds: nothing

-- case: totals by label have to overlap, so that is only stated
SELECT b.label, sum(o.amount) FROM orders o JOIN order_labels b ON b.order_id = o.id GROUP BY 1;
-- says: These totals overlap, so do not add them up

-- case: but not once they are added up
SELECT sum(total) FROM (SELECT b.label, sum(o.amount) AS total FROM orders o JOIN order_labels b ON b.order_id = o.id GROUP BY 1) AS labels;
-- says: add up to too much

-- case: a generated month with no orders is counted as having one
SELECT m, count(*) FROM generate_series(date '2026-09-01', date '2026-10-01', interval '1 month') AS m LEFT JOIN orders o ON date_trunc('month', o.placed_at) = m GROUP BY 1;
-- finds: UNMATCHED_ROW_COUNTED

-- case: a count of the rows whose look-up found something
SELECT count(c.id) AS matched FROM orders o LEFT JOIN customers c ON c.id = o.customer_id;
-- finds: nothing
