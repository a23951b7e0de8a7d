-- A veterinary clinic with few declared keys, orphaned rows and months without activity.
CREATE TABLE branch (branch_id int PRIMARY KEY, region text NOT NULL);
INSERT INTO branch VALUES (1, 'North'), (2, 'South');
CREATE TABLE vet (vet_id int PRIMARY KEY, name text NOT NULL, branch_id int REFERENCES branch);
INSERT INTO vet VALUES (1, 'Ito', 1), (2, 'Cole', 2), (3, 'Diaz', NULL);
CREATE TABLE "Owners" (id int PRIMARY KEY, name text NOT NULL, town text NOT NULL);
INSERT INTO "Owners" VALUES (1, 'Abel', 'Leeds'), (2, 'Bose', 'Leeds'), (3, 'Chen', 'York'), (4, 'Dahl', 'Hull'), (5, 'Egan', 'Hull');

-- Visit 5 has no vet, and the vet of visit 6 was deleted.
CREATE TABLE visits (
    id int PRIMARY KEY, owner_id int NOT NULL REFERENCES "Owners", vet_id int, kind text NOT NULL, state text NOT NULL,
    seen_on date NOT NULL, fee numeric NOT NULL, unit_code text NOT NULL);
INSERT INTO visits VALUES
    (1, 1, 1, 'dental', 'done', '2026-01-10', 100, 'GB'),
    (2, 1, 2, 'surgery', 'done', '2026-02-11', 400, 'GB'),
    (3, 2, 1, 'surgery', 'booked', '2026-03-12', 200, 'GB'),
    (4, 2, 3, 'checkup', 'done', '2026-06-13', 50, 'EU'),
    (5, 3, NULL, 'checkup', 'booked', '2026-07-14', 30, 'XX'),
    (6, 1, 9, 'dental', 'done', '2026-07-15', 20, 'GB');
CREATE TABLE doses (id int PRIMARY KEY, visit_id int NOT NULL REFERENCES visits, millilitres int NOT NULL);
INSERT INTO doses VALUES (1, 1, 5), (2, 1, 6), (3, 3, 7);
CREATE TABLE claims (visit_id int PRIMARY KEY REFERENCES visits, insurer text NOT NULL);
INSERT INTO claims VALUES (1, 'Acorn'), (2, 'Briar');
CREATE TABLE kind_labels (kind text, label text);
INSERT INTO kind_labels VALUES ('dental', 'Teeth'), ('surgery', 'Theatre');
CREATE TABLE credits (id int PRIMARY KEY, issued_on date NOT NULL, amount numeric NOT NULL);
INSERT INTO credits VALUES (1, '2026-02-20', 15);
CREATE TABLE rebates (id int PRIMARY KEY, visit_id int NOT NULL REFERENCES visits, rebate numeric NOT NULL, handling numeric);
INSERT INTO rebates VALUES (1, 1, 10, 1), (2, 2, 40, NULL);
CREATE TABLE tariffs (code text PRIMARY KEY, factor numeric NOT NULL);
INSERT INTO tariffs VALUES ('GB', 1), ('EU', 2);

CREATE TABLE monthly_intake (period date PRIMARY KEY, yr int NOT NULL, animals int NOT NULL);
INSERT INTO monthly_intake VALUES ('2025-11-01', 2025, 4), ('2025-12-01', 2025, 6), ('2026-01-01', 2026, 7), ('2026-03-01', 2026, 9);
CREATE TABLE census (year int PRIMARY KEY, animals int NOT NULL);
INSERT INTO census VALUES (2020, 10), (2021, 12), (2024, 20);
ANALYZE;
