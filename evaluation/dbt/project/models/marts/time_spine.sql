select date '2023-01-01' + n as date_day from generate_series(0, 1095) as n
