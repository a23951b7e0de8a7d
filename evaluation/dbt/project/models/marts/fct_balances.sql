-- One snapshot a week. Each customer's snapshots end on a different date.
select
    row_number() over (order by customer_id, week) as balance_id, customer_id,
    date '2024-01-03' + 7 * week as balance_date,
    (customer_id * 37 + week * 11) % 500 as balance
from {{ ref('stg_customers') }}, generate_series(0, 75) as week
where customer_id <= 40 and week <= 30 + 2 * customer_id and (customer_id + week) % 9 <> 0
