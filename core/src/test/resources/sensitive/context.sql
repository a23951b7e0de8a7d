-- Data that is sensitive only because of its table. Every "zork" and 777001 is a sensitive value.

-- Health and beliefs
CREATE TABLE patients AS SELECT 1 AS id, 'Bonn' AS city, 'zork' AS diagnosis, 'zork' AS insurance_id, 'zork' AS chief_complaint,
    777001 AS hba1c, 'zork' AS surgery, 52 AS age;
CREATE TABLE encounters AS SELECT 1 AS id, 'zork' AS icd10_code, 777001 AS diagnosis_id, 40 AS prescription_fee;
CREATE TABLE allergies AS SELECT 1 AS member_id, 'zork' AS description;
CREATE TABLE diagnoses AS SELECT 'J45' AS code, 'Asthma' AS name;
CREATE TABLE countries AS SELECT 'Malta' AS name, 'Catholic' AS religion;
CREATE TABLE members AS SELECT 1 AS id, 'Diabetes zork' AS cohort, 'zork' AS ethnicity;
CREATE TABLE user_traits (user_id int, trait text, value text);
INSERT INTO user_traits VALUES (1, 'blood_type', 'zork'), (1, 'theme', 'dark');

-- Bearer credentials
CREATE TABLE sessions AS SELECT 'zork' AS sid, '{"cart": "zork"}'::json AS sess, now() AS expire, 1 AS user_id;
CREATE TABLE user_sessions (id uuid PRIMARY KEY, expires_at timestamptz, device text);
CREATE TABLE page_views (session_id uuid REFERENCES user_sessions, path text);
INSERT INTO user_sessions VALUES ('00777001-0000-4000-8000-000000000000', now(), 'tablet');
INSERT INTO page_views SELECT id FROM user_sessions;
CREATE TABLE web_sessions AS SELECT 'f3a9c1d27b' AS session_id, 'ads' AS channel;
CREATE TABLE gift_cards AS SELECT 1 AS id, 'ZORK' AS code, 25 AS balance;
CREATE TABLE licenses AS SELECT 'zork' AS key, 'ZORK1-ABCDE-FGHIJ' AS serial, 'cus_9f3a1c7e' AS customer_id, 'pro' AS plan;
CREATE TABLE installs AS SELECT 1 AS id, 'zork' AS activation_key;
CREATE TABLE passes AS SELECT 'zork7q2x9' AS ref, now() AS redeemed_at;
CREATE TABLE coupons AS SELECT 'SPRING20' AS code;
CREATE TABLE wp_options (option_name text, option_value text);
INSERT INTO wp_options VALUES ('blogname', 'Shop'), ('mailserver_pass', 'zork'), ('nonce_salt', 'zork'),
    ('acme_settings', 'a:1:{s:2:"sk";s:4:"zork";}');

-- Identifiers of people
CREATE TABLE customers (account_number bigint PRIMARY KEY, name text, metadata jsonb);
INSERT INTO customers VALUES (4400777001, 'Ann', '{"email": "a@example.com", "maiden": "zork", "plan": "pro", "seats": 3}');
CREATE TABLE clients (account_number text PRIMARY KEY);
INSERT INTO clients VALUES ('10042');
CREATE TABLE employees AS SELECT 1 AS id, '219-09-9999' AS serial_no, '123777001' AS ref_no, '100000001' AS badge_id;

-- Prose
CREATE TABLE tickets (id int, body text, status text);
INSERT INTO tickets VALUES (1, 'Refund to zork@example.com, ssn 219-09-9999', 'open'), (2, 'wifi password: zork', 'open'),
    (3, 'No refund', 'pwd=zork'), (4, 'Thanks', 'pwd=zork');
CREATE VIEW ticket_previews AS SELECT id, left(body, 16) AS preview FROM tickets;
CREATE TABLE memos (notes text);
INSERT INTO memos VALUES ('key sk_live_zork39HqLyjWDarj'), ('token: zorkefg12345'), ('lives at 12 Zork Street'), ('salary: 777001'),
    ('card 3782 777001 10005'), ('ssn 777001234'), ('the pin is 777001');
INSERT INTO memos SELECT 'No news' FROM generate_series(1, 10);

-- Ordinary elsewhere, but sensitive in a list of people or of integrations
CREATE TABLE workers AS SELECT 'zork' AS work_permit_no, 'zork' AS next_of_kin, 777001 AS home_latitude, 'zork' AS face_embedding,
    777001 AS garnishment_amount, 777001 AS severance, 777001 AS stock_options_granted, 'zork' AS background_check_result,
    'zork' AS drug_test_result, 'zork' AS disciplinary_notes, 'zork' AS trade_union, 'zork' AS mothers_maiden_name, 1 AS id;
CREATE TABLE borrowers AS SELECT 1 AS id, 777001 AS credit_score, 777001 AS annual_income, 'zork' AS id_number;
CREATE TABLE students AS SELECT 1 AS id, 'zork' AS special_needs, 'zork' AS guardian_contact, 'zork' AS political_leaning, 777001 AS bmi;
CREATE TABLE integrations AS SELECT 'zork' AS stripe_key, 'zork' AS kubeconfig, 'zork' AS service_account_json, 'eu' AS partition_key;
CREATE TABLE repairs AS SELECT 1 AS customer_id, 'worn belt' AS fault_diagnosis;
CREATE TABLE deals AS SELECT 1 AS owner_id, 'high' AS conviction, 'D-17' AS document_number;
