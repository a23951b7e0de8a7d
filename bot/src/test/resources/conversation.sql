CREATE TABLE customers (id int PRIMARY KEY, name text NOT NULL, region text NOT NULL);
CREATE TABLE orders (id int PRIMARY KEY, customer_id int NOT NULL REFERENCES customers, amount numeric NOT NULL, placed_at timestamptz NOT NULL);
CREATE TABLE payroll (team text PRIMARY KEY, cost numeric NOT NULL);
CREATE TABLE suppliers (name text NOT NULL);
CREATE TABLE readings (id int PRIMARY KEY);

INSERT INTO customers VALUES (1, 'Acme', 'North'), (2, 'Globex', 'South'), (3, '=HYPERLINK("x")', 'West');
INSERT INTO orders VALUES
    (1, 1, 400.00, '2026-11-15 12:00+00'),
    (2, 2, 250.50, '2026-12-15 12:00+00'),
    (3, 3, -20.25, '2026-12-31 20:00+00');
INSERT INTO suppliers VALUES ('Initech Nordic'), ('Initech Iberia');
INSERT INTO payroll VALUES ('Design', 731), ('Support', 246);
INSERT INTO readings SELECT generate_series(1, 250001);
ANALYZE;
