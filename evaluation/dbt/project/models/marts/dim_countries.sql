select id as country_id, name as country_name, continent from {{ ref('raw_countries') }}
