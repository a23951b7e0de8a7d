-- case: a stored value is left alone
SELECT id FROM customers WHERE name = 'Globex' AND country LIKE 'Ger%' AND tier = 'SMB';
-- finds: nothing
-- rows: 2

-- case: case and extra words
SELECT id FROM customers WHERE name = 'acme';
-- finds: VALUE_MATCHED
-- says: I took “acme” to mean “ACME Corp.”.
-- rows: 1

-- case: accents
SELECT id FROM customers WHERE 'societe generale' = name;
-- rows: 3

-- case: another alphabet
SELECT id FROM customers WHERE country = 'россия';
-- rows: 6

-- case: a company form that is not stored
SELECT id FROM customers WHERE name = 'Globex Inc';
-- rows: 2

-- case: the same words beat extra ones
SELECT id FROM customers WHERE country = 'germany';
-- rows: 2

-- case: several matches
SELECT id FROM customers WHERE name = 'initech';
-- asks: Initech North = 4, Initech South = 5

-- case: a look-alike
SELECT id FROM customers WHERE country = 'Austria';
-- asks: Australia = 1
-- says: I found no “Austria” in customers. Did you mean “Australia”?

-- case: a misspelling in a list that matches other rows
SELECT id FROM customers WHERE name IN ('Acme', 'Globx') ORDER BY id;
-- asks: Globex = 1 2

-- case: South Sudan is not Sudan
SELECT id FROM customers WHERE country = 'South Sudan';
-- asks: Sudan = 4

-- case: shipped is not "not shipped"
SELECT id FROM orders WHERE status = 'shipped';
-- asks: not shipped = 3

-- case: initials
SELECT id FROM customers WHERE country = 'UK';
-- asks: United Kingdom = 5

-- case: part of a name with no spaces
SELECT id FROM customers WHERE name = '烤鸭';
-- asks: 北京烤鸭公司 = 7

-- case: nothing near
SELECT id FROM customers WHERE country IN ('Sudan', 'Narnia');
-- finds: VALUE_NOT_FOUND
-- says: No country in customers matches “Narnia”.
-- rows: 4

-- case: a look-alike that is listed too
SELECT id FROM customers WHERE country IN ('Austria', 'Australia');
-- finds: VALUE_NOT_FOUND

-- case: both spellings are listed
SELECT id FROM orders WHERE status IN ('Paid', 'paid');
-- finds: nothing

-- case: an exclusion
SELECT sum(amount) FROM orders WHERE status <> 'Cancelled';
-- rows: 500

-- case: a misspelt exclusion
SELECT sum(amount) FROM orders WHERE status NOT IN ('canceled');
-- asks: cancelled = 500

-- case: ANY of an array
SELECT id FROM customers WHERE name = ANY (ARRAY['acme', 'globex']) ORDER BY id;
-- rows: 1 2

-- case: ANY of an array constant
SELECT id FROM customers WHERE name = ANY ('{acme,"Initech North"}') ORDER BY id;
-- rows: 1 4

-- case: a pattern
SELECT id FROM customers WHERE name LIKE '%acme%';
-- rows: 1

-- case: a pattern whose match holds a quote and a wildcard
SELECT id FROM customers WHERE name LIKE 'o''neil%';
-- rows: 6

-- case: ILIKE knows no accents
SELECT id FROM customers WHERE name ILIKE '%societe%';
-- rows: 3

-- case: a pattern with several matches
SELECT id FROM customers WHERE name LIKE 'initech%' ORDER BY id;
-- asks: Initech North = 4, Initech South = 5, All of them = 4 5

-- case: a precaution is only stated
SELECT count(*) FROM customers WHERE name NOT ILIKE '%wood%';
-- finds: VALUE_NOT_FOUND
-- rows: 7

-- case: a column in lower case
SELECT id FROM customers WHERE lower(name) = 'Acme';
-- says: “ACME Corp.”
-- rows: 1

-- case: both sides in upper case
SELECT id FROM customers WHERE upper(trim(name)) = upper('acme');
-- rows: 1

-- case: an enum label in the wrong case
SELECT count(*) FROM customers WHERE tier = 'ent';
-- finds: VALUE_MATCHED
-- rows: 2

-- case: an enum label that no row has
SELECT count(*) FROM customers WHERE tier IN ('trial'::tier);
-- finds: VALUE_MATCHED
-- rows: 0

-- case: an abbreviated label
SELECT count(*) FROM customers WHERE tier = 'Enterprise';
-- asks: ENT = 2

-- case: a JSON value
SELECT count(*) FROM tickets WHERE meta ->> 'channel' = 'Email';
-- rows: 2

-- case: in ON, through a CTE
WITH c AS (SELECT id, name AS company FROM customers) SELECT sum(amount) FROM orders JOIN c ON c.id = customer_id AND company = 'acme';
-- rows: 200

-- case: in FILTER and both kinds of CASE
SELECT sum(amount) FILTER (WHERE status = 'PAID') + sum(CASE status WHEN 'Paid' THEN 1 END) + sum(CASE WHEN status = 'Cancelled' THEN 10 END) FROM orders;
-- rows: 111

-- case: twins in the select list and GROUP BY stay alike
SELECT status = 'Paid' FROM orders GROUP BY status = 'Paid' ORDER BY 1;
-- rows: f t

-- case: a label that the query itself supplies
SELECT id FROM customers WHERE coalesce(country, 'Unknown') = 'Unknown';
-- finds: nothing

-- case: dates are not texts
SELECT id FROM tickets WHERE opened_on = '2026-11-01';
-- finds: nothing

-- case: a text in an array
SELECT order_id FROM payments WHERE 'vip' = ANY (tags);
-- finds: VALUE_MATCHED
-- rows: 1

-- case: texts that an array must overlap
SELECT order_id FROM payments WHERE tags && '{vip,Late}' ORDER BY 1;
-- rows: 1 2

-- case: texts of an array that is spread into rows
SELECT order_id FROM payments, unnest(tags) AS tag WHERE tag = 'LATE';
-- rows: 2

-- case: a pattern for a class of values is not a misspelt name
SELECT count(*) FROM customers WHERE name ILIKE '%@globex.%' OR name ILIKE '%corp.%';
-- finds: VALUE_NOT_FOUND
-- rows: 1

-- case: a pattern for a class of values in another case
SELECT id FROM customers WHERE name LIKE 'in%' ORDER BY id;
-- finds: VALUE_MATCHED
-- rows: 4 5
