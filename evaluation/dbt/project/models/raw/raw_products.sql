select n as id, (array['books', 'games', 'tools'])[1 + n % 3] as category, 500 + {{ pick_integer('price', 9000) }} as price_cents
from generate_series(1, 20) as n
