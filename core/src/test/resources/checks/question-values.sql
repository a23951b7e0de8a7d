-- case: an omitted value in the plural
SELECT sum(fee) FROM visit_log;
-- question: What did we earn from cats?
-- finds: VALUE_IGNORED
-- says: You mentioned “cats”
-- repair: yes

-- case: a used value
SELECT sum(fee) FROM visit_log WHERE species = 'Cat';
-- question: What did we earn from cats?
-- finds: nothing

-- case: a value of two words
SELECT count(*) FROM visit_log WHERE fee > 0 OR minutes > 0;
-- question: How many visits were for guinea pigs?
-- finds: VALUE_IGNORED

-- case: an enum label with an underscore
SELECT count(*) FROM visit_log;
-- question: How many walk-outs were there?
-- finds: VALUE_IGNORED

-- case: another value
SELECT sum(fee) FROM visit_log WHERE species = 'Dog';
-- question: What did we earn from cats?
-- finds: VALUE_IGNORED

-- case: one of two values
SELECT sum(fee) FROM visit_log WHERE species IN ('Dog');
-- question: What did we earn from cats and dogs?
-- finds: VALUE_IGNORED
-- says: “cats”

-- case: a value selected by excluding the others
SELECT sum(fee) FROM visit_log WHERE species NOT IN ('Dog', 'Guinea pig');
-- question: What did we earn from cats?
-- finds: nothing

-- case: an omitted exclusion
SELECT sum(fee) FROM visit_log;
-- question: Fees excluding dogs
-- finds: VALUE_IGNORED

-- case: an exclusion written as the other values
SELECT sum(fee) FROM visit_log WHERE species IN ('Cat', 'Guinea pig');
-- question: Fees excluding dogs
-- finds: nothing

-- case: an inclusion
SELECT sum(fee) FROM visit_log;
-- question: Fees, including walk-outs
-- finds: nothing

-- case: a value in an alias only
SELECT 'Cat' AS species, sum(fee) AS cat_fees FROM visit_log;
-- question: What did we earn from cats?
-- finds: VALUE_IGNORED

-- case: a grouped column
SELECT species, sum(fee) FROM visit_log GROUP BY 1;
-- question: Do cats or dogs bring in more?
-- finds: nothing

-- case: a value two joins away
SELECT sum(fee) FROM visit_log;
-- question: Fees in the Nordics
-- finds: VALUE_IGNORED

-- case: a value behind a child table
SELECT sum(fee) FROM visit_log;
-- question: Fees of visits with a vaccine
-- finds: VALUE_IGNORED

-- case: a value that is not in the profile
SELECT sum(fee) FROM visit_log JOIN clinics USING (clinic_no);
-- question: Fees in Malmo and Halifax
-- finds: VALUE_IGNORED
-- says: Halifax

-- case: a name in lower case
SELECT sum(fee) FROM visit_log;
-- question: fees at whiskers
-- finds: VALUE_IGNORED

-- case: a country stored as a code
SELECT sum(fee) FROM visit_log;
-- question: Fees in Germany
-- finds: VALUE_IGNORED

-- case: an adjective of a country
SELECT sum(fee) FROM visit_log JOIN clinics USING (clinic_no);
-- question: Fees of our Canadian clinics
-- finds: VALUE_IGNORED

-- case: a used country code
SELECT sum(fee) FROM visit_log JOIN clinics USING (clinic_no) WHERE country_code = 'CA';
-- question: Fees of our Canadian clinics
-- finds: nothing

-- case: a code that is a common word
SELECT sum(fee) FROM visit_log JOIN clinics USING (clinic_no);
-- question: What is in the fees?
-- finds: nothing

-- case: a filter that changes nothing
SELECT sum(fee) FROM visit_log;
-- question: Fees of the standard tier
-- finds: nothing

-- case: a value implied by another filter
SELECT sum(fee) FROM visit_log JOIN clinics USING (clinic_no) WHERE city = 'Bonn';
-- question: Fees in Germany for Bonn
-- finds: nothing

-- case: a value that is a table name
SELECT avg(fee) FROM visit_log;
-- question: Average fee of a clinic visit
-- finds: nothing

-- case: a value that is a grouping
SELECT owner_ref_id, sum(fee) FROM visit_log GROUP BY 1;
-- question: Fees by partner
-- finds: nothing

-- case: a common word
SELECT sum(fee) FROM visit_log;
-- question: How much new business did we do?
-- finds: nothing

-- case: a common word beside its column
SELECT count(*) FROM visit_log;
-- question: How many visits are in the new state?
-- finds: VALUE_IGNORED

-- case: a value in the name of a definition
SELECT sum(fee) FROM visit_log WHERE minutes < 30;
-- question: What is our app revenue?
-- finds: nothing
-- definition: app revenue: fees of visits shorter than 30 minutes

-- case: a filter that a follow-up lifts
SELECT sum(fee) FROM visit_log;
-- question: And not just cats?
-- finds: nothing
-- earlier: What did we earn from cats?

-- case: a value that a follow-up replaces
SELECT sum(fee) FROM visit_log WHERE species = 'Dog';
-- question: What about dogs instead of cats?
-- finds: nothing
-- earlier: What did we earn from cats?

-- case: a value that a follow-up keeps by mistake
SELECT sum(fee) FROM visit_log WHERE species = 'Cat';
-- question: What about dogs?
-- finds: VALUE_IGNORED
-- earlier: What did we earn from cats?

-- case: a pattern that matches two names
SELECT sum(fee) FROM visit_log JOIN clinics USING (clinic_no) WHERE clinic_name ILIKE '%acme%';
-- finds: SEVERAL_VALUES_MATCHED
-- says: “acme” matches “ACME Vets” and “Acme Pets GmbH”
-- repair: no

-- case: a pattern that another filter makes unique
SELECT sum(fee) FROM visit_log JOIN clinics USING (clinic_no) WHERE clinic_name ILIKE '%acme%' AND city = 'Bonn';
-- finds: nothing

-- case: a pattern whose matches are shown
SELECT clinic_name, sum(fee) FROM visit_log JOIN clinics USING (clinic_no) WHERE clinic_name ILIKE '%acme%' GROUP BY 1;
-- finds: nothing

-- case: a pattern for a class of names
SELECT sum(fee) FROM visit_log JOIN clinics USING (clinic_no) WHERE clinic_name LIKE 'A%';
-- finds: nothing

-- case: a filter that a refining follow-up drops
SELECT source, sum(fee) FROM visit_log GROUP BY 1;
-- earlier: What did we earn from cats?
-- question: Break that down by source
-- finds: VALUE_IGNORED

-- case: a follow-up that starts over
SELECT source, sum(fee) FROM visit_log GROUP BY 1;
-- earlier: What did we earn from cats?
-- question: Now by source, for all animals
-- finds: nothing

-- case: a value that is used as a verb
SELECT count(DISTINCT owner_ref_id) FROM visit_log;
-- question: How many owners did we phone?
-- finds: nothing

-- case: a currency as a filter
SELECT count(*) FROM deposits;
-- question: How many deposits were in EUR?
-- finds: VALUE_IGNORED

-- case: a currency as a unit
SELECT sum(amount * per_euro) FROM deposits d JOIN rates r ON r.currency = d.currency;
-- question: Deposits converted to EUR
-- finds: nothing
