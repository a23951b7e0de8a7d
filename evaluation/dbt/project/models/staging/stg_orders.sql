select
    id as order_id, customer_id, referrer_id, ordered_at, status, channel,
    (total_cents / 100.0)::numeric(10, 2) as order_total,
    (discount_cents / 100.0)::numeric(10, 2) as discount
from {{ ref('raw_orders') }}
