-- The database that an admin added as "Payroll", as it was when state.sql was written.
CREATE TABLE salaries (id int PRIMARY KEY, cost int);
INSERT INTO salaries VALUES (1, 864);
