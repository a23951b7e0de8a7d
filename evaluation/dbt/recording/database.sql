CREATE SCHEMA analytics;

CREATE SCHEMA analytics_raw;

CREATE SCHEMA analytics_staging;

CREATE table analytics_raw.raw_countries AS
select * from (values (1, 'france', 'europe'), (2, 'germany', 'europe'), (3, 'japan', 'asia'), (4, 'brazil', 'america'), (5, 'nauru', null))
    as countries (id, name, continent);

CREATE table analytics_raw.raw_customers AS
-- Country 0 becomes a NULL key and country 6 is an orphan.
select
    n as id,
    nullif((('x' || left(md5('country' || n), 7))::bit(28)::int % 7), 0) as country_id,
    (array['consumer', 'business', 'enterprise', null])[1 + (('x' || left(md5('segment' || n), 7))::bit(28)::int % 4)] as segment,
    (array['active', 'active', 'closed'])[1 + (('x' || left(md5('state' || n), 7))::bit(28)::int % 3)] as status,
    date '2023-10-01' + (('x' || left(md5('signup' || n), 7))::bit(28)::int % 500) as signup_date
from generate_series(1, 120) as n;

CREATE table analytics_raw.raw_orders AS
-- Customer 0 becomes a NULL key and customers above 120 are orphans. August 2024 has no orders.
select * from (
    select
        n as id,
        nullif((('x' || left(md5('customer' || n), 7))::bit(28)::int % 124), 0) as customer_id,
        case when n % 3 = 0 then 1 + (('x' || left(md5('referrer' || n), 7))::bit(28)::int % 120) end as referrer_id,
        timestamp '2024-01-10' + (('x' || left(md5('day' || n), 7))::bit(28)::int % 520) * interval '1 day' + (('x' || left(md5('minute' || n), 7))::bit(28)::int % 1440) * interval '1 minute' as ordered_at,
        (array['completed', 'completed', 'shipped', 'cancelled'])[1 + (('x' || left(md5('status' || n), 7))::bit(28)::int % 4)] as status,
        (array['web', 'web', 'store', 'phone', null])[1 + (('x' || left(md5('channel' || n), 7))::bit(28)::int % 5)] as channel,
        1000 + (('x' || left(md5('total' || n), 7))::bit(28)::int % 40000) as total_cents,
        case when n % 4 = 0 then (('x' || left(md5('discount' || n), 7))::bit(28)::int % 900) end as discount_cents
    from generate_series(1, 1500) as n
) as orders
where date_trunc('month', ordered_at) <> '2024-08-01';

CREATE table analytics_raw.raw_products AS
select n as id, (array['books', 'games', 'tools'])[1 + n % 3] as category, 500 + (('x' || left(md5('price' || n), 7))::bit(28)::int % 9000) as price_cents
from generate_series(1, 20) as n;

CREATE table analytics.time_spine AS
select date '2023-01-01' + n as date_day from generate_series(0, 1095) as n;

CREATE table analytics.dim_countries AS
select id as country_id, name as country_name, continent from "analytics_raw"."raw_countries";

CREATE view analytics_staging.stg_customers AS
select id as customer_id, country_id, segment, status, signup_date from "analytics_raw"."raw_customers";

CREATE view analytics_staging.stg_orders AS
select
    id as order_id, customer_id, referrer_id, ordered_at, status, channel,
    (total_cents / 100.0)::numeric(10, 2) as order_total,
    (discount_cents / 100.0)::numeric(10, 2) as discount
from "analytics_raw"."raw_orders";

CREATE table analytics.dim_products AS
select id as product_id, category, (price_cents / 100.0)::numeric(10, 2) as price from "analytics_raw"."raw_products";

CREATE table analytics.customer_scores AS
select customer_id, case when count(*) > 11 then 'frequent' else 'occasional' end as loyalty
from "analytics_staging"."stg_orders"
where customer_id <= 100
group by 1;

CREATE table analytics.fct_order_items AS
select
    n as item_id, order_id, ordered_at::date as sold_on,
    nullif((('x' || left(md5('product' || n), 7))::bit(28)::int % 21), 0) as product_id,
    1 + (('x' || left(md5('quantity' || n), 7))::bit(28)::int % 5) as quantity
from generate_series(1, 2500) as n
join "analytics_staging"."stg_orders" on order_id = 1 + (('x' || left(md5('order' || n), 7))::bit(28)::int % 1500);

CREATE table analytics.fct_orders AS
select * from "analytics_staging"."stg_orders";

CREATE table analytics.fct_refunds AS
select
    order_id as refund_id,
    case when order_id % 63 <> 0 then order_id end as order_id,
    ordered_at::date + order_id % 20 as refunded_on,
    (array['damaged', 'late', 'other'])[1 + order_id % 3] as reason,
    round(order_total / 2, 2) as amount
from "analytics_staging"."stg_orders"
where order_id % 7 = 0;

CREATE table analytics.dim_customers AS
select * from "analytics_staging"."stg_customers";

CREATE table analytics.fct_balances AS
-- One snapshot a week. Each customer's snapshots end on a different date.
select
    row_number() over (order by customer_id, week) as balance_id, customer_id,
    date '2024-01-03' + 7 * week as balance_date,
    (customer_id * 37 + week * 11) % 500 as balance
from "analytics_staging"."stg_customers", generate_series(0, 75) as week
where customer_id <= 40 and week <= 30 + 2 * customer_id and (customer_id + week) % 9 <> 0;
