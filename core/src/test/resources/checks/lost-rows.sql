-- case: a lookup drops NULL and orphaned keys from a total that the question asks for in full
SELECT t.name, sum(v.fee) AS fees FROM visits v JOIN vet t ON t.vet_id = v.vet_id GROUP BY 1 ORDER BY 1;
-- question: Split all our fees by vet
-- finds: JOIN_DROPS_ROWS
-- says: Visits with no matching vet were left out (2 in all).
-- repair: yes
-- alternative: Cole 400 Diaz 50 Ito 300 null 50

-- case: a breakdown with two fair readings
SELECT name, count(*) FROM visits JOIN vet USING (vet_id) GROUP BY vet_id, name ORDER BY vet_id;
-- question: Visits for all vets
-- finds: JOIN_DROPS_ROWS
-- repair: no

-- case: a comma join with the lookup first
SELECT t.name, sum(v.fee) FROM vet t, visits v WHERE t.vet_id = v.vet_id AND v.state = 'done' GROUP BY 1 ORDER BY 1;
-- finds: JOIN_DROPS_ROWS
-- alternative: Cole 400 Diaz 50 Ito 100 null 20

-- case: a chain of lookups
SELECT b.region, sum(v.fee) FROM visits v JOIN vet t ON t.vet_id = v.vet_id JOIN branch b ON b.branch_id = t.branch_id GROUP BY 1 ORDER BY 1;
-- finds: JOIN_DROPS_ROWS
-- alternative: North 300 South 400 null 100

-- case: another outer join stays one in the alternative
SELECT t.name, sum(v.fee), count(c.insurer) FROM visits v JOIN vet t ON t.vet_id = v.vet_id LEFT JOIN claims c ON c.visit_id = v.id GROUP BY 1 ORDER BY 1;
-- finds: JOIN_DROPS_ROWS
-- alternative: Cole 400 1 Diaz 50 0 Ito 300 1 null 50 0

-- case: a lookup after the aggregation
WITH f AS (SELECT vet_id, sum(fee) AS fees FROM visits GROUP BY 1) SELECT t.name, f.fees FROM f JOIN vet t ON t.vet_id = f.vet_id;
-- finds: JOIN_DROPS_ROWS
-- says: were left out.

-- case: a lookup before the aggregation
WITH j AS (SELECT t.name, v.fee FROM visits v JOIN vet t ON t.vet_id = v.vet_id) SELECT name, sum(fee) FROM j GROUP BY 1;
-- finds: JOIN_DROPS_ROWS

-- case: an unused lookup
SELECT sum(v.fee) AS fees FROM visits v JOIN vet t ON t.vet_id = v.vet_id;
-- question: What do the fees of all visits come to?
-- finds: JOIN_DROPS_ROWS
-- repair: yes
-- alternative: 800

-- case: a missing conversion factor
SELECT sum(v.fee * t.factor) FROM visits v JOIN tariffs t ON t.code = v.unit_code;
-- finds: JOIN_DROPS_ROWS
-- says: no matching tariff
-- alternative: none

-- case: an optional one-to-one table
SELECT c.insurer, sum(v.fee) FROM visits v JOIN claims c ON c.visit_id = v.id GROUP BY 1 ORDER BY 1;
-- finds: JOIN_DROPS_ROWS
-- alternative: Acorn 100 Briar 400 null 300

-- case: a lookup with no keys
SELECT k.label, sum(v.fee) FROM visits v JOIN kind_labels k USING (kind) GROUP BY 1;
-- finds: JOIN_DROPS_ROWS
-- says: no matching kind label were left out (2 in all)

-- case: two aggregations are joined, and one lacks some groups
WITH f AS (SELECT date_trunc('month', seen_on) AS m, sum(fee) AS fees FROM visits GROUP BY 1),
c AS (SELECT date_trunc('month', issued_on) AS m, sum(amount) AS credited FROM credits GROUP BY 1)
SELECT sum(fees), sum(credited) FROM f JOIN c USING (m);
-- finds: JOIN_DROPS_ROWS
-- says: Visits with no matching credit
-- alternative: 800 15

-- case: a grouped subquery that only selects rows
SELECT sum(v.fee) FROM visits v JOIN (SELECT visit_id FROM doses GROUP BY 1) d ON d.visit_id = v.id;
-- finds: nothing

-- case: a sum that is conditional on the lookup
SELECT sum(CASE WHEN t.name = 'Ito' THEN v.fee ELSE 0 END) FROM visits v JOIN vet t ON t.vet_id = v.vet_id;
-- finds: nothing

-- case: a join that the question means as a filter
SELECT sum(v.fee) FROM visits v JOIN vet t ON t.vet_id = v.vet_id;
-- question: What did our current vets earn?
-- finds: nothing

-- case: a filter on the lookup excludes unmatched rows anyway
SELECT sum(v.fee) FROM visits v JOIN vet t ON t.vet_id = v.vet_id WHERE t.name = 'Ito';
-- finds: nothing

-- case: a ranking of the looked-up rows
SELECT t.name, sum(v.fee) FROM visits v JOIN vet t ON t.vet_id = v.vet_id GROUP BY 1 ORDER BY 2 DESC LIMIT 2;
-- finds: nothing

-- case: the filtered rows all have a match
SELECT t.name, sum(v.fee) FROM visits v JOIN vet t ON t.vet_id = v.vet_id WHERE v.kind = 'surgery' GROUP BY 1;
-- finds: nothing

-- case: a negated filter on an outer-joined lookup
SELECT sum(v.fee) FROM visits v LEFT JOIN vet t ON t.vet_id = v.vet_id WHERE t.name <> 'Ito';
-- finds: BLANKS_LEFT_OUT

-- case: WHERE undoes an outer join
SELECT o.name, count(*) FROM "Owners" o LEFT JOIN visits v ON v.owner_id = o.id WHERE v.state = 'booked' AND o.town <> 'Hull' GROUP BY 1 ORDER BY 1;
-- question: Booked visits for every owner outside Hull
-- finds: OUTER_JOIN_UNDONE
-- says: Owners with no matching visits were left out.
-- repair: yes
-- alternative: Abel 0 Bose 1 Chen 1

-- case: a right join, where the question leaves it open
SELECT o.town, sum(v.fee) FROM visits v RIGHT JOIN "Owners" o ON v.owner_id = o.id WHERE v.state = 'done' GROUP BY 1 ORDER BY 1;
-- question: Fees of finished visits by town
-- finds: OUTER_JOIN_UNDONE
-- repair: no
-- alternative: Hull null Leeds 570 York null

-- case: OR IS NULL keeps only the rows with no match at all
SELECT o.name, count(v.id) FROM "Owners" o LEFT JOIN visits v ON v.owner_id = o.id WHERE v.state = 'booked' OR v.id IS NULL GROUP BY 1;
-- finds: OUTER_JOIN_UNDONE

-- case: a filter outside the CTE that has the outer join
WITH j AS (SELECT o.name, v.state AS s FROM "Owners" o LEFT JOIN visits v ON v.owner_id = o.id)
SELECT name, count(*) FROM j WHERE s = 'booked' GROUP BY 1 ORDER BY 1;
-- finds: OUTER_JOIN_UNDONE
-- alternative: Abel 0 Bose 1 Chen 1 Dahl 0 Egan 0

-- case: an inner join after the outer join
SELECT o.town, sum(d.millilitres) FROM "Owners" o LEFT JOIN visits v ON v.owner_id = o.id JOIN doses d ON d.visit_id = v.id GROUP BY 1 ORDER BY 1;
-- finds: OUTER_JOIN_UNDONE
-- alternative: Hull null Leeds 18 York null

-- case: generated periods are lost
SELECT m::date, count(v.id) FROM generate_series(date '2026-03-01', date '2026-04-01', interval '1 month') AS m
LEFT JOIN visits v ON date_trunc('month', v.seen_on) = m WHERE v.kind = 'surgery' GROUP BY 1 ORDER BY 1;
-- finds: OUTER_JOIN_UNDONE
-- repair: yes
-- alternative: 2026-03-01 1 2026-04-01 0

-- case: the denominator of a rate is lost
SELECT 100.0 * count(DISTINCT v.owner_id) / count(DISTINCT o.id) FROM "Owners" o LEFT JOIN visits v ON v.owner_id = o.id WHERE v.kind = 'dental';
-- finds: OUTER_JOIN_UNDONE

-- case: a list that must keep unmatched rows
SELECT o.name, v.fee FROM "Owners" o LEFT JOIN visits v ON v.owner_id = o.id WHERE v.kind = 'surgery';
-- question: List owners with the fee of their surgery, if any
-- finds: OUTER_JOIN_UNDONE
-- repair: yes

-- case: an inner join where the question asks for rows with none
SELECT o.name, count(*) FROM visits v JOIN "Owners" o ON v.owner_id = o.id GROUP BY 1 ORDER BY 1;
-- question: Visits per owner, even those who haven't come yet
-- finds: JOIN_DROPS_ROWS
-- repair: yes
-- alternative: Abel 3 Bose 2 Chen 1 Dahl 0 Egan 0

-- case: an inner join where the question may ask for them
SELECT o.name, count(*) FROM "Owners" o JOIN visits v ON v.owner_id = o.id GROUP BY 1;
-- question: Number of visits for all our owners
-- finds: JOIN_DROPS_ROWS
-- repair: no

-- case: an inner join where it does not
SELECT o.name, count(*) FROM visits v JOIN "Owners" o ON v.owner_id = o.id GROUP BY 1;
-- question: Visits per owner, including dental ones
-- finds: nothing

-- case: the filter is in the join condition
SELECT o.name, count(v.id) FROM "Owners" o LEFT JOIN visits v ON v.owner_id = o.id AND v.state = 'booked' GROUP BY 1;
-- question: Booked visits per owner, including those with none
-- finds: nothing

-- case: a filter on an outer-joined lookup is an ordinary filter
SELECT v.kind, count(*) FROM visits v LEFT JOIN vet t ON t.vet_id = v.vet_id WHERE t.name = 'Ito' GROUP BY 1;
-- finds: nothing

-- case: an anti-join
SELECT o.town, count(*) FROM "Owners" o LEFT JOIN visits v ON v.owner_id = o.id WHERE v.id IS NULL GROUP BY 1;
-- question: Count all owners with no visits by town
-- finds: nothing

-- case: the lost rows would not reach the top
SELECT o.name, count(v.id) FROM "Owners" o LEFT JOIN visits v ON v.owner_id = o.id WHERE v.state = 'done' GROUP BY 1 ORDER BY 2 DESC LIMIT 1;
-- finds: nothing

-- case: several unmatched rows in one group are counted
SELECT o.town, count(*) AS visits FROM "Owners" o LEFT JOIN visits v ON v.owner_id = o.id GROUP BY 1;
-- finds: UNMATCHED_ROW_COUNTED
-- repair: yes

-- case: the question names what is counted
SELECT count(*) AS n FROM "Owners" o LEFT JOIN visits v ON v.owner_id = o.id WHERE o.town = 'Hull';
-- question: How many visits came from Hull?
-- finds: UNMATCHED_ROW_COUNTED

-- case: unmatched rows are counted outside the subquery
SELECT town, count(*) AS visit_count FROM (SELECT o.town, v.fee FROM "Owners" o LEFT JOIN visits v ON v.owner_id = o.id) j GROUP BY 1;
-- finds: UNMATCHED_ROW_COUNTED

-- case: a column of the preserved side is counted
SELECT o.town, count(o.name) AS visits FROM "Owners" o LEFT JOIN visits v ON v.owner_id = o.id GROUP BY 1;
-- finds: UNMATCHED_ROW_COUNTED

-- case: AND binds tighter than OR
SELECT count(*) FROM visits WHERE state = 'done' AND kind = 'dental' OR kind = 'surgery';
-- finds: AND_OR_PRECEDENCE
-- says: included for their kind, whatever their state
-- repair: yes
-- alternative: 3

-- case: the shared condition comes last, in a FILTER clause
SELECT count(*) FILTER (WHERE kind = 'surgery' OR kind = 'dental' AND state = 'done') FROM visits;
-- finds: AND_OR_PRECEDENCE
-- repair: yes

-- case: shared conditions on both ends
SELECT count(*) FROM visits WHERE state = 'done' AND kind = 'dental' OR kind = 'surgery' AND fee > 50;
-- finds: AND_OR_PRECEDENCE
-- alternative: 2

-- case: alternatives on different columns have two readings
SELECT count(*) FROM visits WHERE state = 'done' AND kind = 'dental' OR fee > 150;
-- finds: AND_OR_PRECEDENCE
-- repair: no

-- case: parentheses state the grouping
SELECT count(*) FROM visits WHERE (state = 'done' AND kind = 'dental') OR fee > 150;
-- finds: nothing

-- case: each alternative has its own pair of conditions
SELECT count(*) FROM visits WHERE state = 'done' AND kind = 'dental' OR kind = 'surgery' AND state = 'booked';
-- finds: nothing

-- case: the grouping does not change the result
SELECT count(*) FROM visits WHERE state = 'done' AND kind = 'surgery' OR kind = 'dental';
-- finds: nothing

-- case: a share of the top rows' total
SELECT kind, fees / sum(fees) OVER () FROM (SELECT kind, sum(fee) AS fees FROM visits GROUP BY 1 ORDER BY 2 DESC LIMIT 2) t;
-- question: What share of fees does each of the two best kinds bring?
-- finds: SHARE_OF_LIMITED_TOTAL
-- repair: yes

-- case: the total is a scalar subquery
WITH t AS (SELECT kind, sum(fee) AS fees FROM visits GROUP BY 1 ORDER BY fees DESC FETCH FIRST 2 ROWS ONLY)
SELECT kind, fees / nullif((SELECT sum(fees) FROM t), 0) FROM t;
-- finds: SHARE_OF_LIMITED_TOTAL

-- case: the total is another CTE
WITH t AS (SELECT id, fee FROM visits ORDER BY fee DESC LIMIT 3), a AS (SELECT sum(fee) AS whole FROM t) SELECT id, fee / whole FROM t, a;
-- finds: SHARE_OF_LIMITED_TOTAL

-- case: a rank filter runs before the window
WITH r AS (SELECT kind, sum(fee) AS fees, rank() OVER (ORDER BY sum(fee) DESC) AS n FROM visits GROUP BY 1)
SELECT kind, fees / sum(fees) OVER () FROM r WHERE n <= 2;
-- finds: SHARE_OF_LIMITED_TOTAL

-- case: a filter leaves one group with the whole total
SELECT kind, sum(fee) / sum(sum(fee)) OVER () FROM visits WHERE kind = 'dental' GROUP BY 1;
-- question: What share of all fees is dental?
-- finds: SHARE_OF_LIMITED_TOTAL
-- repair: yes

-- case: HAVING runs before the window
SELECT kind, sum(fee) / sum(sum(fee)) OVER () FROM visits GROUP BY 1 HAVING sum(fee) > 100;
-- question: For kinds above 100, what is their share of total fees?
-- finds: SHARE_OF_LIMITED_TOTAL

-- case: LIMIT runs after the window
SELECT kind, sum(fee) / sum(sum(fee)) OVER () FROM visits GROUP BY 1 ORDER BY 2 DESC LIMIT 2;
-- finds: nothing

-- case: the total is summed before the limit
WITH t AS (SELECT kind, sum(fee) AS fees, sum(sum(fee)) OVER () AS whole FROM visits GROUP BY 1 ORDER BY 2 DESC LIMIT 2) SELECT kind, fees / whole FROM t;
-- finds: nothing

-- case: the question asks for shares among the top rows
SELECT kind, fees / sum(fees) OVER () FROM (SELECT kind, sum(fee) AS fees FROM visits GROUP BY 1 ORDER BY 2 DESC LIMIT 2) t;
-- question: How do fees split among the two best kinds?
-- finds: nothing

-- case: the limit removes no row
SELECT kind, fees / sum(fees) OVER () FROM (SELECT kind, sum(fee) AS fees FROM visits GROUP BY 1 ORDER BY 2 DESC LIMIT 5) t;
-- finds: nothing

-- case: lag skips months without rows
SELECT sum(fee) - lag(sum(fee)) OVER (ORDER BY date_trunc('month', seen_on)) FROM visits GROUP BY date_trunc('month', seen_on);
-- question: Show the month-over-month change in fees
-- finds: PERIODS_MISSING
-- says: Some months have no data
-- repair: yes

-- case: months as text, with lead and a named window
WITH m AS (SELECT to_char(seen_on, 'YYYY-MM') AS ym, sum(fee) AS fees FROM visits GROUP BY 1)
SELECT fees, lead(fees) OVER w FROM m WINDOW w AS (ORDER BY ym DESC);
-- finds: PERIODS_MISSING
-- repair: no

-- case: a year and a month number
WITH m AS (SELECT extract(year FROM seen_on) AS y, extract(month FROM seen_on)::int AS mo, sum(fee) AS fees FROM visits GROUP BY 1, 2)
SELECT fees - lag(fees) OVER (ORDER BY y, mo) AS change, mo FROM m;
-- finds: PERIODS_MISSING

-- case: stored months
SELECT animals, lag(animals) OVER (ORDER BY period) FROM monthly_intake ORDER BY period;
-- finds: PERIODS_MISSING
-- alternative: 4 null 6 4 7 6 9 null

-- case: stored years
SELECT animals, animals - lag(animals, 1) OVER (ORDER BY year) FROM census;
-- finds: PERIODS_MISSING
-- says: Some years

-- case: a moving average over days without rows
SELECT seen_on, avg(sum(fee)) OVER (ORDER BY seen_on ROWS BETWEEN 6 PRECEDING AND CURRENT ROW) FROM visits GROUP BY 1;
-- question: Show the 7-day moving average of fees
-- finds: PERIODS_MISSING
-- says: spans more days
-- repair: yes

-- case: a RANGE frame measures time
SELECT seen_on, sum(fee) OVER (ORDER BY seen_on RANGE BETWEEN interval '6 days' PRECEDING AND CURRENT ROW) FROM visits;
-- question: Show the 7-day moving sum of fees
-- finds: nothing

-- case: the selected month follows no gap
SELECT change FROM (SELECT period, animals - lag(animals) OVER (ORDER BY period) AS change FROM monthly_intake) t WHERE period = '2026-01-01';
-- finds: nothing

-- case: the query tests for gaps itself
SELECT animals, CASE WHEN lag(year) OVER (ORDER BY year) = year - 1 THEN lag(animals) OVER (ORDER BY year) END FROM census;
-- finds: nothing

-- case: the previous event
SELECT id, fee - lag(fee) OVER (ORDER BY seen_on) FROM visits;
-- question: How does each fee differ from the previous visit's?
-- finds: nothing

-- case: the question asks for the previous recorded period
SELECT animals, lag(animals) OVER (ORDER BY period) FROM monthly_intake;
-- question: Compare each month with the previous month that had an intake
-- finds: nothing

-- case: a running total has no fixed span
SELECT sum(animals) OVER (ORDER BY period ROWS UNBOUNDED PRECEDING) FROM monthly_intake;
-- finds: nothing

-- case: an average of monthly totals ignores empty months
SELECT avg(fees) FROM (SELECT date_trunc('month', seen_on), sum(fee) AS fees FROM visits GROUP BY 1) m;
-- finds: PERIODS_MISSING
-- says: only the months that have data

-- case: an average over consecutive months
SELECT avg(fees) FROM (SELECT date_trunc('month', seen_on), sum(fee) AS fees FROM visits WHERE id < 4 GROUP BY 1) m;
-- finds: nothing

-- case: an average of counts ignores the rows with none
SELECT round(avg(n), 1) FROM (SELECT o.id, count(*) AS n FROM "Owners" o JOIN visits v ON v.owner_id = o.id GROUP BY 1) t;
-- finds: JOIN_DROPS_ROWS
-- alternative: 1.2

-- case: the fewest are those with none
SELECT o.town FROM "Owners" o JOIN visits v ON v.owner_id = o.id GROUP BY 1 ORDER BY count(*) LIMIT 1;
-- question: Which town has the fewest visits?
-- finds: JOIN_DROPS_ROWS
-- alternative: Hull

-- case: the outer join preserves the lookup rather than the amounts
SELECT t.branch_id, sum(v.fee) FROM vet t LEFT JOIN visits v ON v.vet_id = t.vet_id GROUP BY 1;
-- finds: JOIN_DROPS_ROWS

-- case: the outer join preserves the amounts
SELECT t.branch_id, sum(v.fee) FROM visits v LEFT JOIN vet t ON v.vet_id = t.vet_id GROUP BY 1;
-- finds: nothing

-- case: a net amount covers only the rows that have a deduction
SELECT sum(v.fee) - sum(r.rebate) FROM visits v JOIN rebates r ON r.visit_id = v.id;
-- finds: JOIN_DROPS_ROWS
-- alternative: 750

-- case: an outer-joined term makes the sum skip rows
SELECT sum(v.fee - r.rebate) FROM visits v LEFT JOIN rebates r ON r.visit_id = v.id;
-- finds: BLANK_TERM_DROPS_ROWS
-- repair: yes
-- alternative: 750

-- case: a nullable term makes the sum skip rows
SELECT sum(rebate + handling) FROM rebates;
-- finds: BLANK_TERM_DROPS_ROWS
-- repair: no
-- alternative: 51

-- case: the term has a default
SELECT sum(v.fee - coalesce(r.rebate, 0)) FROM visits v LEFT JOIN rebates r ON r.visit_id = v.id;
-- finds: nothing

-- case: the top rows are selected with IN
SELECT kind, sum(fee) / sum(sum(fee)) OVER () FROM visits WHERE kind IN (SELECT kind FROM visits GROUP BY 1 ORDER BY sum(fee) DESC LIMIT 2) GROUP BY 1;
-- finds: SHARE_OF_LIMITED_TOTAL

-- case: one group is selected before the window
WITH k AS (SELECT kind, sum(fee) AS fees FROM visits GROUP BY 1) SELECT fees / sum(fees) OVER () FROM k WHERE kind = 'dental';
-- finds: SHARE_OF_LIMITED_TOTAL
