CREATE TYPE tier AS ENUM ('SMB', 'ENT', 'Trial');
CREATE TABLE customers (id int PRIMARY KEY, name text NOT NULL, country text, tier tier, rating int, ransom text);
INSERT INTO customers VALUES
    (1, 'ACME Corp.', 'Australia', 'ENT', 5, 'Swordfish'),
    (2, 'Globex', 'Germany', 'SMB', 5, NULL),
    (3, 'Société Générale', 'East Germany', 'ENT', NULL, NULL),
    (4, 'Initech North', 'Sudan', 'SMB', 2, NULL),
    (5, 'Initech South', 'United Kingdom', 'SMB', 1, NULL),
    (6, 'O''Neil 100% Wool', 'Россия', 'SMB', 1, NULL),
    (7, '北京烤鸭公司', NULL, 'SMB', 1, NULL);

CREATE TABLE orders (
    id int PRIMARY KEY, customer_id int REFERENCES customers, amount numeric NOT NULL, status text, placed_at timestamptz NOT NULL);
INSERT INTO orders VALUES
    (1, 1, 100, 'paid', '2026-10-31 15:00+00'),
    (2, 1, 100, 'cancelled', '2026-11-30 09:00+00'),
    (3, 2, 400, 'not shipped', '2026-12-30 12:00+00');

CREATE TABLE products (id int PRIMARY KEY, name text, category text, price numeric);
INSERT INTO products VALUES (1, 'Bolt', 'Parts', 10), (2, 'Nut', 'Parts', 5), (3, 'Saw', 'Tools', 30);

CREATE TABLE order_lines (
    order_id int NOT NULL REFERENCES orders, line int, product_id int REFERENCES products, quantity int NOT NULL, PRIMARY KEY (order_id, line));
INSERT INTO order_lines VALUES (1, 1, 1, 2), (1, 2, 2, 1), (1, 3, 3, 1), (2, 1, 1, 4), (2, 2, 3, 1), (3, 1, 3, 2);

-- Has one row per order, but no key constraint that guarantees it.
CREATE TABLE shipments (order_id int, fee numeric);
INSERT INTO shipments VALUES (1, 5), (2, 5), (3, 9);

CREATE TABLE tickets (id int PRIMARY KEY, customer_id int, meta jsonb, opened_on date);
INSERT INTO tickets VALUES
    (1, 1, '{"channel": "email"}', '2026-11-01'),
    (2, 1, '{"channel": "phone"}', '2026-12-15'),
    (3, NULL, '{"channel": "email"}', '2027-01-02');

CREATE TABLE visits (id int PRIMARY KEY, seen_at timestamp);
INSERT INTO visits SELECT n, timestamp '2026-10-01 10:00' + n * interval '1 day' FROM generate_series(0, 70) AS n;

CREATE TABLE emissions (country text, year int, co2 numeric);
INSERT INTO emissions VALUES ('Chad', 2022, 1), ('Chad', 2023, 2), ('Peru', 2023, NULL);

CREATE TABLE "user" (id int);
INSERT INTO "user" VALUES (1), (2), (3);

CREATE VIEW plain_orders AS SELECT id, amount FROM orders;
CREATE VIEW order_details AS SELECT o.id, o.amount, l.quantity FROM orders o JOIN order_lines l ON l.order_id = o.id;
CREATE VIEW order_report AS SELECT * FROM order_details;
CREATE MATERIALIZED VIEW stored_details AS SELECT * FROM order_details;

CREATE TABLE order_labels (order_id int REFERENCES orders, label text, PRIMARY KEY (order_id, label));
INSERT INTO order_labels VALUES (1, 'gift'), (1, 'rush'), (3, 'rush');

CREATE TABLE payments (order_id int, amount numeric, currency text, tags varchar[]);
INSERT INTO payments VALUES (1, 100, 'USD', '{VIP}'), (2, 90, 'EUR', '{late}'), (3, 400, 'USD', NULL);
ANALYZE;
