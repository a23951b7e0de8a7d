-- case: another limit
SELECT sum(fees) FROM (SELECT pet_id, sum(fee) AS fees FROM visit_log GROUP BY 1 ORDER BY 2 DESC LIMIT 10) AS pets;
-- question: What do our top 5 pets bring together?
-- finds: NUMBER_IGNORED
-- says: the number 5
-- repair: yes

-- case: the named limit
SELECT sum(fees) FROM (SELECT pet_id, sum(fee) AS fees FROM visit_log GROUP BY 1 ORDER BY 2 DESC LIMIT 5) AS pets;
-- question: What do our top five pets bring together?
-- finds: nothing

-- case: a limit in words
SELECT sum(fees) FROM (SELECT pet_id, sum(fee) AS fees FROM visit_log GROUP BY 1 ORDER BY 2 DESC LIMIT 5) AS pets;
-- question: What do the three biggest spenders bring together?
-- finds: NUMBER_IGNORED

-- case: no limit on a total
SELECT sum(fee) FROM visit_log;
-- question: What do our top 5 pets bring together?
-- finds: NUMBER_IGNORED

-- case: no limit on a list
SELECT clinic_no, sum(fee) FROM visit_log GROUP BY 1 ORDER BY 2 DESC;
-- question: Top 2 clinics by fees
-- finds: NUMBER_IGNORED

-- case: a limit that changes nothing
SELECT clinic_no, sum(fee) FROM visit_log GROUP BY 1 ORDER BY 2 DESC LIMIT 10;
-- question: Top 8 clinics by fees
-- finds: nothing

-- case: another rank
SELECT pet_id FROM (SELECT pet_id, rank() OVER (ORDER BY sum(fee) DESC) AS position FROM visit_log GROUP BY 1) AS pets WHERE position <= 6;
-- question: Top 3 pets by fees
-- finds: NUMBER_IGNORED

-- case: an exclusive rank
SELECT pet_id FROM (SELECT pet_id, rank() OVER (ORDER BY sum(fee) DESC) AS position FROM visit_log GROUP BY 1) AS pets WHERE position < 4;
-- question: Top 3 pets by fees
-- finds: nothing

-- case: another threshold
SELECT count(*) FROM visit_log WHERE fee > 600;
-- question: How many visits cost more than $500?
-- finds: NUMBER_IGNORED

-- case: a threshold with an extra zero
SELECT count(*) FROM visit_log WHERE fee > 500;
-- question: How many visits cost more than $50?
-- finds: NUMBER_IGNORED

-- case: an omitted threshold
SELECT count(*) FROM visit_log;
-- question: How many visits cost 500 or more?
-- finds: NUMBER_IGNORED

-- case: an equivalent threshold
SELECT count(*) FROM visit_log WHERE minutes > 29;
-- question: How many visits took at least 30 minutes?
-- finds: nothing

-- case: a converted unit
SELECT count(*) FROM visit_log WHERE minutes > 120;
-- question: How many visits took over 2 hours?
-- finds: nothing

-- case: another duration
SELECT count(*) FROM visit_log WHERE minutes > 60;
-- question: How many visits took over 45 minutes?
-- finds: NUMBER_IGNORED

-- case: an abbreviated threshold
SELECT pet_id FROM visit_log GROUP BY 1 HAVING sum(fee) > 14000;
-- question: Which pets brought in over 14k?
-- finds: nothing

-- case: a percentage as a factor
SELECT count(*) FROM visit_log WHERE fee > 1.2 * (SELECT avg(fee) FROM visit_log);
-- question: How many visits cost more than 20% above the average?
-- finds: nothing

-- case: another identifier
SELECT sum(fee) FROM visit_log WHERE pet_id = 7;
-- question: Fees of pet 17
-- finds: NUMBER_IGNORED

-- case: a number that only describes
SELECT sum(fee) FROM visit_log;
-- question: Fees across our 5 clinics
-- finds: nothing

-- case: another interval
SELECT count(*) FROM visit_log WHERE seen_at < now() - interval '30 days';
-- question: How many visits are older than 45 days?
-- finds: NUMBER_IGNORED

-- case: an interval in another unit
SELECT count(*) FROM visit_log WHERE seen_at < now() - interval '14 days';
-- question: How many visits are older than 2 weeks?
-- finds: nothing

-- case: a limit after a question word
SELECT clinic_no FROM visit_log GROUP BY 1 ORDER BY sum(fee) DESC LIMIT 2;
-- question: Which 3 clinics earn most?
-- finds: NUMBER_IGNORED

-- case: another hypothetical percentage
SELECT sum(fee) * 1.2 FROM visit_log;
-- question: What would fees be with a 10% increase?
-- finds: NUMBER_IGNORED

-- case: a yes or no question
SELECT sum(fee) FROM visit_log;
-- question: Did we earn more than $1 million?
-- finds: nothing

-- case: the length of a window
SELECT sum(fee) / 5 FROM visit_log WHERE seen_at > now() - interval '35 days';
-- question: Fees as a 4-week average
-- finds: nothing
