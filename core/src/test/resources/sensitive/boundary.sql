-- Every "zork" and 777001 is a sensitive value.

-- Documents
CREATE TABLE events (id int PRIMARY KEY, properties jsonb);
INSERT INTO events VALUES (1, '{"page": "home", "$email": "zork@example.com", "email": "zork@example.com", "costs": {"freight": 5, "phone": "777001"}}');
CREATE VIEW event_rows AS SELECT id, e::text AS content FROM events e;
CREATE VIEW event_keys AS SELECT id, field.value AS content FROM events, jsonb_each_text(properties) AS field;
CREATE TABLE deliveries AS SELECT '{"city": "Bonn"}'::jsonb AS address;
CREATE VIEW delivery_copy AS SELECT 1 AS id, address::text AS target FROM deliveries;
CREATE TABLE hooks AS SELECT '{"password": "zork", "kind": "push"}'::json AS body;
CREATE TABLE leases AS SELECT 900 AS rent, '{"salary": 777001, "ssn": 777001123}'::jsonb AS details;
CREATE TABLE signups AS SELECT '{"password": "777001", "token": "777001", "dob": "777001"}'::jsonb AS form;
CREATE TABLE shipments AS SELECT '{"tracking_phone": "+49 151 777001 23", "cc": ["zork@example.com"]}'::jsonb AS extra;
CREATE TABLE requests AS SELECT '{"email": "zork@example.com", "headers": [["Host", "a"], ["X-Api-Key", "zork"]]}'::jsonb AS extra;
CREATE TABLE secured AS SELECT '{"plan": "pro", "phone": "777001"}'::jsonb AS metadata;
ALTER TABLE secured ENABLE ROW LEVEL SECURITY;

-- Key-value tables
CREATE TABLE settings (key text PRIMARY KEY, value text);
INSERT INTO settings VALUES ('theme', 'dark'), ('smtp_password', 'zork'), ('warehouse', 'postgres://etl:zork@db/prod'),
    ('smtp_pass', 'zork'), ('signing_key', 'zork'), ('stripe_key', 'zork'), ('admin_password', '777001'), ('use_token', 'zork'),
    ('mailgun', 'zork-3f9a1c7e55');
CREATE TABLE config AS SELECT key AS k, value AS v FROM settings;
CREATE TABLE stats_config AS SELECT 'admin_password' AS key, '777001' AS value;
CREATE TABLE pairs (name text, value text, PRIMARY KEY (name, value));
INSERT INTO pairs VALUES ('db_password', 'zork');
CREATE TABLE lists AS SELECT 'api_key' AS name, ARRAY['zork'] AS value;
CREATE TABLE options AS SELECT 'db_password' AS name, 'zork' AS default_value, 'zork' AS val;
CREATE TABLE traits (trait_name text, int_value int);
INSERT INTO traits VALUES ('salary', 777001), ('desks', 2), ('chairs', 1);

-- Pay
CREATE TABLE records (kind text, amount int) PARTITION BY LIST (kind);
CREATE TABLE records_payroll PARTITION OF records FOR VALUES IN ('p');
INSERT INTO records VALUES ('p', 777001);
CREATE TABLE labor_forecast AS SELECT 'Ann' AS barista, 777001 AS wages;
CREATE TABLE player_stats AS SELECT 1 AS player_id, 777001 AS wages;
CREATE TABLE department_budgets AS SELECT 1 AS id, 2 AS department_id, 'EUR' AS currency, 30 AS wages;
CREATE TABLE vacancy_applications AS SELECT 'Ann' AS name, 777001 AS current_salary;
CREATE TABLE job_postings AS SELECT 1 AS id, 'zork' AS payment_token, 777001 AS hired_salary;
CREATE TABLE postings AS SELECT 1 AS employee_id, 777001 AS salary;
CREATE TABLE sales AS SELECT 1 AS rep_id, 777001 AS compensation;
CREATE TABLE work_orders AS SELECT 'Ann' AS technician, 777001 AS total_pay;

-- Account numbers
CREATE TABLE customers (account_no text PRIMARY KEY);
CREATE TABLE invoices AS SELECT 'A1' AS account_no;
CREATE TABLE accounts (account_number text PRIMARY KEY, holder text, balance numeric);
INSERT INTO accounts VALUES ('00777001', 'Ann', 5);
CREATE TABLE financial_accounts AS SELECT 1 AS id, '00777001' AS acct_no;
CREATE TABLE vendors (id int PRIMARY KEY, acc_no text UNIQUE);
INSERT INTO vendors VALUES (1, '00777001');
CREATE TABLE direct_debits AS SELECT 1 AS id, '00777001' AS account_no;

-- Contact details and codes
CREATE TABLE prospects AS SELECT 'Ann' AS name, 5 AS revenue, 4915777001 AS phone;
CREATE TABLE home_offices AS SELECT 1 AS user_id, 'Zork 5' AS address;
CREATE TABLE invites AS SELECT 1 AS id, 'ZORKQX' AS token;
CREATE TABLE devices AS SELECT 'active' AS state, '777001' AS pin;
CREATE TABLE lockers AS SELECT 'Bonn' AS city, '777001' AS pin;
