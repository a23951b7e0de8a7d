select id as product_id, category, (price_cents / 100.0)::numeric(10, 2) as price from {{ ref('raw_products') }}
