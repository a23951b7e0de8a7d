select
    n as item_id, order_id, ordered_at::date as sold_on,
    nullif({{ pick_integer('product', 21) }}, 0) as product_id,
    1 + {{ pick_integer('quantity', 5) }} as quantity
from generate_series(1, 2500) as n
join {{ ref('stg_orders') }} on order_id = 1 + {{ pick_integer('order', 1500) }}
