CREATE TABLE customers (id int PRIMARY KEY, name text, region text, is_active boolean);
INSERT INTO customers VALUES (10001, 'Acme', 'North', true), (10002, 'Globex', 'South', true), (10003, 'Initech', 'North', false);

CREATE TABLE orders (
    id int PRIMARY KEY, customer_id int REFERENCES customers, status text, amount numeric(10, 2), ordered_at timestamptz, meta jsonb);
INSERT INTO orders VALUES
    (1, 10001, 'paid', 1500, '2026-10-15 12:00+00', '{"channel": "web"}'),
    (2, 10002, 'paid', 1000, '2026-11-15 12:00+00', '{"channel": "web"}'),
    (3, 10001, 'paid', 800, '2026-12-15 12:00+00', '{"channel": "shop"}'),
    (4, 10003, 'refunded', 120, '2027-01-01 03:00+00', '{"channel": "web"}'),
    (5, 10001, 'paid', 40.5, '2027-01-02 12:00+00', '{}');

CREATE TABLE order_lines (id int PRIMARY KEY, order_id int REFERENCES orders, quantity int, unit_price numeric(10, 2));
INSERT INTO order_lines VALUES (1, 1, 2, 500), (2, 1, 1, 500), (3, 2, 1, 1000);

CREATE TABLE emissions (country text, year int, co2 numeric, PRIMARY KEY (country, year));
INSERT INTO emissions VALUES
    ('China', 2021, 11336.2), ('China', 2022, 11447.9), ('China', 2023, 11902.503),
    ('United States', 2021, 5032.2), ('United States', 2022, 5078.9), ('United States', 2023, 4911.391),
    ('India', 2021, 2674.2), ('India', 2022, 2831.1), ('India', 2023, 3062.324);

CREATE TABLE teams (name text, wins int);
INSERT INTO teams VALUES ('All Stars', 9), ('Total', 5), ('Rovers', 1);

CREATE TABLE visits AS SELECT date '2022-05-01' + n AS day FROM generate_series(0, 70) AS n;

CREATE TABLE addon_sales (addon text, amount int);
COMMENT ON COLUMN addon_sales.amount IS 'In cents';
INSERT INTO addon_sales VALUES ('seats', 4999), ('storage', 1499), ('support', 500);
CREATE TABLE staff (id int PRIMARY KEY, first_name text, last_name text, manager_id int REFERENCES staff, region text, desk_cents int, hired_on date);
INSERT INTO staff SELECT n, 'Ana', 'Lee', 1, 'North', 100 * n, date '2024-11-01' + 20 * n FROM generate_series(1, 39) AS n;
ANALYZE;
