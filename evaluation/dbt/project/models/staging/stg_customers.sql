select id as customer_id, country_id, segment, status, signup_date from {{ ref('raw_customers') }}
