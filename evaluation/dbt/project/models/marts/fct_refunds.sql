select
    order_id as refund_id,
    case when order_id % 63 <> 0 then order_id end as order_id,
    ordered_at::date + order_id % 20 as refunded_on,
    (array['damaged', 'late', 'other'])[1 + order_id % 3] as reason,
    round(order_total / 2, 2) as amount
from {{ ref('stg_orders') }}
where order_id % 7 = 0
