-- The policy hides the column customers.note and the table audit. Each comment below lists a relation's expected visible columns.
CREATE TABLE customers (id int PRIMARY KEY, name text, email text, note text,
    shout text GENERATED ALWAYS AS (upper(email)) STORED, initial text GENERATED ALWAYS AS (left(name, 1)) STORED);
-- customers: id name initial
CREATE TABLE audit (id int PRIMARY KEY, what text);
-- audit:
CREATE TABLE api_keys (id int PRIMARY KEY, label text);
-- api_keys:
CREATE TABLE calls (api_key_id int REFERENCES api_keys, audit_id int REFERENCES audit);
-- calls: api_key_id audit_id
CREATE TABLE staff (ssn text PRIMARY KEY, boss text REFERENCES staff, team text);
-- Both keys are visible as pseudonyms.
-- staff: ssn boss team
CREATE TABLE taxes (id int PRIMARY KEY);
CREATE TABLE lines (tax_id int REFERENCES taxes);
-- lines: tax_id

CREATE VIEW renamed AS SELECT id, email AS contact, note AS remark FROM customers;
-- renamed: id
CREATE VIEW of_a_view AS SELECT id, length(contact) AS size FROM renamed;
-- of_a_view: id
CREATE MATERIALIZED VIEW stored AS SELECT name, note || '' AS copy FROM customers;
-- stored: name
CREATE VIEW united AS SELECT id, name AS label FROM customers UNION ALL SELECT id, note FROM customers;
-- united: id
CREATE VIEW nested AS WITH c(a, b) AS (SELECT id, note FROM customers) SELECT a, (SELECT max(b) FROM c) AS top FROM c;
-- nested: a
CREATE VIEW recursive_swap AS WITH RECURSIVE r(n, a, b) AS (
    SELECT 1, name, note FROM customers UNION ALL SELECT n + 1, b, a FROM r WHERE n < 2) SELECT n, a FROM r;
-- recursive_swap:
CREATE VIEW whole_row AS SELECT id, to_jsonb(c)::text AS everything FROM customers c;
-- whole_row: id
CREATE VIEW spread AS SELECT c.id, word FROM customers c, regexp_split_to_table(c.note, ' ') AS word;
-- spread: id
CREATE VIEW ranked AS SELECT id, rank() OVER w AS place FROM customers WINDOW w AS (ORDER BY note);
-- ranked: id
CREATE VIEW sideways AS SELECT c.id, l.a, u.b, u.n FROM customers c, LATERAL (VALUES (c.note)) l(a),
    unnest(string_to_array(c.email, '')) WITH ORDINALITY u(b, n);
-- sideways: id n
CREATE VIEW aggregated AS SELECT name, count(*) FILTER (WHERE note = 'x') AS a, string_agg(name, '' ORDER BY note) AS b,
    json_agg(customers.*)::text AS c, max(CASE WHEN email > 'm' THEN 1 END) AS d FROM customers GROUP BY name;
-- aggregated: name
CREATE VIEW repositioned AS SELECT a, d FROM customers c(a, b, x, d);
-- repositioned: a
CREATE VIEW merged AS SELECT note, 1 AS one FROM (SELECT 'x'::text AS note) guess FULL JOIN customers USING (note);
-- merged:
CREATE VIEW filtered AS SELECT id, name FROM customers WHERE email IS NOT NULL;
-- filtered: id name
CREATE VIEW counted AS SELECT count(*) AS n FROM audit;
-- counted:
CREATE VIEW unparsed AS SELECT id, x.t FROM customers, XMLTABLE('/a' PASSING (note::xml) COLUMNS t text PATH '.') x;
-- unparsed:
CREATE VIEW statistics AS SELECT most_common_vals::text AS common FROM pg_stats;
-- statistics:
CREATE VIEW roles AS SELECT rolname FROM pg_authid;
-- roles:

CREATE FUNCTION note_of(int) RETURNS text LANGUAGE sql AS 'SELECT note FROM customers WHERE id = $1';
CREATE FUNCTION indirectly(int) RETURNS text LANGUAGE plpgsql AS 'BEGIN RETURN note_of($1); END';
CREATE FUNCTION dump() RETURNS text LANGUAGE sql AS 'SELECT c::text FROM public.customers AS c';
CREATE FUNCTION everyone() RETURNS TABLE (a int, b text, c text, d text, e text, f text) LANGUAGE sql AS 'SELECT * FROM customers';
CREATE FUNCTION dynamic() RETURNS text LANGUAGE plpgsql AS $$DECLARE t text; BEGIN EXECUTE 'SELECT no' || 'te FROM cust' || 'omers' INTO t; RETURN t; END$$;
CREATE FUNCTION atomic_body() RETURNS text LANGUAGE sql RETURN (SELECT note FROM customers);
CREATE FUNCTION head_count() RETURNS bigint LANGUAGE sql AS $$SELECT count(*) * 2 FROM customers c WHERE c.name <> ''$$;
CREATE OPERATOR ### (RIGHTARG = int, FUNCTION = note_of);
CREATE VIEW by_function AS SELECT indirectly(1) AS a;
-- by_function:
CREATE VIEW by_row AS SELECT dump() AS a;
-- by_row:
CREATE VIEW by_star AS SELECT * FROM everyone();
-- by_star:
CREATE VIEW by_dynamic_sql AS SELECT dynamic() AS a;
-- by_dynamic_sql:
CREATE VIEW by_atomic_body AS SELECT atomic_body() AS a;
-- by_atomic_body:
CREATE VIEW by_operator AS SELECT ### 1 AS a;
-- by_operator:
CREATE VIEW by_text_query AS SELECT query_to_xml('TABLE customers', true, true, '')::text AS a;
-- by_text_query:
CREATE VIEW by_harmless_function AS SELECT head_count() AS a;
-- by_harmless_function: a

CREATE TABLE former_customers (left_on date) INHERITS (customers);
-- former_customers: id name initial left_on
CREATE TABLE old_audit () INHERITS (audit);
-- old_audit:
CREATE TYPE place AS (street text, city text);
CREATE TYPE size AS (width int, height int);
CREATE TABLE snapshots (id int, before customers, batch customers[], entry audit, home place, box size);
-- snapshots: id box
CREATE VIEW from_snapshots AS SELECT (before).note AS a FROM snapshots;
-- from_snapshots:

CREATE EXTENSION hstore;
CREATE TABLE events (day int, plain jsonb, flat json, deep jsonb, listed jsonb[], pairs hstore) PARTITION BY LIST (day);
CREATE TABLE events_1 PARTITION OF events FOR VALUES IN (1);
CREATE TABLE events_2 PARTITION OF events FOR VALUES IN (2);
INSERT INTO events VALUES (1, '{"channel": "email", "email": true, "email_opens": 3, "mobile": 12}', '{"phoneNumber": 4915112345678}',
    '[{"a": {"b": [{"api_key": "k"}]}}]', ARRAY['{"ssn": "1"}'::jsonb], 'password=>x');
INSERT INTO events (day, plain) VALUES (1, '3'), (1, '[]'), (1, 'null');
-- events: day plain
-- events_2: day plain
CREATE VIEW from_json AS SELECT day, deep #>> '{0,a}' AS a FROM events_1;
-- from_json: day
CREATE VIEW builds_json AS SELECT 1 AS id, jsonb_build_object('salary', 5) AS a;
-- builds_json: id

CREATE FOREIGN DATA WRAPPER nowhere;
CREATE SERVER remote FOREIGN DATA WRAPPER nowhere;
CREATE FOREIGN TABLE far (id int, kind text, unseen jsonb) SERVER remote;
-- far: id kind

CREATE TABLE workers (id int PRIMARY KEY, email text, salary int);
CREATE TABLE leads (id int, contact text);
CREATE VIEW well_paid AS SELECT id FROM workers WHERE salary > 100000;
-- well_paid:
CREATE VIEW well_paid_count AS SELECT count(*) AS n FROM well_paid;
-- well_paid_count:
CREATE VIEW best_paid AS SELECT id FROM workers ORDER BY salary DESC LIMIT 3;
-- best_paid:
CREATE VIEW flagged AS SELECT id FROM (SELECT id, salary > 9 AS rich FROM workers) w WHERE NOT rich;
-- flagged:
CREATE VIEW guessed AS SELECT id, amount FROM workers JOIN generate_series(1, 9) amount ON amount = salary;
-- guessed:
CREATE VIEW noted AS SELECT id FROM leads WHERE EXISTS (SELECT FROM customers c WHERE c.id = leads.id AND note LIKE 'a%');
-- noted:
CREATE VIEW matched AS SELECT w.id, l.contact FROM workers w JOIN leads l ON lower(l.contact) = w.email;
-- matched: id
CREATE VIEW known_leads AS SELECT id, contact FROM leads WHERE contact IN (SELECT email FROM workers);
-- known_leads: id
CREATE VIEW real_workers AS SELECT DISTINCT ON (email) id FROM workers
    WHERE email NOT LIKE '%@test.example' AND email NOT IN ('a', 'b') AND salary <> 0 ORDER BY email;
-- real_workers: id

CREATE DOMAIN email_address AS text;
CREATE DOMAIN required AS email_address NOT NULL;
CREATE DOMAIN cents AS bigint;
CREATE TABLE typed (billing_contact email_address, backup required, fee cents);
-- typed: fee
CREATE TABLE homes (line1 text, postcode text);
-- homes: postcode
CREATE TABLE oddly_named AS SELECT n || '@example.com' AS sent_to, '+44 20 7946 000' || n AS hotline, '$2b$10$' || n AS check_value,
    '{"password": "x"}' AS payload, jsonb_build_object('to', 'a@example.com') AS change, 'logo@2x.png' AS image,
    ARRAY['a@example.com'] AS recipients,
    '2026-01-0' || n AS day, '400012345678' || n AS barcode, CASE n WHEN 1 THEN 'a@example.com' ELSE 'Zork' END AS label
    FROM generate_series(1, 5) n;
-- oddly_named: image day barcode label
CREATE VIEW mailed AS SELECT day, sent_to AS target FROM oddly_named;
-- mailed: day
CREATE TABLE options (key text PRIMARY KEY, value text);
INSERT INTO options VALUES ('theme', 'dark'), ('smtp_password', 'x');
-- options: key
CREATE TABLE preferences AS SELECT 'theme' AS key, 'dark' AS value;
-- preferences: key value
