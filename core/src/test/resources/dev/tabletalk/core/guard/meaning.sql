-- case: a star gives the visible columns
SELECT * FROM customers WHERE id = 1
-- gives: id, name, handle, tier, extras / 1, Ada, ADA, pro, {"a": 1}
-- case: a table called user is the table
SELECT count(*), max(user.id), max(user) FROM user
-- gives: count, max, max / 3, 3, c
-- case: mixed-case names are mended through sub-selects
SELECT s.createdAt FROM (SELECT SalesOrder.createdAt FROM SalesOrder) s ORDER BY createdAt
-- gives: createdAt / 2026-01-02
-- case: a quoted alias is found without its quotes
SELECT sum(total) AS "Revenue" FROM "Orders" GROUP BY customer_id ORDER BY Revenue
-- gives: Revenue / 5 / 30
-- case: a table off the search path is found when only one schema has it
SELECT depots.id FROM depots
-- gives: id / 7
-- case: grouping by the key of a table with hidden columns
SELECT c.name AS who, sum(o.total) FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY c.id ORDER BY c.tier
-- gives: who, sum / Bo, 5 / Ada, 30
-- case: grouping by the key, with a column that cannot be grouped
SELECT extras ->> 'a' AS a FROM customers GROUP BY id ORDER BY id
-- gives: a / 1 / 2
-- case: grouping by the key, with a star over a column that cannot be grouped
SELECT c.*, count(*) FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY c.id HAVING count(*) = 2
-- gives: id, name, handle, tier, extras, count / 1, Ada, ADA, pro, {"a": 1}, 2
-- case: citext ignores case and an enum cast resolves
SELECT name FROM customers WHERE handle = 'ada' AND tier = 'pro'::tier AND 'A'::citext = 'a'
-- gives: name / Ada
-- case: an allowed name does not reach an overload
SELECT upper('a'::varchar)
-- gives: upper / A
-- case: functions that an admin allowed
SELECT with_tax(total), similarity(status, 'paid') FROM orders WHERE id = 2
-- gives: with_tax, similarity / 40, 1
-- case: the fields of a composite array
SELECT b.depth, (boxes[1]).width FROM orders, unnest(boxes) b
-- gives: depth, width / 2, 1
-- case: pasted no-break spaces, a byte order mark and trailing semicolons
{BOM}SELECT{NBSP}1 AS n;; -- done
-- gives: n / 1
-- case: the clock keeps its names and the asker's day
SELECT CURRENT_DATE, now(), LOCALTIMESTAMP(0), current_timestamp::date, LOCALTIME, (SELECT pg_catalog.now()::date)
-- gives: current_date, now, localtimestamp, current_timestamp, localtime, now / 2026-12-31, 2026-12-31 22:30:00.5-05, 2026-12-31 22:30:01, 2026-12-31, 22:30:00.5, 2026-12-31
-- case: age with one argument counts from today's midnight
SELECT age(placed), age(timestamp '2026-12-01 12:00'), age(now()) FROM orders WHERE id = 2
-- gives: age, age, age / 1 day, 29 days 12:00:00, -22:30:00.5
-- case: relative words are bound where they are dates, and only there
SELECT id, date 'tomorrow', 'today' AS word, 'yesterday 10:00'::timestamp AS t FROM orders WHERE placed = 'Today' AND status = 'today'
-- gives: id, date, word, t / 1, 2027-01-01, today, 2026-12-30 10:00:00
-- case: the clock as a grouping key and as a table
SELECT CURRENT_DATE - placed AS days, count(*) FROM orders, now() WHERE placed < now GROUP BY CURRENT_DATE - placed ORDER BY 1
-- gives: days, count / 0, 1 / 1, 1
-- case: a column that is rolled up beside the key is NULL in the subtotal
SELECT id, name, tier FROM customers WHERE id = 1 GROUP BY id, ROLLUP (tier) ORDER BY tier
-- gives: id, name, tier / 1, Ada, pro / 1, Ada, null
-- case: a key that every grouping set has
SELECT id, name FROM customers WHERE id = 1 GROUP BY GROUPING SETS ((id), (id, tier))
-- gives: id, name / 1, Ada / 1, Ada
-- case: grouping by a key through the alias of a join
SELECT j.id, j.name FROM (customers CROSS JOIN (SELECT 1 AS one) o) j GROUP BY j.id ORDER BY 1
-- gives: id, name / 1, Ada / 2, Bo
-- case: sorting a bracketed select that groups by a key
(SELECT id FROM customers GROUP BY id) ORDER BY name DESC
-- gives: id / 2 / 1
-- case: two tables of one name, neither with an alias
SELECT east.customers.*, public.customers.name FROM east.customers JOIN public.customers ON east.customers.id = public.customers.id
-- gives: id, name, name / 1, Eastern, Ada
-- case: an alias called version, with no AS
SELECT version.id FROM (VALUES (1)) version (id)
-- gives: id / 1
-- case: a sub-query tells its table from the outer one by their schemas
SELECT name FROM public.customers WHERE EXISTS (SELECT FROM east.customers WHERE east.customers.id = public.customers.id)
-- gives: name / Ada
-- case: an inner alias does not capture a name that has a schema
SELECT customers.name, count(customers) AS n FROM public.customers WHERE EXISTS (SELECT FROM orders customers WHERE public.customers.id = 2) GROUP BY id
-- gives: name, n / Bo, 1
