-- Country 0 becomes a NULL key and country 6 is an orphan.
select
    n as id,
    nullif({{ pick_integer('country', 7) }}, 0) as country_id,
    (array['consumer', 'business', 'enterprise', null])[1 + {{ pick_integer('segment', 4) }}] as segment,
    (array['active', 'active', 'closed'])[1 + {{ pick_integer('state', 3) }}] as status,
    date '2023-10-01' + {{ pick_integer('signup', 500) }} as signup_date
from generate_series(1, 120) as n
