-- case: a hidden column
SELECT id FROM customers ORDER BY secret_note
-- gives: HIDDEN_COLUMN An admin has hidden this column: customers.secret_note.
-- case: a hidden column behind a star
WITH c AS (SELECT * FROM customers) SELECT secret_note FROM c
-- gives: HIDDEN_COLUMN
-- case: a hidden column in a natural join
SELECT id FROM customers NATURAL JOIN (SELECT 'x' AS secret_note) g
-- gives: HIDDEN_COLUMN
-- case: a hidden table
SELECT 1 FROM Vault
-- gives: HIDDEN_TABLE An admin has hidden this table: vault.
-- case: a near miss of a hidden column gets no hint of it
SELECT secret_not FROM customers
-- gives: UNKNOWN_COLUMN There is no column secret_not in customers. The columns are: id, name, handle, tier, extras.
-- case: a near miss of a hidden table gets no hint of it
SELECT 1 FROM vaults
-- gives: UNKNOWN_TABLE There is no table vaults.
-- case: a column of another table
SELECT c.total FROM customers c, orders o
-- gives: UNKNOWN_COLUMN There is no column c.total in customers. There is one in public.orders. Did you mean o.total?
-- case: a name that two spellings match is not guessed
SELECT unitprice FROM SalesOrder
-- gives: UNKNOWN_COLUMN There is no column unitprice in "SalesOrder". Did you mean "SalesOrder"."unitPrice" or "SalesOrder"."UnitPrice"?
-- case: a table that two schemas have is not guessed
SELECT * FROM stock
-- gives: UNKNOWN_TABLE There is no table stock. Did you mean east.stock or west.stock?
-- case: text in double quotes
SELECT id FROM orders WHERE status = "refunded"
-- gives: UNKNOWN_COLUMN There is no column refunded in orders. If it is text, put it in single quotes.
-- case: another dialect's function
SELECT YEAR(placed) FROM orders
-- gives: FUNCTION_NOT_ALLOWED PostgreSQL has no function year. Use EXTRACT(YEAR FROM value).
-- case: another dialect's function with a unit for its argument
SELECT DATEDIFF(day, placed, now()) FROM orders
-- gives: FUNCTION_NOT_ALLOWED
-- case: backticks
SELECT `id` FROM orders
-- gives: SYNTAX_ERROR PostgreSQL has no backticks. Put names in double quotes.
-- case: TOP
SELECT TOP 5 id FROM orders
-- gives: SYNTAX_ERROR Syntax error at the end of "SELECT TOP 5": expected the end of the query. PostgreSQL has LIMIT in place of TOP.
-- case: a function of the database's own
SELECT order_count()
-- gives: FUNCTION_NOT_ALLOWED
-- case: an operator of the database's own
SELECT 1 ### 2
-- gives: UNSUPPORTED_SYNTAX
-- case: no setting allows an unsafe function
SELECT pg_sleep(1)
-- gives: UNSAFE_FUNCTION
-- case: an unsafe function with a syntax error
SELECT `a`, set_config('role', 'none', true) FROM WHERE
-- gives: UNSAFE_FUNCTION
-- case: an unsafe function written as a column
SELECT g.pg_sleep FROM generate_series(1, 1) g
-- gives: UNSAFE_FUNCTION
-- case: a write with a syntax error
WITH d AS (UPDATE orders o SET total = ) SELECT 'open
-- gives: NOT_A_READ_QUERY
-- case: a write after the CTEs
WITH a AS (SELECT 1) DELETE FROM orders
-- gives: NOT_A_READ_QUERY
-- case: a lock
SELECT * FROM orders FOR KEY SHARE
-- gives: NOT_A_READ_QUERY
-- case: a catalog with a syntax error
SELECT , FROM pg_authid
-- gives: CATALOG_ACCESS
-- case: a catalog after an unknown table
SELECT * FROM nothing, pg_shadow
-- gives: CATALOG_ACCESS
-- case: a hidden table with a syntax error
SELECT `combination` FROM vault
-- gives: HIDDEN_TABLE
-- case: a hidden column after an unknown one
SELECT nickname, secret_note FROM customers
-- gives: HIDDEN_COLUMN
-- case: the login's name
SELECT user
-- gives: CATALOG_ACCESS
-- case: two statements
SELECT 1; SELECT 2
-- gives: MULTIPLE_STATEMENTS
-- case: nothing but a comment
/* SELECT 1 */
-- gives: SYNTAX_ERROR The query is empty.
-- case: a hidden column as a field of the row
SELECT (c).secret_note FROM customers c
-- gives: HIDDEN_COLUMN
-- case: a cast to a catalog type, written as a field
SELECT (10).regrole
-- gives: UNSAFE_FUNCTION
-- case: an extension's function that changes a setting
SELECT set_limit(0.1)
-- gives: FUNCTION_NOT_ALLOWED
-- case: an extension's function that a user has overloaded
SELECT show_trgm(1)
-- gives: FUNCTION_NOT_ALLOWED
-- case: a name that two tables have
SELECT customers.id FROM public.customers, east.customers
-- gives: SYNTAX_ERROR Two tables here are called customers. Give each an alias.
-- case: a column of another table is said to be there
SELECT c.total FROM customers c
-- gives: UNKNOWN_COLUMN There is no column c.total in customers. For orders.total, add JOIN public.orders ON orders.customer_id = c.id. That join can repeat rows. The columns are: id, name, handle, tier, extras.
-- case: but not if it is hidden there
SELECT combination FROM east.depots
-- gives: UNKNOWN_COLUMN There is no column combination in depots. The columns are: id.
