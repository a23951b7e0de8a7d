-- A veterinary group with inconsistent names, missing keys, codes and quoted identifiers.
CREATE TABLE "Regions" ("RegionId" int PRIMARY KEY, "Label" text NOT NULL);
INSERT INTO "Regions" VALUES (1, 'Nordics'), (2, 'Benelux'), (3, 'Rest of World');

CREATE TABLE clinics (
    clinic_no int PRIMARY KEY, clinic_name text NOT NULL, "RegionId" int REFERENCES "Regions", country_code char(2), city text);
INSERT INTO clinics VALUES
    (1, 'ACME Vets', 1, 'SE', 'Malmö'), (2, 'Acme Pets GmbH', 3, 'DE', 'Bonn'), (3, 'Paws', 2, 'NL', 'Den Haag'),
    (4, 'Tails', 3, 'CA', 'Halifax'), (5, 'Whiskers', 3, 'IN', 'Pune');

CREATE TYPE visit_state AS ENUM ('new', 'checked_in', 'walk_out', 'done');
CREATE TABLE visit_log (
    id int PRIMARY KEY,
    clinic_no int NOT NULL REFERENCES clinics,
    owner_ref_id int NOT NULL,
    pet_id int NOT NULL,
    species text NOT NULL,
    state visit_state NOT NULL,
    source text NOT NULL,
    tier text NOT NULL,
    seen_at timestamptz NOT NULL,
    fee numeric NOT NULL,
    minutes int NOT NULL);
INSERT INTO visit_log
SELECT n, 1 + n % 5, n % 37, n % 53, (ARRAY['Dog', 'Cat', 'Guinea pig'])[1 + n % 3],
    (ARRAY['new', 'checked_in', 'walk_out', 'done'])[1 + n % 4]::visit_state,
    (ARRAY['app', 'phone', 'clinic', 'partner', 'app', 'phone', 'app'])[1 + n % 7], 'standard',
    timestamptz '2027-01-02 14:00+00' - (n - 1) * interval '12 hours', 20 + n * 37 % 900, 5 + n % 170
FROM generate_series(1, 1600) AS n;

CREATE TABLE drugs (id int PRIMARY KEY, category text NOT NULL);
INSERT INTO drugs SELECT n, (ARRAY['Vaccine', 'Antibiotic'])[1 + n % 2] FROM generate_series(1, 20) AS n;
CREATE TABLE doses (id int PRIMARY KEY, visit_id int REFERENCES visit_log, drug_id int REFERENCES drugs, units int NOT NULL);
INSERT INTO doses SELECT n, n * 3, 1 + n % 20, 1 + n % 4 FROM generate_series(1, 500) AS n;

CREATE TABLE targets (clinic_no int REFERENCES clinics, season text, goal numeric, goal_2025 numeric);
INSERT INTO targets SELECT c, y::text, c * y, c FROM generate_series(1, 5) AS c, generate_series(2024, 2026) AS y;

CREATE TABLE rebates (id int PRIMARY KEY, granted_on date NOT NULL, rebate numeric NOT NULL);
INSERT INTO rebates SELECT n, date '2026-12-01' + n, n FROM generate_series(1, 20) AS n;
CREATE TABLE rates (currency text PRIMARY KEY, per_euro numeric NOT NULL);
INSERT INTO rates VALUES ('EUR', 1), ('SEK', 0.09);
CREATE TABLE deposits (id int PRIMARY KEY, currency text NOT NULL REFERENCES rates, amount numeric NOT NULL);
INSERT INTO deposits SELECT n, (ARRAY['EUR', 'SEK'])[1 + n % 2], n FROM generate_series(1, 20) AS n;
ANALYZE;
