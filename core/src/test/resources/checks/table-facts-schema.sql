-- A warehouse with mixed naming conventions and few keys.
CREATE TABLE "Client" ("ClientId" int PRIMARY KEY, "Name" text, "IsDeleted" smallint NOT NULL, "TestAcctFlg" char(1), "BillingCcy" text);
INSERT INTO "Client" SELECT i, 'Client ' || i, (i % 5 = 0)::int, CASE WHEN i = 3 THEN 'Y' ELSE 'N' END, (ARRAY['USD', 'SEK'])[1 + i % 2] FROM generate_series(1, 10) i;
CREATE TABLE "Retainer" ("RetainerId" int PRIMARY KEY, "ClientId" int REFERENCES "Client", "FeeAmt" numeric, "FeeUsd" numeric);
COMMENT ON COLUMN "Retainer"."FeeAmt" IS 'Local currency';
INSERT INTO "Retainer" SELECT i, 1 + i % 10, 100, 10 FROM generate_series(1, 20) i;

CREATE TABLE venue (venue_id int PRIMARY KEY, town text, removed_ts timestamptz);
INSERT INTO venue VALUES (1, 'Oslo', NULL), (2, 'Bergen', NULL), (3, 'Narvik', '2026-05-01'), (4, 'Alta', NULL);
CREATE TABLE rsv (rsv_no int PRIMARY KEY, venue_id int REFERENCES venue, rsv_state text, guests int);
INSERT INTO rsv SELECT i, 1 + i % 3, CASE WHEN i = 3000 THEN 'CANCELED_BY_GUEST' WHEN i % 2 = 0 THEN 'SEATED' ELSE 'BOOKED' END, 2 FROM generate_series(1, 3000) i;
CREATE TABLE po_hdr (po_no int PRIMARY KEY, stat_cd char(1), net_val numeric);
COMMENT ON COLUMN po_hdr.stat_cd IS 'O = open, C = closed, X = cancelled';
INSERT INTO po_hdr VALUES (1, 'O', 10), (2, 'C', 20), (3, 'X', 40), (4, 'C', 80);
CREATE TABLE memo (id int PRIMARY KEY, topic text, gone boolean NOT NULL, env text);
COMMENT ON COLUMN memo.gone IS 'True when the user deleted the memo';
INSERT INTO memo VALUES (1, 'a', false, 'prod'), (2, 'a', true, 'prod'), (3, 'b', false, 'sandbox'), (4, 'b', false, 'sandbox'), (5, 'c', false, 'prod');
CREATE TABLE member (id int PRIMARY KEY, active boolean NOT NULL);
INSERT INTO member VALUES (1, true), (2, true), (3, false);
CREATE TABLE flight_day (flown_on date, flights int, cancelled int);
INSERT INTO flight_day VALUES ('2026-12-01', 40, 0), ('2026-12-02', 41, 1), ('2026-12-03', 39, 7);

CREATE TABLE prod_dim (prod_sk int PRIMARY KEY, sku text, family text, eff_start_dt date, eff_end_dt date NOT NULL);
INSERT INTO prod_dim VALUES (1, 'A', 'Tea', '2024-01-01', '2025-01-01'), (2, 'A', 'Herbs', '2025-01-01', '9999-12-31'),
    (3, 'B', 'Tea', '2024-01-01', '9999-12-31'), (4, 'C', 'Tea', '2024-01-01', '9999-12-31');
CREATE TABLE prod_sale (prod_sk int REFERENCES prod_dim, qty int);
INSERT INTO prod_sale VALUES (1, 5), (2, 7), (3, 1);
CREATE TABLE voucher (id int PRIMARY KEY, valid_from date, valid_to date);
INSERT INTO voucher VALUES (1, '2025-01-01', '2025-02-01'), (2, '2026-01-01', NULL), (3, '2026-01-01', NULL);

CREATE TABLE wh_stock (dt date, depot text, item_cd text, qty int, qty_received int);
INSERT INTO wh_stock SELECT date '2026-12-01' + d, depot, item, 10 + d, 1 FROM generate_series(0, 4) d, unnest(ARRAY['N', 'S']) depot, unnest(ARRAY['x', 'y']) item
    WHERE depot = 'N' OR d < 4;
CREATE TABLE "AcctEom" ("PeriodKey" int, "BranchNo" int, "Bal" numeric);
INSERT INTO "AcctEom" SELECT 202609 + m, a, 100 * a FROM generate_series(1, 3) m, generate_series(1, 2) a;
CREATE TABLE bill (id int PRIMARY KEY, payer_id int, date date, balance numeric);
INSERT INTO bill SELECT i, i % 7, date '2026-01-01' + i * 3, 50 FROM generate_series(1, 40) i;

CREATE TABLE "EnergyUse" ("Site" text, "Yr" int, "Mwh" numeric);
INSERT INTO "EnergyUse" SELECT s, y, v FROM (VALUES ('Leeds', 100), ('York', 250), ('Hull', 400), ('Group', 750)) x(s, v), generate_series(2024, 2025) y;
CREATE TABLE cost_report (line text, spend numeric);
INSERT INTO cost_report VALUES ('Rent', 50), ('Power', 20), ('Facilities subtotal', 70), ('Ads', 30), ('GRAND TOTAL', 100);
CREATE TABLE genre_plays (genre text, plays int);
INSERT INTO genre_plays VALUES ('Rock', 900), ('World', 120), ('Jazz', 300), ('Folk', 200);

CREATE TABLE call_stats (team text, calls_handled int, mean_wait_secs numeric, resolved int, fix_rate numeric);
INSERT INTO call_stats VALUES ('a', 1000, 10, 900, 0.9), ('b', 10, 100, 1, 0.1), ('c', 90, 20, 45, 0.5);
CREATE TABLE trip (id int PRIMARY KEY, driver text, km int, tax_rate numeric, stops int);
INSERT INTO trip VALUES (1, 'a', 10, 0.1, 1), (2, 'a', 10, 0.1, 2), (3, 'a', 10, 0.2, 9), (4, 'b', 90, 0.25, 1);

CREATE TABLE tip (id int PRIMARY KEY, amt int, ccy_cd text);
COMMENT ON COLUMN tip.amt IS 'Smallest currency unit';
INSERT INTO tip VALUES (1, 250, 'USD'), (2, 30, 'USD'), (3, 12000, 'USD');
CREATE TABLE wire (id int PRIMARY KEY, desk text, gross numeric, denom text);
INSERT INTO wire VALUES (1, 'a', 10, 'EUR'), (2, 'a', 1000, 'JPY'), (3, 'b', 10, 'EUR'), (4, 'a', 2000, 'JPY');
CREATE TABLE fx (denom text PRIMARY KEY, multiplier numeric);
INSERT INTO fx VALUES ('EUR', 1), ('JPY', 0.01);

CREATE TABLE csv_lot (lot text, hammer varchar(20), sold varchar(10), batch text);
INSERT INTO csv_lot VALUES ('Vase', '$900', '28/01/2026', '007'), ('Desk', '$1,200', '03/11/2026', '012'), ('Lamp', '$85', '15/06/2025', '100'),
    ('Rug', '$15,000', '02/02/2026', '031'), ('Pen', '', '', '002');
CREATE TABLE parcel (id int, sent_dt int, arrived_dt int, scanned_at bigint);
INSERT INTO parcel VALUES (1, 20261130, 20261202, 1796000000000), (2, 20261220, 20261222, 1798000000000);

CREATE TABLE po_hdr_bak_20260301 AS SELECT * FROM po_hdr WHERE po_no < 3;
CREATE TABLE trip_copy AS SELECT * FROM trip;
CREATE TABLE ledger (amount numeric);
COMMENT ON TABLE ledger IS 'Deprecated. Frozen at the migration.';
INSERT INTO ledger VALUES (5);
CREATE TABLE estimate (amount numeric);
COMMENT ON TABLE estimate IS 'Offers to clients; not revenue.';
INSERT INTO estimate VALUES (7);

CREATE TABLE ward_day (ward text, day date, beds int, PRIMARY KEY (ward, day));
INSERT INTO ward_day SELECT w, date '2026-12-01' + d, 10 + d FROM unnest(ARRAY['A', 'B']) w, generate_series(0, 2) d;
CREATE TABLE cover (cover_no text, rev int, premium int, PRIMARY KEY (cover_no, rev));
INSERT INTO cover VALUES ('P1', 1, 100), ('P1', 2, 120), ('P2', 1, 50);
CREATE TABLE lease (id int PRIMARY KEY, rent int, superseded_by int);
INSERT INTO lease VALUES (1, 100, 2), (2, 110, NULL), (3, 90, NULL);
CREATE TABLE sale_status (id int PRIMARY KEY, label text);
INSERT INTO sale_status VALUES (1, 'Shipped'), (2, 'Cancelled');
CREATE TABLE web_sale (status_id int REFERENCES sale_status, total int);
INSERT INTO web_sale VALUES (1, 10), (2, 20), (1, 40);
CREATE TABLE voucher_use (st char(1), total int);
COMMENT ON TABLE voucher_use IS 'Rows with st = ''V'' were voided.';
INSERT INTO voucher_use VALUES ('P', 1), ('V', 2);
CREATE TABLE clinic (id int PRIMARY KEY, type text);
INSERT INTO clinic VALUES (1, 'Internal medicine'), (2, 'Internal medicine'), (3, 'Surgery'), (4, 'Surgery');
CREATE TABLE hotel (id int PRIMARY KEY, review_count int, rating numeric);
INSERT INTO hotel VALUES (1, 90, 3), (2, 10, 5);
CREATE TABLE sales_v1 AS SELECT 1 AS amount;
CREATE TABLE sales_v2 AS SELECT 2 AS amount;

CREATE TABLE big_sale AS SELECT i % 4 AS shop, CASE WHEN i > 100990 THEN 'void' ELSE 'paid' END AS status FROM generate_series(1, 101000) i;

CREATE TABLE silo (silo text, read_at timestamp, tonnes int, trucks int);
INSERT INTO silo SELECT s, timestamp '2026-12-01 06:00' + d * interval '1 day', 500 + d, 1 + d % 3 FROM unnest(ARRAY['a', 'b']) s, generate_series(0, 5) d;
CREATE TABLE ride (ride_status smallint, is_staff_demo boolean, km int);
COMMENT ON COLUMN ride.ride_status IS '1 completed, 2 cancelled';
INSERT INTO ride VALUES (1, false, 1), (2, false, 2), (1, true, 4);
CREATE TABLE alms (gift numeric, currency text);
INSERT INTO alms VALUES (5, 'GBP'), (500, 'INR');

-- The checks run on Saturday 2 January 2027 at 14:30 UTC.
CREATE TABLE stopped_sale AS SELECT t AS sold_at FROM generate_series(timestamptz '2026-09-01 00:10Z', '2027-01-01 02:10Z', '40 minutes') t;
CREATE TABLE late_sale AS SELECT t::date AS sold_on FROM generate_series(timestamp '2026-09-01', '2026-12-31', '1 day') t;
CREATE TABLE live_sale AS SELECT t AS sold_at FROM generate_series(timestamptz '2026-09-01 00:10Z', '2027-01-02 14:20Z', '40 minutes') t;
CREATE TABLE office_sale AS SELECT t AS sold_at FROM generate_series(timestamptz '2026-09-01 00:10Z', '2027-01-02 14:20Z', '40 minutes') t
    WHERE extract(isodow FROM t AT TIME ZONE 'UTC') < 5 AND extract(hour FROM t AT TIME ZONE 'UTC') BETWEEN 9 AND 16;
CREATE TABLE noon_sale AS SELECT t AS sold_at FROM generate_series(timestamptz '2026-09-01 00:00Z', '2027-01-02 12:00Z', '12 hours') t;
CREATE TABLE payroll_run AS SELECT t::date AS run_on FROM generate_series(timestamp '2025-01-15', '2026-12-15', '1 month') t;
CREATE TABLE missed_run AS SELECT * FROM payroll_run WHERE run_on < '2026-12-01';
ANALYZE;
