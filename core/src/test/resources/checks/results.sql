-- case: a ratio of counts
SELECT 100 * count(*) FILTER (WHERE status = 'paid') / count(*) FROM orders;
-- finds: WHOLE_NUMBER_DIVISION

-- case: a ratio cast too late
SELECT round((sum(quantity) / count(*))::numeric, 2) FROM order_lines;
-- finds: WHOLE_NUMBER_DIVISION

-- case: a ratio in a filter, through a CTE
WITH o AS (SELECT order_id, sum(quantity) AS q, count(*) AS n FROM order_lines GROUP BY 1) SELECT order_id FROM o WHERE q / nullif(n, 0) > 1;
-- finds: WHOLE_NUMBER_DIVISION

-- case: a division that comes out even
SELECT count(*) / count(DISTINCT order_id) FROM order_lines;
-- finds: nothing

-- case: exact division
SELECT 100.0 * sum(quantity) / count(*) FROM order_lines;
-- finds: nothing

-- case: bands and floors are meant
SELECT year / 10 * 10, floor(count(*) / 2) FROM emissions GROUP BY 1;
-- finds: nothing

-- case: NOT IN over a NULL
SELECT name FROM customers WHERE id NOT IN (SELECT customer_id FROM tickets);
-- finds: NOT_IN_OVER_NULLS, NO_ROWS

-- case: the same as ALL, over a CTE
WITH t AS (SELECT customer_id FROM tickets) SELECT count(*) FROM customers WHERE id <> ALL (SELECT customer_id FROM t);
-- finds: NOT_IN_OVER_NULLS, AGGREGATE_OVER_NOTHING

-- case: the same with NOT in front
SELECT name FROM customers WHERE NOT (id IN (SELECT customer_id FROM tickets)) OR id = 2;
-- finds: NOT_IN_OVER_NULLS

-- case: NOT IN over a nullable column that holds no NULL
SELECT name FROM customers WHERE id NOT IN (SELECT customer_id FROM orders);
-- finds: nothing

-- case: a ranking led by NULL
SELECT name, rating FROM customers ORDER BY rating DESC LIMIT 3;
-- finds: RANKING_LED_BY_NULL

-- case: by a total that a left join leaves NULL
SELECT c.name, sum(o.amount) AS spent FROM customers c LEFT JOIN orders o ON o.customer_id = c.id GROUP BY c.name ORDER BY spent DESC;
-- finds: RANKING_LED_BY_NULL

-- case: by a value that is not shown
SELECT name FROM customers ORDER BY rating DESC LIMIT 1;
-- finds: RANKING_LED_BY_NULL

-- case: in a window
SELECT name FROM (SELECT name, rank() OVER (ORDER BY rating DESC) AS place FROM customers) AS r WHERE place = 1;
-- finds: RANKING_LED_BY_NULL

-- case: in a sub-query
SELECT name FROM customers WHERE id = (SELECT id FROM customers ORDER BY rating DESC LIMIT 1);
-- finds: RANKING_LED_BY_NULL

-- case: NULLS LAST
SELECT name, rating FROM customers ORDER BY rating DESC NULLS LAST LIMIT 2;
-- finds: nothing

-- case: a tie for first place
SELECT name FROM customers ORDER BY rating DESC NULLS LAST LIMIT 1;
-- finds: TIE_AT_CUT_OFF
-- says: There is a tie for first place: 1 other with the same value was left out.

-- case: a tie that a second key only hides
SELECT country, count(*) FROM customers GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 3;
-- finds: TIE_AT_CUT_OFF
-- says: place 3: 4 others

-- case: no rows
SELECT id FROM orders WHERE amount > 1000;
-- finds: NO_ROWS

-- case: a zero that stands for no rows
SELECT 'large' AS kind, coalesce(sum(amount), 0) FROM orders WHERE amount > 1000;
-- finds: AGGREGATE_OVER_NOTHING

-- case: a zero that was counted
SELECT sum(amount - amount) FROM orders;
-- finds: nothing

-- case: a column with no values
SELECT country, co2 FROM emissions WHERE country = 'Peru';
-- finds: EMPTY_COLUMN
-- says: There is no value for CO2.

-- case: duplicate rows
SELECT c.name FROM customers c JOIN orders o ON o.customer_id = c.id;
-- finds: DUPLICATE_ROWS
-- says: 1 of the 3 rows is the same

-- case: columns in brackets
SELECT (name, country) FROM customers;
-- finds: COLUMNS_GLUED

-- case: a name joined to its figure
SELECT status || ': ' || sum(amount) FROM orders GROUP BY status;
-- finds: COLUMNS_GLUED

-- case: two texts joined are one value
SELECT name || ' ' || category FROM products;
-- finds: nothing

-- case: more rows than are fetched
SELECT n FROM generate_series(1, 500) AS n;
-- finds: CUT_OFF

-- case: a table named as a keyword is read as the table
SELECT count(*) FROM user;
-- rows: 3
-- finds: nothing

-- case: one even division inside another
SELECT 8 * count(*) / (count(*) / 3) FROM order_lines;
-- finds: nothing

-- case: a select list that ends in a bracket
SELECT (name) FROM customers ORDER BY rating DESC LIMIT 1;
-- finds: RANKING_LED_BY_NULL

-- case: a total over several currencies
SELECT sum(amount) FROM payments;
-- finds: MIXED_CURRENCIES

-- case: a total for each currency
SELECT currency, sum(amount) FROM payments GROUP BY 1;
-- finds: nothing

-- case: totals that each happen to have one currency
SELECT order_id, sum(amount) FROM payments GROUP BY 1;
-- finds: nothing

-- case: leaving out one country leaves out those with none
SELECT count(*) FROM customers WHERE country <> 'Germany';
-- finds: BLANKS_LEFT_OUT
-- says: Rows of customers with no country were left out too.

-- case: but not if another filter has
SELECT count(*) FROM customers WHERE country NOT IN ('Germany') AND id < 5;
-- finds: nothing

-- case: a tie that runs on beyond the rows fetched ahead
SELECT id, id / 100 * 100 AS band FROM visits ORDER BY band LIMIT 2;
-- says: There is a tie for place 2: at least 20 others with the same value were left out.
