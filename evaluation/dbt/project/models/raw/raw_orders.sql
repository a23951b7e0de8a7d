-- Customer 0 becomes a NULL key and customers above 120 are orphans. August 2024 has no orders.
select * from (
    select
        n as id,
        nullif({{ pick_integer('customer', 124) }}, 0) as customer_id,
        case when n % 3 = 0 then 1 + {{ pick_integer('referrer', 120) }} end as referrer_id,
        timestamp '2024-01-10' + {{ pick_integer('day', 520) }} * interval '1 day' + {{ pick_integer('minute', 1440) }} * interval '1 minute' as ordered_at,
        (array['completed', 'completed', 'shipped', 'cancelled'])[1 + {{ pick_integer('status', 4) }}] as status,
        (array['web', 'web', 'store', 'phone', null])[1 + {{ pick_integer('channel', 5) }}] as channel,
        1000 + {{ pick_integer('total', 40000) }} as total_cents,
        case when n % 4 = 0 then {{ pick_integer('discount', 900) }} end as discount_cents
    from generate_series(1, 1500) as n
) as orders
where date_trunc('month', ordered_at) <> '2024-08-01'
