-- case: rows counted for a key without a table
SELECT count(pet_id) AS total FROM visit_log;
-- question: How many pets did we see?
-- finds: ROWS_COUNTED_FOR_ENTITIES
-- says: number of pets
-- repair: yes

-- case: distinct entities
SELECT count(DISTINCT pet_id) FROM visit_log;
-- question: How many pets did we see?
-- finds: nothing

-- case: rows counted for a foreign key
SELECT count(*) FROM visit_log WHERE species = 'Cat';
-- question: How many different clinics treated cats?
-- finds: ROWS_COUNTED_FOR_ENTITIES

-- case: rows counted in each group
SELECT source, count(*) AS n FROM visit_log GROUP BY 1;
-- question: Number of pets per source
-- finds: ROWS_COUNTED_FOR_ENTITIES

-- case: rows counted after a join
SELECT count(*) FROM clinics JOIN visit_log USING (clinic_no);
-- question: How many clinics had a visit?
-- finds: ROWS_COUNTED_FOR_ENTITIES

-- case: rows counted for a category
SELECT count(source) FROM visit_log;
-- question: How many sources do we have?
-- finds: ROWS_COUNTED_FOR_ENTITIES

-- case: the rows are the entity
SELECT count(pet_id) FROM visit_log;
-- question: How many pet visits were there?
-- finds: nothing

-- case: entities that do not repeat
SELECT count(*) FROM visit_log WHERE seen_at::date = current_date - 1;
-- question: How many pets did we see yesterday?
-- finds: nothing

-- case: entities deduplicated in a subquery
SELECT count(*) FROM (SELECT pet_id FROM visit_log GROUP BY 1) AS pets;
-- question: How many pets did we see?
-- finds: nothing

-- case: rows counted for people
SELECT count(owner_ref_id) FROM visit_log;
-- question: How many people came in?
-- finds: ROWS_COUNTED_FOR_ENTITIES

-- case: rows counted under the name of an entity
SELECT source, count(*) AS pets FROM visit_log GROUP BY 1;
-- question: Pets by source
-- finds: ROWS_COUNTED_FOR_ENTITIES

-- case: a total of distinct counts of groups that share values
WITH per_species AS (SELECT species, count(DISTINCT clinic_no) AS clinics FROM visit_log GROUP BY 1) SELECT sum(clinics) FROM per_species;
-- question: How many clinics saw a patient?
-- finds: ROWS_COUNTED_FOR_ENTITIES
-- repair: yes

-- case: a total of distinct counts of groups that share no value
SELECT sum(visits) FROM (SELECT species, count(DISTINCT id) AS visits FROM visit_log GROUP BY 1) per_species;
-- question: How many visits were there?
-- finds: nothing
