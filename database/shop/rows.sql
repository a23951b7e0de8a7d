-- Fills the tables of schema.sql with 24 whole months and the current month up to today. The rows depend only on the date.
-- SET tabletalk.today = '2027-01-02' overrides the date.

-- A deterministic replacement for random(): returns a number in [0, 1) that depends only on purpose and seed.
CREATE FUNCTION pg_temp.chance(purpose text, seed bigint) RETURNS float8 LANGUAGE sql STABLE
    AS $$ SELECT ('x' || left(md5(purpose || seed::text), 7))::bit(28)::integer / 268435456.0::float8 $$;

-- Returns the element of options that chance selects. Lower indexes are more probable.
CREATE FUNCTION pg_temp.pick(options text[], chance float8) RETURNS text LANGUAGE sql IMMUTABLE
    AS $$ SELECT options[1 + floor(chance ^ 1.7 * cardinality(options))::integer] $$;

CREATE TEMPORARY TABLE period AS
SELECT today, (date_trunc('month', today::timestamp) - interval '24 months')::date AS first_day
FROM coalesce(nullif(current_setting('tabletalk.today', true), '')::date, current_date) AS today;

-- Order volume grows by about a third a year, peaks before Christmas and is low at weekends.
CREATE TEMPORARY TABLE days AS
SELECT day, age,
       (1 + age / 1000.0)
           * (ARRAY[0.84, 0.92, 0.98, 1.00, 1.03, 0.97, 0.88, 0.86, 1.04, 1.12, 1.30, 1.36])[extract(month FROM day)]
           * CASE WHEN extract(isodow FROM day) > 5 THEN 0.4 ELSE 1 END AS trade
FROM period, generate_series(0, today - first_day) AS age, LATERAL (SELECT first_day + age AS day) AS dated;
ANALYZE period, days;

-- The first 100 customers sign up before the first order. After them, one signs up about every five days.
INSERT INTO customers
SELECT id, name, segment, country,
       CASE WHEN country IN ('United States', 'Canada') THEN 'North America'
            WHEN country IN ('Japan', 'Australia', 'Singapore') THEN 'Asia Pacific'
            WHEN country IN ('Brazil', 'Mexico') THEN 'Latin America'
            ELSE 'Europe' END,
       first_day + (id - 101) * 5 + floor(pg_temp.chance('signup', id) * 5)::integer,
       'orders@' || regexp_replace(lower(name), '[^a-z]', '', 'g') || '.example',
       format('+1 %s 555 01%s', 202 + id / 100, to_char(id % 100, 'FM00')),
       'XX' || to_char(id * 7919, 'FM00000000')
FROM period, generate_series(1, 240) AS id,
     LATERAL (SELECT
         (ARRAY['Amberfen', 'Birchlow', 'Cinderby', 'Dunmarrow', 'Elmwick', 'Foxmere', 'Glenharrow', 'Hazelcombe',
                'Ivorydale', 'Junipine', 'Kestrelby', 'Larkfen', 'Mossgrove', 'Nettlewick', 'Otterlow', 'Pebblemere',
                'Quillhaven', 'Rookfen', 'Saffronby', 'Thistlemere', 'Umberlow', 'Violetfen', 'Wrenmarrow',
                'Yarrowick'])[1 + (id - 1) % 24] AS place,
         (ARRAY['Café', 'Hotels', 'Labs', 'Bakery', 'Bistro', 'Espresso Bar', 'Resorts', 'Studios', 'Grocers',
                'Kitchen'])[1 + ((id - 1) % 24 + (id - 1) / 24) % 10] AS trade) AS words,
     LATERAL (SELECT
         place || ' ' || trade AS name,
         CASE WHEN trade IN ('Hotels', 'Resorts') THEN 'Hotel'
              WHEN trade IN ('Labs', 'Studios') THEN 'Office'
              WHEN trade IN ('Bistro', 'Kitchen') THEN 'Restaurant'
              WHEN trade = 'Grocers' THEN 'Retail'
              ELSE 'Cafe' END AS segment,
         pg_temp.pick(ARRAY['United States', 'United Kingdom', 'Germany', 'Canada', 'Japan', 'France', 'Australia',
                            'Brazil', 'Netherlands', 'Mexico', 'Austria', 'Singapore'],
                      pg_temp.chance('country', id)) AS country) AS described;

INSERT INTO products VALUES
    (1, 'House Blend 1 kg', 'Coffee', 22.00, 12.10),
    (2, 'Espresso Roast 1 kg', 'Coffee', 26.00, 13.80),
    (3, 'Oat Milk Case', 'Supplies', 31.00, 22.30),
    (4, 'Colombia Single Origin 1 kg', 'Coffee', 34.00, 19.40),
    (5, 'Paper Cups (500)', 'Supplies', 42.00, 27.70),
    (6, 'Breakfast Tea 500 g', 'Tea', 18.00, 7.20),
    (7, 'Ethiopia Single Origin 1 kg', 'Coffee', 38.00, 22.00),
    (8, 'Decaf Blend 1 kg', 'Coffee', 27.00, 15.90),
    (9, 'Green Tea 500 g', 'Tea', 24.00, 10.10),
    (10, 'Filter Papers (1000)', 'Supplies', 14.00, 6.30),
    (11, 'Chai Spice 500 g', 'Tea', 21.00, 9.20),
    (12, 'Matcha 250 g', 'Tea', 46.00, 24.80),
    (13, 'Vanilla Syrup', 'Supplies', 9.50, 3.90),
    (14, 'Milk Jug', 'Equipment', 19.00, 8.40),
    (15, 'Pour-Over Kettle', 'Equipment', 85.00, 52.70),
    (16, 'Burr Grinder', 'Equipment', 420.00, 290.00),
    (17, 'Batch Brewer', 'Equipment', 690.00, 483.00),
    (18, 'Espresso Machine', 'Equipment', 1450.00, 1073.00),
    (19, 'Cold Brew Keg', 'Cold Drinks', 64.00, 33.30),
    (20, 'Iced Tea Case', 'Cold Drinks', 36.00, 17.60),
    (21, 'Holiday Gift Box', 'Gifts', 48.00, 21.10),
    (22, 'Tasting Set', 'Gifts', 29.00, 13.60),
    (23, 'Sample Roaster', 'Equipment', 2900.00, 2150.00);

-- Older customers order more, every 30th customer never orders, and the app's share of orders increases.
CREATE TEMPORARY TABLE placed AS
SELECT (row_number() OVER (ORDER BY day, nth))::integer AS id, day AS order_date,
       CASE WHEN drawn % 30 = 0 THEN drawn - 1 ELSE drawn END AS customer_id,
       CASE WHEN pg_temp.chance('cancelled', seed) < 0.04 THEN 'cancelled'
            WHEN today - day < 2 THEN 'pending'
            WHEN today - day < 6 THEN 'shipped'
            ELSE 'delivered' END::order_status AS status,
       CASE WHEN pg_temp.chance('app', seed) < 0.08 + age / 2400.0 THEN 'app'
            ELSE pg_temp.pick(ARRAY['web', 'sales rep'], pg_temp.chance('channel', seed)) END AS channel
FROM period, days,
     generate_series(1, round(trade * (8 + 3 * pg_temp.chance('orders', age)))::integer) AS nth,
     LATERAL (SELECT age * 100 + nth AS seed) AS seeded,
     LATERAL (SELECT 1 + floor(pg_temp.chance('customer', seed) ^ 1.5 * least(240, 100 + age / 5))::integer AS drawn)
         AS chosen;
ANALYZE placed, customers, products;

-- Cold drinks sell in summer and gifts before Christmas. Hotels buy in bulk, at a discount.
CREATE TEMPORARY TABLE lines AS
WITH drawn AS MATERIALIZED (
    SELECT DISTINCT placed.id AS order_id, customer_id,
           CASE WHEN pg_temp.chance('cold', seed) < 0.11 - 0.09 * cos((extract(doy FROM order_date)::float8 - 15) / 58.1)
                    THEN 19 + seed % 2
                WHEN pg_temp.chance('gift', seed) < CASE WHEN extract(month FROM order_date) > 10 THEN 0.16 ELSE 0.02 END
                    THEN 21 + seed % 3 / 2
                ELSE 1 + floor(pg_temp.chance('product', seed) ^ 2 * 17.3)::integer END AS product_id
    FROM placed,
         generate_series(1, 1 + floor(pg_temp.chance('lines', id) * 4)::integer) AS nth,
         LATERAL (SELECT id * 5 + nth AS seed) AS seeded)
SELECT order_id, product_id,
       CASE WHEN list_price > 80 THEN 1
            ELSE 2 + floor(pg_temp.chance('quantity', order_id * 100 + product_id)
                           * CASE segment WHEN 'Hotel' THEN 20 WHEN 'Office' THEN 6 ELSE 11 END)::integer END AS quantity,
       round(list_price * CASE segment WHEN 'Hotel' THEN 0.9 ELSE 1 END, 2) AS unit_price
FROM drawn
JOIN products ON products.id = product_id
JOIN customers ON customers.id = customer_id;

INSERT INTO orders
SELECT id, customer_id, order_date, status, channel, total
FROM placed
JOIN (SELECT order_id AS id, sum(quantity * unit_price) AS total FROM lines GROUP BY order_id) AS totals USING (id)
ORDER BY id;

INSERT INTO order_lines
SELECT order_id, product_id, quantity, unit_price, quantity * unit_price FROM lines ORDER BY order_id, product_id;

INSERT INTO refunds
SELECT row_number() OVER (ORDER BY refund_date, id), id, refund_date,
       round(total * CASE WHEN pg_temp.chance('share', id) < 0.4 THEN 1 ELSE 0.3 END, 2),
       pg_temp.pick(ARRAY['damaged in transit', 'late delivery', 'wrong item', 'quality', 'changed mind'],
                    pg_temp.chance('reason', id))
FROM period, orders,
     LATERAL (SELECT order_date + 6 + floor(pg_temp.chance('delay', id) * 14)::integer AS refund_date) AS dated
WHERE status = 'delivered' AND pg_temp.chance('refund', id) < 0.05 AND refund_date <= today;

-- One order in five leads to a ticket. Urgent tickets are resolved sooner, and shorter waits give higher satisfaction.
-- The tickets end at midnight UTC, so that the rows do not depend on the time of day.
INSERT INTO support_tickets
SELECT row_number() OVER (ORDER BY opened_at, id), customer_id,
       pg_temp.pick(ARRAY['delivery', 'billing', 'equipment', 'product question', 'account'], pg_temp.chance('topic', id)),
       priority, opened_at,
       CASE WHEN resolved THEN opened_at + wait END,
       CASE WHEN resolved AND pg_temp.chance('rated', id) < 0.7
            THEN greatest(1, least(5, round(6 - hours / 30 - 2.5 * pg_temp.chance('mood', id)))) END,
       jsonb_build_object('channel', pg_temp.pick(ARRAY['email', 'chat', 'phone'], pg_temp.chance('contact', id)),
                          'escalated', pg_temp.chance('escalated', id) < 0.12)
FROM period, orders,
     LATERAL (SELECT
         today::timestamp AT TIME ZONE 'UTC' AS midnight,
         (order_date + make_interval(days => id % 4, mins => 420 + floor(pg_temp.chance('minute', id) * 720)::integer))
             AT TIME ZONE 'UTC' AS opened_at,
         pg_temp.pick(ARRAY['normal', 'low', 'high', 'urgent'], pg_temp.chance('priority', id)) AS priority) AS opened,
     LATERAL (SELECT CASE priority WHEN 'urgent' THEN 4 WHEN 'high' THEN 12 WHEN 'normal' THEN 30 ELSE 55 END
                         * (0.2 + 1.6 * pg_temp.chance('hours', id)) AS hours) AS worked,
     LATERAL (SELECT make_interval(mins => (hours * 60)::integer) AS wait) AS waited,
     LATERAL (SELECT opened_at + wait < midnight
                     AND (today - order_date > 45 OR pg_temp.chance('stuck', id) > 0.15) AS resolved) AS ended
WHERE pg_temp.chance('ticket', id) < 0.2 AND opened_at < midnight;

DROP TABLE period, days, placed, lines;
DROP FUNCTION pg_temp.chance, pg_temp.pick;
ANALYZE customers, products, orders, order_lines, refunds, support_tickets;
