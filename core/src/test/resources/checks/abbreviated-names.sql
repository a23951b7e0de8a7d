-- case: a list of every row loses those with no total
WITH c AS (SELECT unit_no, sum(cost_usd) AS cost FROM shop_wo GROUP BY 1) SELECT t.unit_no, c.cost FROM tractor t JOIN c ON c.unit_no = t.unit_no;
-- question: List the whole tractor fleet with what each unit has cost in the shop
-- finds: JOIN_DROPS_ROWS
-- repair: no

-- case: a list of every row whose filter undoes the outer join
SELECT t.unit_no, w.wo_no FROM tractor t LEFT JOIN shop_wo w ON w.unit_no = t.unit_no WHERE w.wo_type = 'Engine';
-- question: Show all tractors and their engine work
-- finds: OUTER_JOIN_UNDONE
-- repair: yes

-- case: a list of the rows that have a match
SELECT t.unit_no, w.wo_no FROM tractor t LEFT JOIN shop_wo w ON w.unit_no = t.unit_no WHERE w.wo_type = 'Engine';
-- question: Show all tractors with engine work
-- finds: nothing

-- case: a request to keep the zeros
SELECT s.shipper_nm, count(c.claim_no) FROM shipper s JOIN cargo_claim c USING (shipper_no) GROUP BY 1;
-- question: Claims per shipper. Keep the zeros
-- finds: JOIN_DROPS_ROWS
-- repair: yes

-- case: a repeating key counted for a synonym of its table
SELECT count(unit_no) FROM fuel_txn;
-- question: number of trucks that have fueled
-- finds: ROWS_COUNTED_FOR_ENTITIES
-- repair: no
-- alternative: 26

-- case: a repeating key counted for the rows of its own table
SELECT count(shipper_no) FROM cargo_claim;
-- question: How many claims are there?
-- finds: nothing

-- case: rows counted for an entity with an abbreviated key
SELECT count(*) FROM drvr_settlement WHERE void_dt IS NULL;
-- question: How many drivers got a valid settlement?
-- finds: ROWS_COUNTED_FOR_ENTITIES
-- repair: yes

-- case: an amount that a comment declares as times 100
SELECT sum(txn_amt) AS spend_usd FROM fuel_txn;
-- question: What is our fuel spend?
-- finds: MINOR_UNITS
-- repair: yes

-- case: an unfinished and a whole month side by side
SELECT count(*) FILTER (WHERE chg_dt >= '2027-01-01') AS this_month, count(*) FILTER (WHERE chg_dt < '2027-01-01') AS last_month FROM (SELECT rcvd_dt AS chg_dt FROM edi_tender WHERE NOT test_ind) AS tenders WHERE chg_dt >= '2026-12-01';
-- question: Are we getting more tenders this month than last month?
-- says: compares a month that is not over yet
-- repair: no

-- case: ISO weeks over a calendar year
SELECT extract(week FROM work_dt), sum(pallets_moved) FROM dock_tally WHERE work_dt BETWEEN '2025-01-01' AND '2025-12-31' GROUP BY 1;
-- question: Pallets moved per ISO week for 2025
-- says: A week that spans New Year
-- repair: yes

-- case: a state stored as its code
SELECT count(*) FROM cargo_claim;
-- question: How many claims do we have from Texas-based shippers?
-- finds: VALUE_IGNORED

-- case: a state filtered by its code
SELECT count(*) FROM shipper WHERE hq_state = 'TX';
-- question: How many shippers are in Texas?
-- finds: nothing

-- case: a threshold in the unit of its column
SELECT count(*) FROM load_hdr WHERE load_stat = 'DELIVERED' AND miles > 500;
-- question: How many delivered loads ran over 750 miles?
-- finds: NUMBER_IGNORED

-- case: a number of times
SELECT shipper_no FROM cargo_claim GROUP BY 1 HAVING count(*) > 3;
-- question: Which shippers claimed more than 5 times?
-- finds: NUMBER_IGNORED

-- case: a table whose comment names another for the subject
SELECT sum(rev_usd) FROM rate_bid;
-- question: Revenue from the freight we hauled
-- finds: DEPRECATED_TABLE
-- repair: yes

-- case: a table of offered amounts for actual ones
SELECT sum(rev_usd) FROM rate_bid;
-- question: What is our total revenue?
-- finds: DEPRECATED_TABLE
-- repair: no

-- case: a table of offered amounts that the question names
SELECT sum(rev_usd) FROM rate_bid;
-- question: How much revenue did we bid for?
-- finds: nothing

-- case: all time needs no filter
SELECT sum(cost_usd) FROM shop_wo;
-- question: all-time shop spend
-- finds: nothing

-- case: an omitted year in a series of months
SELECT date_trunc('month', wo_dt), sum(cost_usd) FROM shop_wo GROUP BY 1;
-- question: Shop spend by month in 2025
-- says: You mentioned “2025”
-- repair: yes

-- case: a period set against the whole series
SELECT date_trunc('month', wo_dt), sum(cost_usd) FROM shop_wo GROUP BY 1;
-- question: How does last month compare with other months?
-- repair: no

-- case: the date of a meeting
SELECT sum(cost_usd) FROM shop_wo;
-- question: Total shop spend, for the meeting tomorrow
-- finds: nothing

-- case: a deadline, and a number and a period in a remark
SELECT sum(cost_usd) FROM shop_wo;
-- question: I have a review with our top 3 investors in March, what is the total shop spend? I need it today
-- finds: nothing

-- case: a period in a statement before the question
SELECT count(*) FROM cargo_claim;
-- question: Last month was rough. How many claims are on file?
-- finds: nothing

-- case: an omitted period beside a remark
SELECT sum(cost_usd) FROM shop_wo;
-- question: For tomorrow's board meeting, what was shop spend last month?
-- says: You mentioned “last month”

-- case: an omitted boolean flag
SELECT count(*) FROM help_ticket;
-- question: How many escalated tickets are there?
-- finds: VALUE_IGNORED
-- repair: yes

-- case: an omitted Y/N flag
SELECT count(*) FROM help_ticket WHERE is_escalated;
-- question: How many escalated hazmat tickets are there?
-- says: You mentioned “hazmat”

-- case: a flag that the query groups by
SELECT is_escalated, count(*) FROM help_ticket GROUP BY 1;
-- question: Escalated tickets and the others
-- finds: nothing

-- case: a flag that the question includes
SELECT count(*) FROM help_ticket;
-- question: How many tickets, including escalated ones?
-- finds: nothing

-- case: an omitted code that a comment defines
SELECT count(*) FROM help_ticket;
-- question: How many telephone tickets are there?
-- finds: VALUE_IGNORED

-- case: a code that a comment defines and the query uses
SELECT count(*) FROM help_ticket WHERE chnl = 2;
-- question: How many telephone tickets are there?
-- finds: nothing

-- case: a stored month without its stored year
SELECT sum(toll_cnt) FROM toll_usage WHERE rpt_mo = 3;
-- question: Tolls in March
-- finds: PERIOD_WITHOUT_YEAR

-- case: a stored month with its stored year
SELECT sum(toll_cnt) FROM toll_usage WHERE rpt_mo = 3 AND rpt_yr = 2026;
-- question: Tolls in March
-- repair: no

-- case: the other reading keeps the rows that an outer join with USING kept
SELECT count(DISTINCT trlr_type) FROM (VALUES ('Tanker'), ('Reefer')) AS kinds (trlr_type) LEFT JOIN trailer USING (trlr_type) HAVING count(trlr_no) < 23;
-- question: Which types are scarce?
-- alternative: 2

-- case: the weighted reading also sorts by the weighted average
SELECT k.term_cd IN ('CHI', 'DEN') FROM term_wkly_kpi k GROUP BY 1 HAVING avg(avg_dwell_min) > 0 ORDER BY avg(avg_dwell_min) LIMIT 1;
-- question: Which group has the lowest overall dwell?
-- alternative: t

-- case: rows counted for people
SELECT count(*) FROM page_hit;
-- question: How many different people visited?
-- finds: ROWS_COUNTED_FOR_ENTITIES
-- alternative: 7

-- case: an abbreviated currency column
SELECT sum(amt) FROM lumper_pay WHERE cxl_reason IS NULL AND origin = 'app';
-- question: Total of the valid receipts
-- finds: MIXED_CURRENCIES

-- case: cancelled rows marked by a reason
SELECT count(*) FROM lumper_pay WHERE origin = 'app';
-- question: How many receipts?
-- finds: FLAGGED_ROWS_INCLUDED
-- alternative: 16

-- case: test rows that a comment explains in parentheses
SELECT count(*) FROM lumper_pay WHERE cxl_reason IS NULL;
-- question: How many valid receipts?
-- finds: FLAGGED_ROWS_INCLUDED
-- alternative: 32

-- case: a quantity with a unit stored as text
SELECT max(weight) FROM lumper_pay WHERE origin <> 'loadtest';
-- question: What is the heaviest?
-- finds: NUMBER_OR_DATE_AS_TEXT

-- case: subtotals that a comment gives a level
SELECT sum(kwh) FROM depot_power;
-- question: Total energy use
-- finds: SUBTOTAL_ROWS_INCLUDED
-- alternative: 1300
