-- case: deleted rows marked by 0 and 1
SELECT count(*) FROM "Client" WHERE "TestAcctFlg" = 'N';
-- question: How many clients do we have?
-- finds: FLAGGED_ROWS_INCLUDED
-- repair: yes
-- alternative: 7

-- case: test rows marked by Y and N, inside a CTE
WITH c AS (SELECT "ClientId" FROM "Client" WHERE "IsDeleted" = 0) SELECT count(*) FROM c;
-- question: How many clients do we have?
-- says: This includes test client.
-- repair: yes
-- alternative: 7

-- case: a wildcard in a CTE does not deal with the flag
WITH v AS (SELECT * FROM venue) SELECT count(*) FROM v;
-- question: How many venues are there?
-- repair: yes
-- alternative: 3

-- case: the flagged rows are outside the filter
SELECT count(*) FROM venue WHERE town = 'Oslo' OR town = 'Alta';
-- question: How many venues are in Oslo or Alta?
-- finds: nothing

-- case: the condition applies to both sides of an OR
SELECT count(*) FROM venue WHERE town = 'Narvik' OR town = 'Alta';
-- question: How many venues are in Narvik or Alta?
-- alternative: 1

-- case: the flagged rows do not change a maximum
SELECT max(venue_id) FROM venue;
-- question: What is the highest venue number?
-- finds: nothing

-- case: the question asks for the deleted rows too
SELECT count(*) FROM venue;
-- question: How many venues are there, including removed ones?
-- finds: nothing

-- case: the question excludes them and the query does not
SELECT sum(net_val) FROM po_hdr;
-- question: What did we order, not counting cancelled orders?
-- finds: FLAGGED_ROWS_INCLUDED
-- repair: yes

-- case: a deleted row that only labels other rows has two readings
SELECT v.town, sum(r.guests) FROM rsv r JOIN venue v USING (venue_id) WHERE r.rsv_state = 'SEATED' GROUP BY 1 ORDER BY 1;
-- question: Seated guests by town
-- finds: FLAGGED_ROWS_INCLUDED
-- repair: no
-- alternative: Bergen 1000 Oslo 998

-- case: a flag that only its comment explains
SELECT count(*) FROM memo WHERE env = 'prod';
-- question: How many memos are there?
-- repair: yes
-- alternative: 2

-- case: a sandbox environment
SELECT count(*) FROM memo WHERE NOT gone;
-- question: How many memos are there?
-- says: This includes sandbox memo.
-- repair: yes
-- alternative: 2

-- case: rows of a test account that the query does not read
SELECT sum("FeeUsd") FROM "Retainer";
-- question: What do retainers bring in?
-- says: This includes rows that belong to test client.
-- repair: no
-- alternative: 180

-- case: one cancelled row that no sample has
SELECT sum(guests) FROM rsv;
-- question: How many guests have we had?
-- finds: FLAGGED_ROWS_INCLUDED
-- repair: no
-- alternative: 5998

-- case: an outer join keeps its unmatched rows
SELECT v.town, count(r.rsv_no) FROM venue v LEFT JOIN rsv r ON r.venue_id = v.venue_id WHERE v.removed_ts IS NULL GROUP BY 1 ORDER BY 1;
-- question: Reservations by town
-- alternative: Alta 0 Bergen 1000 Oslo 999

-- case: a status code that a comment defines
SELECT sum(net_val) FROM po_hdr;
-- question: What have we ordered?
-- says: This includes cancelled po hdr.
-- alternative: 110

-- case: a query that no model drafted has one reading
SELECT sum(net_val) FROM po_hdr;
-- finds: nothing

-- case: the reading with the cancelled rows
SELECT sum(net_val) FROM po_hdr WHERE stat_cd <> 'X';
-- question: What have we ordered?
-- finds: FLAGGED_ROWS_EXCLUDED
-- repair: no
-- alternative: 150

-- case: it keeps the other conditions
SELECT sum(net_val) FROM po_hdr WHERE (po_no = 3 OR po_no = 4) AND stat_cd NOT IN ('X');
-- question: What are orders 3 and 4 worth?
-- alternative: 120

-- case: a definition settles the reading
SELECT sum(net_val) FROM po_hdr WHERE stat_cd <> 'X';
-- question: What have we ordered?
-- definition: Order value leaves out cancelled orders.
-- finds: nothing

-- case: one status is a question of its own
SELECT sum(net_val) FROM po_hdr WHERE stat_cd = 'C';
-- question: What are the closed orders worth?
-- finds: nothing

-- case: inactive rows have two readings
SELECT count(*) FROM member;
-- question: How many members do we have?
-- repair: no
-- alternative: 2

-- case: in both directions
SELECT count(*) FROM member WHERE active;
-- question: How many members do we have?
-- says: This leaves out inactive member.
-- alternative: 3

-- case: a count of cancellations is no flag
SELECT sum(flights) FROM flight_day;
-- question: How many flights were there?
-- finds: nothing

-- case: versions with an end date in the far future
SELECT family, count(*) FROM prod_dim GROUP BY 1 ORDER BY 1;
-- question: Products by family
-- finds: HISTORY_ROWS_INCLUDED
-- repair: yes
-- alternative: Herbs 1 Tea 2

-- case: a join on the version key is right
SELECT d.family, sum(s.qty) FROM prod_sale s JOIN prod_dim d USING (prod_sk) GROUP BY 1;
-- question: Quantity by family
-- finds: nothing

-- case: a question about the history
SELECT sku FROM prod_dim WHERE family = 'Tea';
-- question: Which products have ever been tea?
-- finds: nothing

-- case: a validity range alone is no history
SELECT count(*) FROM voucher;
-- question: How many vouchers have we issued?
-- finds: nothing

-- case: stock without a key, summed over its dates
SELECT depot, sum(qty) FROM wh_stock GROUP BY 1;
-- question: How much stock is in each depot?
-- finds: SNAPSHOTS_SUMMED
-- repair: yes

-- case: daily totals summed again
WITH daily AS (SELECT dt, sum(qty) AS qty FROM wh_stock GROUP BY dt) SELECT sum(qty) FROM daily;
-- finds: SNAPSHOTS_SUMMED

-- case: daily totals averaged
SELECT avg(qty) FROM (SELECT dt, sum(qty) AS qty FROM wh_stock GROUP BY dt) AS daily;
-- finds: nothing

-- case: a sum divided by its dates
SELECT sum(qty) * 1.0 / count(DISTINCT dt) FROM wh_stock;
-- finds: nothing

-- case: the latest row of each item, on different dates
SELECT sum(qty) FROM (SELECT DISTINCT ON (depot, item_cd) qty FROM wh_stock ORDER BY depot, item_cd, dt DESC) AS latest;
-- finds: nothing

-- case: one date for each figure
SELECT sum(qty) FILTER (WHERE dt = '2026-12-01'), sum(CASE WHEN dt = '2026-12-02' THEN qty ELSE 0 END) FROM wh_stock;
-- finds: nothing

-- case: a flow in a snapshot table is additive
SELECT sum(qty_received) FROM wh_stock;
-- finds: nothing

-- case: balances under an integer period key
SELECT sum("Bal") FROM "AcctEom";
-- finds: SNAPSHOTS_SUMMED

-- case: rows of a snapshot counted as entities
SELECT count(*) FROM "AcctEom";
-- question: How many branches do we have?
-- finds: SNAPSHOTS_SUMMED

-- case: the balances of separate bills are additive
SELECT sum(balance) FROM bill;
-- finds: nothing

-- case: a total row that only arithmetic reveals
SELECT "Yr", sum("Mwh") FROM "EnergyUse" GROUP BY 1 ORDER BY 1;
-- finds: SUBTOTAL_ROWS_INCLUDED
-- says: such as “Group”
-- alternative: 2024 750 2025 750

-- case: it wins a ranking
SELECT "Site" FROM "EnergyUse" WHERE "Yr" = 2025 ORDER BY "Mwh" DESC LIMIT 1;
-- alternative: Hull

-- case: it may be listed beside the others
SELECT "Site", sum("Mwh") FROM "EnergyUse" GROUP BY 1;
-- finds: nothing

-- case: or selected
SELECT sum("Mwh") FROM "EnergyUse" WHERE "Site" = 'Group';
-- finds: nothing

-- case: subtotals and a grand total
SELECT sum(spend) FROM cost_report;
-- alternative: 100

-- case: a genre named World is no total
SELECT sum(plays) FROM genre_plays;
-- finds: nothing

-- case: a stored mean with one count
SELECT avg(mean_wait_secs) FROM call_stats;
-- question: What is the average wait?
-- finds: AVERAGE_OF_AVERAGES
-- repair: yes

-- case: a stored rate whose weight arithmetic reveals, through a subquery
SELECT round(100 * avg(r), 1) FROM (SELECT fix_rate AS r FROM call_stats) AS rates;
-- question: What share of calls do we fix?
-- repair: yes
-- alternative: 86.0

-- case: one row in each group
SELECT team, avg(fix_rate) FROM call_stats GROUP BY 1;
-- finds: nothing

-- case: the question asks for the plain average
SELECT avg(fix_rate) FROM call_stats;
-- question: What is the unweighted fix rate?
-- finds: nothing

-- case: an average of computed averages
WITH d AS (SELECT driver, avg(km) AS km FROM trip GROUP BY 1) SELECT round(avg(km)) FROM d;
-- question: What is the overall trip length?
-- repair: yes
-- alternative: 30

-- case: an average of computed ratios has two readings
SELECT round(avg(km * 1.0 / stops), 1) FROM trip;
-- question: What is the average distance per stop?
-- repair: no
-- alternative: 9.2

-- case: a tax rate is no mean
SELECT avg(tax_rate) FROM trip;
-- question: What tax rate do we pay?
-- finds: nothing

-- case: minor units returned as dollars
SELECT sum(amt) AS tips FROM tip;
-- question: How many dollars did we get in tips?
-- finds: MINOR_UNITS
-- repair: yes

-- case: minor units converted
SELECT round(sum(amt * 0.01), 2) AS tips FROM tip;
-- question: How many dollars did we get in tips?
-- finds: nothing

-- case: a threshold in dollars
SELECT count(*) FROM tip WHERE amt > 100;
-- question: How many tips were over $100?
-- finds: MINOR_UNITS
-- repair: yes

-- case: a currency column that only its values reveal, through a CTE
WITH s AS (SELECT denom, sum(gross) AS gross FROM wire GROUP BY 1) SELECT sum(gross) FROM s;
-- finds: MIXED_CURRENCIES
-- repair: yes

-- case: a filter that leaves two currencies
SELECT sum(gross) FROM wire WHERE denom IN ('EUR', 'JPY');
-- finds: MIXED_CURRENCIES

-- case: a filter that leaves one
SELECT sum(gross) FROM wire WHERE desk = 'b';
-- finds: nothing

-- case: converted by a joined table
SELECT sum(gross * multiplier) FROM wire JOIN fx USING (denom);
-- finds: nothing

-- case: the currency is on a table that the query does not read
SELECT sum("FeeAmt") FROM "Retainer";
-- finds: MIXED_CURRENCIES
-- repair: yes

-- case: formatted amounts sorted as text
SELECT lot, hammer FROM csv_lot ORDER BY 2 DESC LIMIT 1;
-- finds: NUMBER_OR_DATE_AS_TEXT
-- repair: yes

-- case: the maximum of text dates
SELECT lot FROM csv_lot WHERE sold = (SELECT max(sold) FROM csv_lot);
-- finds: NUMBER_OR_DATE_AS_TEXT

-- case: text dates compared as text
SELECT count(*) FROM csv_lot WHERE sold >= '01/06/2026';
-- finds: NUMBER_OR_DATE_AS_TEXT

-- case: the text order happens to be right
SELECT max(hammer) FROM csv_lot WHERE lot IN ('Vase', 'Lamp');
-- finds: nothing

-- case: codes sort as text
SELECT lot FROM csv_lot ORDER BY batch;
-- finds: nothing

-- case: integer dates subtracted
SELECT max(arrived_dt - sent_dt) FROM parcel;
-- finds: NUMBER_OR_DATE_AS_TEXT

-- case: days subtracted from an integer date
SELECT count(*) FROM parcel WHERE sent_dt >= to_char(CURRENT_DATE, 'YYYYMMDD')::int - 30;
-- says: the integer YYYYMMDD

-- case: seconds compared with milliseconds
SELECT count(*) FROM parcel WHERE scanned_at >= extract(epoch FROM now() - interval '20 days');
-- finds: NUMBER_OR_DATE_AS_TEXT

-- case: a dated backup
SELECT sum(net_val) FROM po_hdr_bak_20260301;
-- finds: DEPRECATED_TABLE
-- repair: yes

-- case: a backup that the question asks for
SELECT count(*) FROM po_hdr_bak_20260301;
-- question: How many rows are in the backup?
-- finds: nothing

-- case: a copy with the same result
SELECT sum(km) FROM trip_copy;
-- finds: nothing

-- case: a deprecated table
SELECT sum(amount) FROM ledger;
-- finds: DEPRECATED_TABLE

-- case: a table that disclaims the subject
SELECT sum(amount) FROM estimate;
-- question: How much did we sell?
-- finds: DEPRECATED_TABLE

-- case: a question about that table
SELECT sum(amount) FROM estimate;
-- question: How much revenue is in our estimates?
-- finds: nothing

-- case: rare void rows in a large table
SELECT count(*) FROM big_sale;
-- question: How many sales were there?
-- says: This includes void big sale.
-- alternative: 100990

-- case: the other reading in a large table
SELECT count(*) FROM big_sale WHERE status <> 'void';
-- question: How many sales were there?
-- finds: FLAGGED_ROWS_EXCLUDED
-- alternative: 101000

-- case: a measure that only its steadiness shows to be a level
SELECT sum(tonnes) FROM silo;
-- question: How much grain did we hold?
-- finds: SNAPSHOTS_SUMMED
-- repair: no
-- alternative: 1010

-- case: a noisy measure beside it
SELECT sum(trucks) FROM silo;
-- question: How many trucks came?
-- finds: nothing

-- case: codes that a comment lists without a separator
SELECT sum(km) FROM ride WHERE NOT is_staff_demo;
-- question: How far did we drive?
-- alternative: 1

-- case: a qualified flag has two readings
SELECT sum(km) FROM ride WHERE ride_status = 1;
-- question: How far did completed rides go?
-- repair: no
-- alternative: 1

-- case: the only decimal beside a currency
SELECT avg(gift) FROM alms;
-- finds: MIXED_CURRENCIES

-- case: an earlier version of a table
SELECT sum(amount) FROM sales_v1;
-- finds: DEPRECATED_TABLE

-- case: a daily figure that may be a level, in a question about the present
SELECT sum(beds) FROM ward_day;
-- question: How many beds do we have?
-- finds: SNAPSHOTS_SUMMED
-- repair: no
-- alternative: 24

-- case: the same figure in a question about the past
SELECT sum(beds) FROM ward_day;
-- question: How many beds did we fill?
-- finds: nothing

-- case: versions that only a revision number tells apart
SELECT sum(c.premium) FROM cover AS c;
-- finds: HISTORY_ROWS_INCLUDED
-- repair: yes
-- alternative: 170

-- case: rows that point to their replacement
SELECT sum(rent) FROM lease;
-- question: What is the rent roll?
-- alternative: 200

-- case: a status in a lookup table
SELECT sum(total) FROM web_sale;
-- question: What did the web shop sell?
-- says: This includes cancelled web sale.
-- alternative: 50

-- case: a code that the table's comment defines
SELECT sum(total) FROM voucher_use;
-- question: What was redeemed?
-- alternative: 1

-- case: a category that only starts like a flag
SELECT count(*) FROM clinic;
-- question: How many clinics are there?
-- finds: nothing

-- case: a rating with a likely weight has two readings
SELECT round(avg(rating), 1) FROM hotel;
-- question: How do guests rate us?
-- repair: no
-- alternative: 3.2

-- case: a ranking across currencies
SELECT id FROM wire ORDER BY gross DESC LIMIT 1;
-- finds: MIXED_CURRENCIES

-- case: the load stopped early yesterday
SELECT count(*) FROM stopped_sale WHERE sold_at >= CURRENT_DATE - 1 AND sold_at < CURRENT_DATE;
-- finds: DATA_ENDS_EARLY
-- says: Data up to 1 January 2027, 02:10

-- case: the newest date is two days old
SELECT count(*) FROM late_sale WHERE sold_on >= date_trunc('week', CURRENT_DATE);
-- says: Data up to 31 December 2026 only

-- case: a day and a half hardly changes half a year
SELECT count(*) FROM stopped_sale WHERE sold_at >= '2026-09-01';
-- finds: nothing

-- case: a live table
SELECT count(*) FROM live_sale WHERE sold_at >= now() - interval '6 hours';
-- finds: nothing

-- case: a table that is loaded on the hour, twice a day
SELECT count(*) FROM noon_sale WHERE sold_at >= CURRENT_DATE - 1;
-- finds: nothing

-- case: a table that is idle from Friday to Sunday
SELECT count(*) FROM office_sale WHERE sold_at >= CURRENT_DATE - 5;
-- finds: nothing

-- case: its idle day
SELECT count(*) FROM office_sale WHERE sold_at::date = CURRENT_DATE - 1;
-- finds: AGGREGATE_OVER_NOTHING

-- case: a monthly load that is not due
SELECT count(*) FROM payroll_run WHERE run_on >= '2026-10-01' AND run_on < '2027-01-01';
-- finds: nothing

-- case: a monthly load that was missed
SELECT count(*) FROM missed_run WHERE run_on >= '2026-10-01' AND run_on < '2027-01-01';
-- says: Data up to 15 November 2026 only

-- case: an average of amounts that a looked-up rate converts
SELECT avg(gross / (SELECT 1 / multiplier FROM fx WHERE fx.denom = wire.denom)) FROM wire;
-- question: What is the average wire?
-- finds: nothing
