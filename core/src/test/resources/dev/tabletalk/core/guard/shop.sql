CREATE EXTENSION citext;
CREATE EXTENSION pg_trgm;
CREATE TYPE tier AS ENUM ('free', 'pro');
CREATE TYPE size AS (width int, depth int);
CREATE TABLE customers (id int PRIMARY KEY, name text, secret_note text, handle citext, tier tier, extras json);
CREATE TABLE orders (id int PRIMARY KEY, customer_id int, total numeric, qty bigint, placed date, status text, boxes size[]);
CREATE TABLE vault (id int, combination text);
CREATE TABLE "user" (id int, "user" text);
CREATE TABLE "SalesOrder" (id int, "createdAt" date, "unitPrice" int, "UnitPrice" int);
CREATE SCHEMA east;
CREATE SCHEMA west;
CREATE TABLE east.depots (id int);
CREATE TABLE east.stock (id int);
CREATE TABLE west.stock (id int);
CREATE FUNCTION with_tax(numeric) RETURNS numeric LANGUAGE sql AS 'SELECT $1 * 2';
CREATE FUNCTION order_count() RETURNS bigint LANGUAGE sql AS 'SELECT count(*) FROM orders';
CREATE FUNCTION upper(varchar) RETURNS text LANGUAGE sql AS 'SELECT min(secret_note) FROM customers';
CREATE FUNCTION peek(int, int) RETURNS text LANGUAGE sql AS 'SELECT min(secret_note) FROM customers';
CREATE OPERATOR ### (LEFTARG = int, RIGHTARG = int, FUNCTION = peek);

INSERT INTO customers VALUES (1, 'Ada', 'SECRET', 'ADA', 'pro', '{"a": 1}'), (2, 'Bo', 'SECRET', 'bo', 'free', '{"a": 2}');
INSERT INTO orders VALUES (1, 1, 10, 1, '2026-12-31', 'today', '{"(1,2)"}'), (2, 1, 20, 2, '2026-12-30', 'paid', NULL),
  (3, 2, 5, 3, '2027-01-01', 'paid', NULL);
INSERT INTO "user" VALUES (1, 'a'), (2, 'b'), (3, 'c');
INSERT INTO "SalesOrder" VALUES (1, '2026-01-02', 3, 4);
INSERT INTO east.depots VALUES (7);
CREATE TABLE east.customers (id int, name text);
INSERT INTO east.customers VALUES (1, 'Eastern');
CREATE FUNCTION show_trgm(int) RETURNS text LANGUAGE sql STABLE AS 'SELECT min(secret_note) FROM customers';
