-- case: an unfinished month is not a fall
-- label: revenue | Revenue | $
SELECT date_trunc('month', ordered_at) AS month, sum(amount) AS revenue FROM orders GROUP BY 1 ORDER BY 1;
-- finding: Revenue fell 8% from November to December 2026, to $920. The peak was $1,500 in October 2026. So far in January 2027: $40.50.
-- chart: line Revenue[1500, 1000, 920, 40.5] whole 0..3
-- notes: January 2027 is incomplete.

-- case: nor is a month that a filter cuts short
SELECT date_trunc('month', ordered_at) AS month, sum(amount) AS revenue FROM orders WHERE ordered_at < '2026-12-20' GROUP BY 1 ORDER BY 1 DESC;
-- finding: Revenue fell 33% from October to November 2026, to 1,000. In part of December 2026: 800.

-- case: years are compared from first to last
-- label: co2 | Emissions | Mt
SELECT year, co2 FROM emissions WHERE country = 'India' ORDER BY year;
-- finding: Emissions rose 15% from 2021 to 2023, to 3,062 Mt. That is the highest in the period.

-- case: several series in long form
-- label: co2 | Emissions | Mt
SELECT country, year, co2 FROM emissions ORDER BY 1, 2;
-- finding: In 2023, China had the highest emissions at 11,903 Mt, up 5% from 2021.

-- case: the row cap does not crown whoever came first in the last period
-- max rows: 7
SELECT country, year, co2 FROM emissions ORDER BY year, country DESC;
-- finding: In the rows shown, in 2022, China had the highest CO2 at 11,448, up 0.99% from 2021.

-- case: several series in wide form
SELECT * FROM (VALUES ('2026-05', 100, 10), ('2026-06', 92, 11)) t(month, revenue, refunds);
-- finding: Revenue fell 8% from May to June 2026, to 92. Refunds rose 10% from May to June 2026, to 11.

-- case: a rate moves by points
-- label: churn | Churn | %
SELECT * FROM (VALUES ('2026-Q1', 4.0), ('2026-Q2', 5.5)) t(quarter, churn);
-- finding: Churn rose 1.5 percentage points from Q1 to Q2 2026, to 5.5%.

-- case: no percentage across zero
SELECT * FROM (VALUES (2024, -50), (2025, 20)) t(year, profit);
-- finding: Profit rose from -50 in 2024 to 20 in 2025.

-- case: none from zero
SELECT * FROM (VALUES (2024, 0), (2025, 20)) t(year, profit);
-- finding: Profit rose from 0 in 2024 to 20 in 2025.

-- case: a fall of nearly everything is not 100%
SELECT * FROM (VALUES (2024, 10000), (2025, 2)) t(year, profit);
-- finding: Profit fell from 10,000 in 2024 to 2 in 2025.

-- case: no change
SELECT * FROM (VALUES (2023, 7), (2024, 7), (2025, 7)) t(year, staff);
-- finding: Staff stayed at 7 from 2023 to 2025.

-- case: a year beside a month number is one date
SELECT * FROM (VALUES (2025, 12, 10), (2026, 1, 12)) t(year, month, sales);
-- finding: Sales rose 20% from December 2025 to January 2026, to 12.

-- case: months filled with zeros for the future are not a fall
SELECT * FROM (VALUES (date '2026-11-01', 10), ('2026-12-01', 12), ('2027-01-01', 1), ('2027-02-01', 0)) t(month, sales);
-- finding: Sales rose 20% from November to December 2026, to 12. So far in January 2027: 1.

-- case: a fiscal quarter lasts three months from its first day
SELECT * FROM (VALUES (date '2026-05-01', 10), ('2026-08-01', 12), ('2026-11-01', 7)) t(fiscal_quarter, sales);
-- finding: Sales rose 20% from the quarter from 1 May to the quarter from 1 August 2026, to 12. So far in the quarter from 1 November 2026: 7.

-- case: the best months are a ranking
SELECT date_trunc('month', ordered_at) AS m, sum(amount) AS revenue FROM orders GROUP BY 1 ORDER BY 2 LIMIT 2;
-- finding: January 2027 (so far) has the lowest revenue at 40.50, followed by December 2026 at 920.

-- case: the latest records are not a trend
SELECT id, ordered_at, amount FROM orders ORDER BY ordered_at DESC LIMIT 2;
-- finding: Showing 2 results: ID 5 and ID 4. In these rows, values for amount run from 40.50 to 120.

-- case: another language leaves the unfinished month out too
-- language: fr
-- label: revenue | Ventes |
SELECT date_trunc('month', ordered_at) AS mois, count(*) AS revenue FROM orders GROUP BY 1;
-- finding: Ventes: 1 (nov. 2026) → 2 (déc. 2026)

-- case: months that the query wrote out in words
SELECT to_char(ordered_at, 'Month YYYY') AS month, count(*) AS orders FROM orders WHERE id > 1 GROUP BY 1;
-- finding: Orders rose 100% from November to December 2026, to 2. So far in January 2027: 1.

-- case: data that stops inside a month that is over is not a fall
SELECT date_trunc('month', day) AS month, count(*) AS visits FROM visits GROUP BY 1;
-- finding: Visits fell 3.2% from May to June 2022, to 30. In July 2022 (perhaps incomplete): 10.

-- case: a year in which the data begins is no baseline
SELECT extract(year FROM hired_on) AS year, count(*) AS hires FROM staff GROUP BY 1 ORDER BY 1;
-- finding: Hires stayed at 18 from 2025 to 2026.
-- notes: 2024 may be incomplete.

-- case: a fiscal year that may still be running is not compared
SELECT * FROM (VALUES (2024, 10), (2025, 12), (2026, 9)) t(fiscal_year, sales);
-- finding: Sales rose 20% from 2024 to 2025, to 12. In 2026 (perhaps incomplete): 9.

-- case: a filter on another date, for one figure, cuts no period short
SELECT date_trunc('month', o.ordered_at) AS month, sum(o.amount) AS revenue FROM orders o LEFT JOIN staff s ON s.id = o.id AND s.hired_on >= '2026-12-20' GROUP BY 1;
-- notes: January 2027 is incomplete.

-- case: months with no row did not stay at anything
SELECT * FROM (VALUES ('2026-01', 1), ('2026-02', 1), ('2026-09', 1)) t(month, refunds);
-- finding: Refunds came to 1 in September 2026, the same as in February 2026.

-- case: scattered days are separate events
SELECT * FROM (VALUES (date '2026-03-02', 5), ('2026-03-05', 9), ('2026-06-20', 4), ('2026-11-11', 2)) t(issued_on, amount);
-- finding: The latest value for amount is 2, on 11 November 2026. The peak was 9 on 5 March 2026.

-- case: days that are still to come
SELECT * FROM (VALUES (date '2027-01-04', 5), ('2027-01-05', 9), ('2027-01-06', 2)) t(day, bookings);
-- finding: The highest value for bookings is 9, first reached on 5 January 2027.

-- case: a year in German has no era
-- language: de
SELECT * FROM (VALUES (2024, 1), (2025, 2)) t(jahr, umsatz);
-- finding: Umsatz: 1 (2024) → 2 (2025)

-- case: two periods that cannot be compared are both given
SELECT * FROM (VALUES (date '2027-01-04', 5), ('2027-01-05', 9)) t(day, bookings);
-- finding: Bookings came to 5 on 4 January 2027 and 9 on 5 January 2027.

-- case: seasons are not months
SELECT * FROM (VALUES ('2009-10', 4), ('2010-11', 5)) t(season, goals);
-- finding: 2010-11 has the most goals at 5, followed by 2009-10 at 4.

-- case: a week that is named by its end
SELECT * FROM (VALUES (date '2026-12-20', 10), ('2026-12-27', 12), ('2027-01-03', 3)) t(week_ending, sales);
-- finding: Sales rose 20% from 20 December to 27 December 2026, to 12.
