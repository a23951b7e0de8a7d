select customer_id, case when count(*) > 11 then 'frequent' else 'occasional' end as loyalty
from {{ ref('stg_orders') }}
where customer_id <= 100
group by 1
