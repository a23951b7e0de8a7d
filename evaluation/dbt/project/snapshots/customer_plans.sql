{% snapshot customer_plans %}
{{ config(unique_key='customer_id', strategy='timestamp', updated_at='updated_at') }}
select customer_id, case when customer_id % 2 = 0 then 'basic' else 'pro' end as plan, signup_date::timestamp as updated_at
from {{ ref('stg_customers') }}
{% endsnapshot %}
