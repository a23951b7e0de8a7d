-- A trucking company with abbreviated names. Its data ends on the date of ResultCheckFixture.NOW.
CREATE TABLE terminal (term_cd text PRIMARY KEY, term_nm text NOT NULL, region text NOT NULL);
INSERT INTO terminal VALUES ('CHI','Chicago','Midwest'),('STL','St. Louis','Midwest'),('DAL','Dallas','South'),('MEM','Memphis','South'),('DEN','Denver','West');
CREATE TABLE shipper (shipper_no int PRIMARY KEY, shipper_nm text NOT NULL UNIQUE, industry text NOT NULL, hq_state char(2) NOT NULL);
INSERT INTO shipper SELECT i, (ARRAY['Prairie','Ironwood','Lakeshore','Redstone','Summit','Bluebonnet','Keystone'])[1+i%7]||' '||(ARRAY['Industries','Supply','Brands','Group','Distributors'])[1+i%5],
  (ARRAY['Grocery','Automotive','Chemicals','Retail'])[1+i%4], (ARRAY['IL','TX','OH','TX','CO','TN'])[1+i%6] FROM generate_series(1,35) i;
CREATE TABLE broker (broker_no int PRIMARY KEY, broker_nm text NOT NULL);
INSERT INTO broker VALUES (1,'Arrow Freight'),(2,'Loadline'),(3,'Crosstie Logistics');
CREATE TABLE load_hdr (load_no int PRIMARY KEY, shipper_no int NOT NULL REFERENCES shipper, orig_term_cd text NOT NULL, broker_no int,
  equip_type text NOT NULL, load_dt date NOT NULL, miles int NOT NULL, rev_usd numeric(10,2) NOT NULL, load_stat text NOT NULL);
COMMENT ON TABLE load_hdr IS 'One row per load, from the TMS.';
COMMENT ON COLUMN load_hdr.broker_no IS 'Empty when the shipper booked direct';
INSERT INTO load_hdr SELECT i, 1+floor(31*power((i*41%103)/103.0,1.8))::int, (ARRAY['CHI','DAL','CHI','STL','MEM','DEN','DAL'])[1+i%7],
  CASE WHEN i%8<3 THEN 1+i%8 END, (ARRAY['Dry Van','Reefer','Dry Van','Flatbed','Dry Van'])[1+i%5], date '2027-01-02'-(i-1)*2/3,
  120+i*67%1300, 350+(120+i*67%1300)*(1.9+i%9/10.0), CASE WHEN i%13=6 THEN 'CANCELLED' ELSE 'DELIVERED' END FROM generate_series(1,1350) i;
CREATE TABLE rate_bid (bid_no int PRIMARY KEY, shipper_no int NOT NULL, equip_type text NOT NULL, load_dt date NOT NULL, rev_usd numeric(10,2) NOT NULL);
COMMENT ON TABLE rate_bid IS 'Rates we tendered on the spot market, won or not. Hauled freight is in load_hdr.';
INSERT INTO rate_bid SELECT i, 1+i%35, (ARRAY['Dry Van','Reefer','Flatbed'])[1+i%3], date '2027-01-02'-i*3, 900+i*83%2900 FROM generate_series(1,150) i;
CREATE TABLE cargo_claim (claim_no int PRIMARY KEY, shipper_no int NOT NULL REFERENCES shipper, filed_dt date NOT NULL, cause text NOT NULL, claim_stat text NOT NULL, claimed_usd numeric(10,2) NOT NULL);
INSERT INTO cargo_claim SELECT i, 1+i*5%23, date '2027-01-02'-i*6, (ARRAY['Damage','Shortage','Theft','Damage','Temperature'])[1+i%5],
  CASE WHEN i%7=1 THEN 'OPEN' ELSE 'SETTLED' END, 300+i*397%7000 FROM generate_series(1,130) i;
CREATE TABLE tractor (unit_no int PRIMARY KEY, term_cd text NOT NULL, make text NOT NULL, model_yr int NOT NULL);
INSERT INTO tractor SELECT 100+i, (ARRAY['CHI','STL','DAL','MEM','DEN'])[1+i%5], (ARRAY['Volvo','Kenworth','Freightliner'])[1+i%3], 2016+i%8 FROM generate_series(1,28) i;
CREATE TABLE fuel_txn (txn_no int PRIMARY KEY, unit_no int NOT NULL, vendor text NOT NULL, txn_dt date NOT NULL, gallons numeric(7,1) NOT NULL, txn_amt int NOT NULL);
COMMENT ON COLUMN fuel_txn.txn_amt IS 'As sent by the card provider: USD x 100';
INSERT INTO fuel_txn SELECT i, 101+i%26, (ARRAY['Pilot','Loves','TA'])[1+i%3], date '2027-01-02'-(i-1)*2, 60+i*17%110, (60+i*17%110)*(349+i%50) FROM generate_series(1,400) i;
CREATE TABLE shop_wo (wo_no int PRIMARY KEY, unit_no int NOT NULL REFERENCES tractor, wo_type text NOT NULL, wo_dt date NOT NULL, cost_usd numeric(9,2) NOT NULL);
INSERT INTO shop_wo SELECT i, 101+i*3%22, CASE WHEN i%13=3 THEN 'Engine' ELSE (ARRAY['PM','Tires','Brakes','PM','PM'])[1+i%5] END, date '2027-01-02'-i*5, 180+i*211%3100 FROM generate_series(1,150) i;
CREATE TABLE shop_wo_old AS SELECT * FROM shop_wo WHERE wo_no>55;
CREATE TABLE trailer (trlr_no int PRIMARY KEY, trlr_type text NOT NULL, length_ft int NOT NULL, del_flg char(1) NOT NULL);
COMMENT ON COLUMN trailer.del_flg IS 'Y = record deleted in the TMS';
INSERT INTO trailer SELECT 5000+i, (ARRAY['Dry Van','Reefer','Flatbed'])[1+i%3], CASE WHEN i%4=0 THEN 48 ELSE 53 END, CASE WHEN i%7=0 THEN 'Y' ELSE 'N' END FROM generate_series(1,70) i;
CREATE TABLE accessorial (acc_no int PRIMARY KEY, acc_type text NOT NULL, chg_dt date NOT NULL, chg_usd numeric(8,2) NOT NULL, deleted_ts timestamp);
INSERT INTO accessorial SELECT i, (ARRAY['Detention','Lumper','Layover'])[1+i%3], date '2027-01-02'-i*2, 50+i*35%400, CASE WHEN i%8=0 THEN date '2027-01-02'-i*2+1 END FROM generate_series(1,90) i;
CREATE TABLE portal_acct (acct_no int PRIMARY KEY, email text NOT NULL, acct_type text NOT NULL, signup_dt date NOT NULL);
COMMENT ON COLUMN portal_acct.acct_type IS 'SHIPPER, CONSIGNEE, or TEST (made by IT for release checks)';
INSERT INTO portal_acct SELECT i, 'user'||i||'@example.com', CASE WHEN i%6=0 THEN 'TEST' WHEN i%2=0 THEN 'CONSIGNEE' ELSE 'SHIPPER' END, date '2027-01-02'-i*2 FROM generate_series(1,100) i;
CREATE TABLE edi_tender (tender_no int PRIMARY KEY, partner_nm text NOT NULL, rcvd_dt date NOT NULL, test_ind boolean NOT NULL);
INSERT INTO edi_tender SELECT i, (ARRAY['SPS','Cleo','OpenText'])[1+i%3], date '2027-01-02'-i/2, i%5=0 FROM generate_series(1,120) i;
CREATE TABLE drvr_settlement (stl_no int PRIMARY KEY, drvr_no int NOT NULL, paid_dt date NOT NULL, net_pay_usd numeric(9,2) NOT NULL, void_dt date);
INSERT INTO drvr_settlement SELECT i, 1+i%24, date '2027-01-02'-i, 1100+i*59%900, CASE WHEN i%11=0 THEN date '2027-01-02'-i+1 END FROM generate_series(1,120) i;
CREATE TABLE drvr_hist (drvr_no int NOT NULL, home_term_cd text NOT NULL, pay_per_mile_usd numeric(4,2) NOT NULL, eff_dt date NOT NULL, exp_dt date NOT NULL, PRIMARY KEY (drvr_no, eff_dt));
COMMENT ON TABLE drvr_hist IS 'A new row is written when a driver changes terminal or pay. The row in force expires on 9999-12-31.';
INSERT INTO drvr_hist SELECT d, (ARRAY['CHI','STL','DAL','MEM','DEN'])[1+(d+v)%5], 0.62+d%7/100.0-v*0.06, date '2027-01-02'-250*(v+1),
  CASE WHEN v=0 THEN date '9999-12-31' ELSE date '2027-01-02'-250*v-1 END FROM generate_series(1,24) d, generate_series(0,2) v WHERE v<=d%3;
CREATE TABLE contract_ver (contract_no int NOT NULL, ver_no int NOT NULL, shipper_no int NOT NULL, annual_commit_usd numeric(12,2) NOT NULL, latest_flg char(1) NOT NULL, PRIMARY KEY (contract_no, ver_no));
INSERT INTO contract_ver SELECT c, v, c, 80000+c*9000+v*5000, CASE WHEN v=1+c%3 THEN 'Y' ELSE 'N' END FROM generate_series(1,15) c, generate_series(1,3) v WHERE v<=1+c%3;
CREATE TABLE term_wkly_kpi (term_cd text NOT NULL, wk_start date NOT NULL, stop_cnt int NOT NULL, on_time_cnt int NOT NULL, otd_pct numeric(5,1) NOT NULL, avg_dwell_min numeric(6,1) NOT NULL, PRIMARY KEY (term_cd, wk_start));
COMMENT ON COLUMN term_wkly_kpi.avg_dwell_min IS 'Mean minutes per stop';
INSERT INTO term_wkly_kpi SELECT t, date_trunc('week',date '2027-01-02')::date-7*w, n+w, floor((n+w)*p), 100*floor((n+w)*p)/(n+w), m+w%4
  FROM (VALUES ('CHI',420,0.95,38),('DAL',260,0.92,44),('STL',60,0.84,71),('MEM',35,0.8,85),('DEN',12,0.62,140)) x(t,n,p,m), generate_series(1,12) w;
CREATE TABLE lane_summary (lane text PRIMARY KEY, trips int NOT NULL, avg_transit_hrs numeric(5,1) NOT NULL, total_mi int NOT NULL, empty_mi int NOT NULL);
INSERT INTO lane_summary VALUES ('CHI-STL',640,5.5,192000,11500),('DAL-MEM',410,8.1,185300,16700),('CHI-DAL',150,19.4,139500,15300),('DEN-MEM',14,27.0,15300,5200),('DEN-STL',9,21.5,7650,3100);
CREATE TABLE ar_aging (run_dt date NOT NULL, bucket text NOT NULL, open_bal_usd numeric(12,2) NOT NULL, PRIMARY KEY (run_dt, bucket));
COMMENT ON TABLE ar_aging IS 'Unpaid receivables as they stood at each weekly run.';
INSERT INTO ar_aging SELECT date '2027-01-02'-1-7*w, b, v+w*730 FROM generate_series(0,15) w, (VALUES ('0-30',88000),('31-60',31000),('61-90',9000),('90+',4200)) x(b,v);
CREATE TABLE yard_check (check_dt date NOT NULL, term_cd text NOT NULL REFERENCES terminal, pallets_on_hand int NOT NULL, PRIMARY KEY (check_dt, term_cd));
INSERT INTO yard_check SELECT date '2027-01-02'-d, term_cd, 100+ascii(term_cd)*3+d*7%40 FROM terminal, generate_series(0,20) d;
CREATE TABLE ghg_rpt (rpt_yr int NOT NULL, source text NOT NULL, co2e_tons int NOT NULL, PRIMARY KEY (rpt_yr, source));
INSERT INTO ghg_rpt SELECT y, s, v+(y-2023)*v/20 FROM generate_series(2023,2025) y, (VALUES ('Tractors',4100),('Reefer units',520),('Buildings',260),('Yard equipment',90)) x(s,v);
INSERT INTO ghg_rpt SELECT rpt_yr, 'All sources', sum(co2e_tons) FROM ghg_rpt GROUP BY 1;
CREATE TABLE capex_plan (line_no int PRIMARY KEY, line_desc text NOT NULL, line_type text NOT NULL, plan_usd numeric(12,2) NOT NULL);
INSERT INTO capex_plan VALUES (10,'New tractors','DETAIL',960000),(20,'New trailers','DETAIL',410000),(30,'Rolling stock','SUBTOTAL',1370000),(40,'Dock doors','DETAIL',85000),(50,'Yard paving','DETAIL',140000),(60,'Facilities','SUBTOTAL',225000);
CREATE TABLE scale_fee (fee_no int PRIMARY KEY, state_cd char(2) NOT NULL, fee_cents int NOT NULL);
INSERT INTO scale_fee SELECT i, (ARRAY['IL','TX','MO'])[1+i%3], 1150+i%7*125 FROM generate_series(1,40) i;
CREATE TABLE xrate (ccy char(3) PRIMARY KEY, to_usd numeric(10,5) NOT NULL);
COMMENT ON COLUMN xrate.to_usd IS 'Multiply by this to get US dollars';
INSERT INTO xrate VALUES ('USD',1),('CAD',0.73),('MXN',0.055);
CREATE TABLE interline_bill (bill_no int PRIMARY KEY, carrier_nm text NOT NULL, ccy char(3) NOT NULL, bill_amt numeric(12,2) NOT NULL);
COMMENT ON TABLE interline_bill IS 'What partner carriers billed us.';
INSERT INTO interline_bill SELECT i, (ARRAY['Maple Haul','Transportes Norte','Gulf Cartage'])[1+i%3], (ARRAY['CAD','MXN','USD'])[1+i%3], (700+i*43)*(ARRAY[2,12,1])[1+i%3] FROM generate_series(1,45) i;
CREATE TABLE border_port (port_no int PRIMARY KEY, port_nm text NOT NULL, local_ccy char(3) NOT NULL REFERENCES xrate);
INSERT INTO border_port VALUES (1,'Windsor','CAD'),(2,'Nuevo Laredo','MXN'),(3,'Detroit','USD');
CREATE TABLE customs_fee (entry_no int PRIMARY KEY, port_no int NOT NULL REFERENCES border_port, fee_local numeric(10,2) NOT NULL);
INSERT INTO customs_fee SELECT i, 1+i%3, (45+i*3)*CASE WHEN i%3=1 THEN 18 ELSE 1 END FROM generate_series(1,36) i;
CREATE TABLE toll_stmt_import (row_no int PRIMARY KEY, agency text NOT NULL, stmt_date varchar(20) NOT NULL, toll_usd varchar(20) NOT NULL);
INSERT INTO toll_stmt_import VALUES (1,'I-PASS','11/28/2024','1840.50'),(2,'TxTag','12/19/2024','96.25'),(3,'K-TAG','02/14/2025','412.00'),(4,'I-PASS','07/31/2025','2210.75'),(5,'TxTag','03/16/2026','1035.10'),(6,'PikePass','09/22/2025','780.40');
CREATE TABLE equip_sale (sale_no int PRIMARY KEY, sold_dt date NOT NULL, proceeds_usd numeric(10,2) NOT NULL);
INSERT INTO equip_sale SELECT m, (date_trunc('month',date '2027-01-02')-m*interval '1 month')::date+9, 14000+m*7300%21000 FROM unnest(ARRAY[1,3,4,7,8,12,13]) m;
CREATE TABLE breakdown (event_no int PRIMARY KEY, event_dt date NOT NULL, tow_usd numeric(8,2) NOT NULL);
INSERT INTO breakdown SELECT row_number() OVER (ORDER BY w,n), date_trunc('week',date '2027-01-02')::date-7*w+n, 400+w*30+n*55 FROM unnest(ARRAY[1,4,5,7,10,11]) w, generate_series(0,3) n WHERE n<=w%3+1;
CREATE TABLE gate_in (gate_no int PRIMARY KEY, unit_no int NOT NULL, in_ts_utc timestamp NOT NULL);
INSERT INTO gate_in SELECT row_number() OVER (ORDER BY d,h,n), 101+(d+h+n)%28, date '2027-01-02'-d+h*interval '1 hour'+n*interval '3 minutes'
  FROM generate_series(0,9) d, generate_series(1,23,2) h, generate_series(1,15) n WHERE n<=CASE WHEN h=1 THEN 4+d ELSE 1 END;
CREATE TABLE dock_tally (work_dt date PRIMARY KEY, pallets_moved int NOT NULL);
INSERT INTO dock_tally SELECT date '2024-12-01'+i, 200+i*37%160 FROM generate_series(0,420) i;
CREATE TABLE help_ticket (ticket_no int PRIMARY KEY, is_escalated boolean NOT NULL, hazmat_flg char(1) NOT NULL, chnl int NOT NULL);
COMMENT ON COLUMN help_ticket.chnl IS '1 = portal, 2 = telephone';
INSERT INTO help_ticket SELECT i, i%4=0, CASE WHEN i%3=0 THEN 'Y' ELSE 'N' END, 1+i%2 FROM generate_series(1,60) i;
CREATE TABLE toll_usage (rpt_yr int NOT NULL, rpt_mo int NOT NULL, toll_cnt int NOT NULL, PRIMARY KEY (rpt_yr, rpt_mo));
INSERT INTO toll_usage SELECT y, m, 40+m*37%90 FROM generate_series(2025,2026) y, generate_series(1,12) m;
ANALYZE;
