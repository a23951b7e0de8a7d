select customer_id, plan, dbt_valid_from as valid_from, dbt_valid_to as valid_to from {{ ref('customer_plans') }}
