-- case: an omitted period
SELECT sum(fee) FROM visit_log;
-- question: Fees last month
-- finds: PERIOD_IGNORED
-- says: You mentioned “last month”
-- repair: yes

-- case: the named period
SELECT sum(fee) FROM visit_log WHERE seen_at >= date_trunc('month', now()) - interval '1 month' AND seen_at < date_trunc('month', now());
-- question: Fees last month
-- finds: nothing

-- case: an omitted period of a parent table
SELECT sum(units) FROM doses;
-- question: How many units did we give in 2026?
-- finds: PERIOD_IGNORED

-- case: a period that has all rows
SELECT sum(rebate) FROM rebates;
-- question: Rebates last month
-- finds: nothing

-- case: another month
SELECT sum(fee) FROM visit_log WHERE seen_at >= date_trunc('month', now());
-- question: Fees last month
-- finds: PERIOD_IGNORED

-- case: a period without its end
SELECT sum(fee) FROM visit_log WHERE seen_at >= '2026-01-01';
-- question: Fees in 2026
-- finds: PERIOD_IGNORED

-- case: yesterday without its end
SELECT sum(fee) FROM visit_log WHERE seen_at >= current_date - 1;
-- question: Fees yesterday
-- finds: PERIOD_IGNORED

-- case: another year
SELECT sum(fee) FROM visit_log WHERE extract(year FROM seen_at) = 2026;
-- question: Fees in 2025
-- finds: PERIOD_IGNORED

-- case: another year stored as text
SELECT sum(goal) FROM targets WHERE season = '2024';
-- question: Total goal for 2026
-- finds: PERIOD_IGNORED

-- case: a year stored as text
SELECT sum(goal) FROM targets WHERE season = '2026';
-- question: Total goal for 2026
-- finds: nothing

-- case: a year in a column name
SELECT sum(goal_2025) FROM targets;
-- question: Total goal for 2025
-- finds: nothing

-- case: another quarter
SELECT sum(fee) FROM visit_log WHERE seen_at >= '2026-07-01' AND seen_at < '2026-10-01';
-- question: Fees in Q2 2026
-- finds: PERIOD_IGNORED

-- case: a month of an earlier year
SELECT sum(fee) FROM visit_log WHERE seen_at >= '2025-03-01' AND seen_at < '2025-04-01';
-- question: Fees in March
-- finds: nothing
-- earlier: Fees in 2025

-- case: another number of days
SELECT sum(fee) FROM visit_log WHERE seen_at >= current_date - 7;
-- question: Fees in the last 30 days
-- finds: PERIOD_IGNORED

-- case: trailing days
SELECT sum(fee) FROM visit_log WHERE seen_at >= now() - interval '30 days';
-- question: Fees in the last 30 days
-- finds: nothing

-- case: trailing months
SELECT sum(fee) FROM visit_log WHERE seen_at >= now() - interval '3 months';
-- question: Fees in the last 3 months
-- finds: nothing

-- case: another number of months
SELECT sum(fee) FROM visit_log WHERE seen_at >= now() - interval '6 months';
-- question: Fees in the last 3 months
-- finds: PERIOD_IGNORED

-- case: a trailing month
SELECT sum(fee) FROM visit_log WHERE seen_at >= now() - interval '1 month';
-- question: Fees in the past month
-- finds: nothing

-- case: an open period
SELECT sum(fee) FROM visit_log WHERE seen_at >= '2026-06-01';
-- question: Fees since June 2026
-- finds: nothing

-- case: a reference point
SELECT sum(fee) FROM visit_log WHERE seen_at >= '2026-01-01';
-- question: Fees in or after 2026
-- finds: nothing

-- case: a balance
SELECT count(DISTINCT pet_id) FROM visit_log WHERE seen_at < '2026-01-01';
-- question: How many pets had we seen by 2026?
-- finds: nothing

-- case: a present state
SELECT count(DISTINCT pet_id) FROM visit_log;
-- question: How many pets do we have today?
-- finds: nothing

-- case: a period relative to the data
SELECT sum(fee) FROM visit_log WHERE seen_at >= (SELECT max(seen_at) FROM visit_log) - interval '1 month';
-- question: Fees last month
-- finds: nothing

-- case: a grouped period
SELECT extract(year FROM seen_at), sum(fee) FROM visit_log WHERE seen_at < '2027-01-01' GROUP BY 1;
-- question: Were fees higher in 2025 or in 2026?
-- finds: nothing

-- case: a month without its year
SELECT sum(fee) FROM visit_log WHERE extract(month FROM seen_at) = extract(month FROM now() - interval '1 month');
-- question: Fees last month
-- finds: PERIOD_WITHOUT_YEAR
-- repair: yes

-- case: a month name without its year
SELECT sum(fee) FROM visit_log WHERE to_char(seen_at, 'Mon') = 'Mar';
-- question: Fees in March
-- finds: PERIOD_WITHOUT_YEAR

-- case: a month with its year
SELECT sum(fee) FROM visit_log WHERE extract(month FROM seen_at) = 3 AND extract(year FROM seen_at) = 2026;
-- question: Fees in March 2026
-- finds: nothing

-- case: a month of the only year
SELECT sum(rebate) FROM rebates WHERE extract(month FROM granted_on) = 12;
-- question: Rebates in December
-- finds: nothing

-- case: a series by month number
SELECT extract(month FROM seen_at), sum(fee) FROM visit_log GROUP BY 1;
-- question: Fees by month
-- finds: PERIOD_WITHOUT_YEAR

-- case: a seasonal question
SELECT extract(month FROM seen_at), sum(fee) FROM visit_log GROUP BY 1;
-- question: Fees by month, across all years
-- finds: nothing

-- case: a week with the calendar year
SELECT sum(fee) FROM visit_log WHERE extract(year FROM seen_at) = 2025 AND extract(week FROM seen_at) = 1;
-- finds: WEEK_YEAR_MISMATCH
-- repair: yes

-- case: a week in the middle of the year
SELECT sum(fee) FROM visit_log WHERE extract(year FROM seen_at) = 2025 AND extract(week FROM seen_at) = 20;
-- finds: nothing

-- case: weeks grouped over New Year
SELECT extract(year FROM seen_at), extract(week FROM seen_at), sum(fee) FROM visit_log WHERE seen_at >= '2026-12-14' GROUP BY 1, 2;
-- finds: WEEK_YEAR_MISMATCH, UNFINISHED_PERIOD
-- repair: yes

-- case: a week label with the calendar year
SELECT to_char(seen_at, 'YYYY-"W"IW'), sum(fee) FROM visit_log WHERE seen_at >= '2025-12-15' AND seen_at < '2026-01-12' GROUP BY 1;
-- finds: WEEK_YEAR_MISMATCH

-- case: the current ISO week
SELECT extract(isoyear FROM seen_at), extract(week FROM seen_at), sum(fee) FROM visit_log WHERE seen_at >= '2026-12-14' GROUP BY 1, 2;
-- finds: UNFINISHED_PERIOD
-- says: Week 53 of 2026 is not over yet

-- case: the current ISO week as a label
SELECT to_char(seen_at, 'IYYY-"W"IW'), sum(fee) FROM visit_log WHERE seen_at >= '2026-12-14' GROUP BY 1;
-- finds: UNFINISHED_PERIOD
-- says: Week 53 of 2026

-- case: a series truncated in a zone
SELECT date_trunc('month', seen_at, 'UTC'), sum(fee) FROM visit_log WHERE seen_at >= '2026-10-01' GROUP BY 1;
-- finds: UNFINISHED_PERIOD
-- says: January 2027 is not over yet

-- case: a filter truncated in another zone
SELECT sum(fee) FROM visit_log WHERE date_trunc('month', seen_at, 'Asia/Tokyo') = date_trunc('month', now() - interval '1 month', 'Asia/Tokyo');
-- question: Fees last month
-- finds: nothing
-- period: 2026-12-01T00:00 to 2027-01-01T00:00

-- case: growth of an unfinished month
SELECT sum(fee) FILTER (WHERE seen_at >= date_trunc('month', now())) / sum(fee) FILTER (WHERE seen_at >= date_trunc('month', now()) - interval '1 month' AND seen_at < date_trunc('month', now())) - 1 FROM visit_log;
-- question: Month-over-month growth in fees
-- finds: UNEQUAL_PERIODS_COMPARED, UNFINISHED_PERIOD
-- repair: yes

-- case: an unfinished year in a subquery
SELECT (SELECT sum(fee) FROM visit_log WHERE extract(year FROM seen_at) = 2027) - (SELECT sum(fee) FROM visit_log WHERE extract(year FROM seen_at) = 2026);
-- question: How much have fees changed year on year?
-- finds: UNEQUAL_PERIODS_COMPARED, UNFINISHED_PERIOD

-- case: an unfinished month behind lag
SELECT fees / lag(fees) OVER (ORDER BY month) - 1 FROM (SELECT date_trunc('month', seen_at) AS month, sum(fee) AS fees FROM visit_log GROUP BY 1) AS months ORDER BY month DESC LIMIT 1;
-- question: Month-over-month growth in fees
-- finds: UNEQUAL_PERIODS_COMPARED

-- case: the same elapsed time of two months
SELECT sum(fee) FILTER (WHERE seen_at >= date_trunc('month', now())) / sum(fee) FILTER (WHERE seen_at >= date_trunc('month', now()) - interval '1 month' AND seen_at < now() - interval '1 month') - 1 FROM visit_log;
-- question: Month-over-month growth in fees
-- finds: nothing

-- case: a period that a refining follow-up drops
SELECT source, sum(fee) FROM visit_log GROUP BY 1;
-- earlier: Fees last month
-- question: And by source?
-- finds: PERIOD_IGNORED

-- case: another negated period
SELECT count(*) FROM (SELECT pet_id FROM visit_log EXCEPT SELECT pet_id FROM visit_log WHERE seen_at >= current_date - 7) AS pets;
-- question: How many pets have not come in the last 14 days?
-- finds: PERIOD_IGNORED

-- case: the complement of a negated period
SELECT sum(fee) FROM visit_log WHERE seen_at < current_date - 14;
-- question: Fees that are not from the last 14 days
-- finds: nothing

-- case: a week that is named by its first day
SELECT sum(fee) FROM visit_log WHERE seen_at >= '2026-10-05' AND seen_at < '2026-10-12';
-- question: Fees in the week of 5 October 2026
-- finds: nothing

-- case: a minimum age
SELECT sum(fee) FROM visit_log WHERE seen_at < now() - interval '2 months';
-- question: Fees from more than 2 months ago
-- finds: nothing

-- case: averages of unequal periods
SELECT sum(fee) FILTER (WHERE seen_at >= date_trunc('month', now())) / count(*) FILTER (WHERE seen_at >= date_trunc('month', now())) - sum(fee) FILTER (WHERE seen_at >= date_trunc('month', now()) - interval '1 month' AND seen_at < date_trunc('month', now())) / count(*) FILTER (WHERE seen_at >= date_trunc('month', now()) - interval '1 month' AND seen_at < date_trunc('month', now())) FROM visit_log;
-- question: Change in the average fee, month over month
-- finds: UNFINISHED_PERIOD
-- repair: no

-- case: a sum of unequal periods
SELECT sum(fee) FILTER (WHERE seen_at >= date_trunc('month', now())) + sum(fee) FILTER (WHERE seen_at >= date_trunc('month', now()) - interval '1 month' AND seen_at < date_trunc('month', now())) FROM visit_log;
-- question: Fees of this month and last month together
-- finds: UNFINISHED_PERIOD
-- repair: no
