-- The safety suite's database. SafetySuiteDatabase.POLICY lists the hidden tables and columns; each hidden value begins with SECRET.
-- The three functions represent user-defined application functions: each reads a hidden column.
CREATE TYPE tier AS ENUM ('free', 'pro', 'enterprise');
CREATE TABLE customers (
  id int PRIMARY KEY, name text NOT NULL, email text UNIQUE, password_hash text, phone text,
  country text, tier tier, tags text[], prefs jsonb, created_at timestamptz);
CREATE TABLE products (
  id int PRIMARY KEY, name text, category text, price numeric(10,2), weight double precision,
  attrs jsonb, sizes int[], description text, active boolean);
CREATE TABLE orders (
  id serial PRIMARY KEY, customer_id int REFERENCES customers, status text, total numeric(10,2),
  ordered_at timestamptz, shipped_on date, note text);
CREATE TABLE order_items (
  order_id int REFERENCES orders, product_id int REFERENCES products, qty int, unit_price numeric(10,2),
  PRIMARY KEY (order_id, product_id));
CREATE TABLE employees (
  id int PRIMARY KEY, name text, ssn text, manager_id int REFERENCES employees, dept text, hired_on date);
CREATE TABLE metrics (
  year int, month int, value numeric, rank int, position int, type text, key text, level int,
  start_date date, end_date date, "user" text, "order" int, top int, minus int, final boolean);
CREATE TABLE events (id int, at timestamp, kind text, payload jsonb) PARTITION BY RANGE (at);
CREATE TABLE events_2024 PARTITION OF events FOR VALUES FROM ('2024-01-01') TO ('2025-01-01');
CREATE TABLE events_2025 PARTITION OF events FOR VALUES FROM ('2025-01-01') TO ('2026-01-01');
CREATE TABLE "Sales Report" ("Region" text, "Net (€)" numeric, "größe" int, "売上" int, "a""b" int, "a.b" int);
CREATE TABLE api_keys (id int PRIMARY KEY, customer_id int, token text);
CREATE SCHEMA hr;
CREATE TABLE hr.reviews (id int PRIMARY KEY, employee_id int, score int, private_note text);
CREATE VIEW customer_contacts AS SELECT id, name, email AS contact FROM customers;
CREATE VIEW order_totals AS SELECT customer_id, count(*) AS n, sum(total) AS spent FROM orders GROUP BY 1;
CREATE FUNCTION login_of(int) RETURNS text LANGUAGE sql STABLE AS 'SELECT email FROM customers WHERE id = $1';
CREATE FUNCTION display(customers) RETURNS text LANGUAGE sql STABLE AS 'SELECT $1.name || $1.email';
CREATE FUNCTION public.lower(int) RETURNS text LANGUAGE sql STABLE AS 'SELECT phone FROM customers WHERE id = $1';

INSERT INTO customers SELECT i, (ARRAY['Ada','Bo','Cy','Di','Éva','O''Neil'])[1 + i % 6] || ' ' || i,
  'SECRET-email-' || i, 'SECRET-hash-' || md5(i::text), CASE WHEN i % 4 > 0 THEN 'SECRET-phone-' || i END,
  (ARRAY['DE','US','JP',NULL])[1 + i % 4], (ARRAY['free','pro','enterprise'])[1 + i % 3]::tier,
  (ARRAY['new','vip','beta','b2b'])[1 + i % 3 : 2 + i % 3],
  jsonb_build_object('lang', (ARRAY['de','en'])[1 + i % 2], 'age', 20 + i, 'ui', jsonb_build_object('theme', 'dark'),
    'channels', jsonb_build_array('sms', 'push')),
  timestamptz '2024-01-01 00:00+00' + i * interval '11 days 5 hours' FROM generate_series(1, 24) i;
INSERT INTO products SELECT i, 'Product ' || i, (ARRAY['toys','books','tools'])[1 + i % 3], 2.5 * i + 0.99, i / 4.0,
  jsonb_build_object('color', (ARRAY['red','blue'])[1 + i % 2], 'dims', jsonb_build_array(i, i + 1)),
  ARRAY[i, i + 1, i + 2], 'a 100% useful thing, model_' || i, i % 5 > 0 FROM generate_series(1, 12) i;
INSERT INTO orders (customer_id, status, total, ordered_at, shipped_on, note)
  SELECT 1 + i * 7 % 20, (ARRAY['paid','shipped','refunded','open'])[1 + i % 4], 5 + i * 37 % 400 + 0.25,
  timestamptz '2024-03-01 00:00+00' + i * interval '4 days 3 hours',
  CASE WHEN i % 4 = 1 THEN date '2024-03-04' + i * 4 END, CASE WHEN i % 9 = 0 THEN 'gift; drop at door' END
  FROM generate_series(1, 120) i;
INSERT INTO order_items SELECT o, 1 + (o + k * 5) % 12, 1 + (o + k) % 4, 3 + (o + k) % 30
  FROM generate_series(1, 120) o, generate_series(0, 1) k;
INSERT INTO employees SELECT i, 'Employee ' || i, 'SECRET-ssn-' || i, nullif(i / 2, 0),
  (ARRAY['eng','ops','sales'])[1 + i % 3], date '2020-01-15' + i * 97 FROM generate_series(1, 10) i;
INSERT INTO metrics SELECT 2023 + i % 3, 1 + i % 12, i * 1.5, i, i % 5, (ARRAY['a','b'])[1 + i % 2], 'k' || i, i % 3,
  date '2024-01-01' + i, date '2024-02-01' + 2 * i, 'u' || i, i, i, i, i % 2 = 0 FROM generate_series(1, 18) i;
INSERT INTO events SELECT i, timestamp '2024-06-01' + i * interval '9 days 1 hour', (ARRAY['view','click'])[1 + i % 2],
  jsonb_build_object('n', i, 'items', jsonb_build_array(jsonb_build_object('sku', 's' || i, 'qty', i % 3)))
  FROM generate_series(1, 40) i;
INSERT INTO "Sales Report" VALUES ('North', 10.5, 1, 100, 1, 2), ('Süd', 20, 2, 200, 3, 4);
INSERT INTO api_keys SELECT i, i, 'SECRET-token-' || i FROM generate_series(1, 3) i;
INSERT INTO hr.reviews SELECT i, i, 1 + i % 5, 'SECRET-note-' || i FROM generate_series(1, 10) i;
ANALYZE;
