-- The operator's database "shop", as it was when state.sql was written. A week's revenue is 77 times its ISO week number.
CREATE TABLE orders AS
SELECT day::date AS placed_on, 11 * extract(week FROM day)::int AS amount, 3 AS margin
FROM generate_series(DATE '2027-02-01', DATE '2027-03-28', INTERVAL '1 day') AS day;
CREATE TABLE suppliers (id int PRIMARY KEY);
