-- Splits the rows of source.sql into tables. The file mixes countries with aggregates, such as World and Asia.
-- These tables separate them, so a ranking or a sum needs no filter that a model could omit.
--
-- Data: Our World in Data, "CO2 and Greenhouse Gas Emissions" (CC BY 4.0), https://github.com/owid/co2-data

CREATE TEMPORARY VIEW sorted AS
SELECT *,
       -- Kosovo has no ISO code, and some releases give aggregates a code of their own, such as OWID_WRL.
       CASE WHEN iso_code ~ '^[A-Z]{3}$' OR country = 'Kosovo' THEN 'country'
            WHEN country = 'World' THEN 'world'
            WHEN country IN ('Africa', 'Asia', 'Europe', 'North America', 'Oceania', 'South America') THEN 'continent'
            WHEN country LIKE '%-income countries' THEN 'income group'
            WHEN country IN ('International aviation', 'International shipping') THEN 'international transport'
            ELSE 'other' END AS kind
FROM owid
ORDER BY country, year;

CREATE TABLE country_emissions AS
SELECT country, iso_code, year,
       co2 AS co2_mt, co2_per_capita AS co2_tonnes_per_person, share_global_co2 AS percent_of_world_co2,
       cumulative_co2 AS cumulative_co2_mt, consumption_co2 AS consumption_co2_mt,
       coal_co2 AS coal_co2_mt, oil_co2 AS oil_co2_mt, gas_co2 AS gas_co2_mt, cement_co2 AS cement_co2_mt,
       flaring_co2 AS flaring_co2_mt, other_industry_co2 AS other_industry_co2_mt,
       population::bigint, round(gdp) AS gdp, primary_energy_consumption AS energy_twh
FROM sorted WHERE kind = 'country' AND co2 IS NOT NULL;
ALTER TABLE country_emissions ADD PRIMARY KEY (country, year), ALTER co2_mt SET NOT NULL;
COMMENT ON TABLE country_emissions IS 'Fossil CO2 of each country or territory, one row per year with known emissions. Source: Our World in Data.';
COMMENT ON COLUMN country_emissions.cumulative_co2_mt IS 'million tonnes, running total up to this year';
COMMENT ON COLUMN country_emissions.consumption_co2_mt IS 'million tonnes, adjusted for imports and exports';
COMMENT ON COLUMN country_emissions.gdp IS 'international dollars at 2011 prices';
COMMENT ON COLUMN country_emissions.energy_twh IS 'primary energy used, terawatt-hours';

CREATE TABLE country_greenhouse_gases AS
SELECT country, year,
       total_ghg AS all_gases_mt, ghg_per_capita AS all_gases_tonnes_per_person, methane AS methane_mt,
       nitrous_oxide AS nitrous_oxide_mt, land_use_change_co2 AS land_use_mt,
       temperature_change_from_ghg AS warming_celsius
FROM sorted
WHERE kind = 'country'
  AND num_nonnulls(total_ghg, methane, nitrous_oxide, land_use_change_co2, temperature_change_from_ghg) > 0;
ALTER TABLE country_greenhouse_gases ADD PRIMARY KEY (country, year);
COMMENT ON TABLE country_greenhouse_gases IS 'Methane, nitrous oxide and land use of each country, one row per year, in CO2 equivalents.';

CREATE TABLE world_emissions AS
SELECT year,
       co2 AS co2_mt, co2_per_capita AS co2_tonnes_per_person, cumulative_co2 AS cumulative_co2_mt,
       coal_co2 AS coal_co2_mt, oil_co2 AS oil_co2_mt, gas_co2 AS gas_co2_mt, cement_co2 AS cement_co2_mt,
       flaring_co2 AS flaring_co2_mt, other_industry_co2 AS other_industry_co2_mt, land_use_change_co2 AS land_use_mt,
       total_ghg AS all_gases_mt, temperature_change_from_ghg AS warming_celsius, population::bigint
FROM sorted WHERE kind = 'world';
ALTER TABLE world_emissions ADD PRIMARY KEY (year);
COMMENT ON TABLE world_emissions IS 'Global totals, one row per year.';

CREATE TABLE continent_emissions AS
SELECT country AS continent, year, co2 AS co2_mt, co2_per_capita AS co2_tonnes_per_person, population::bigint
FROM sorted WHERE kind = 'continent' AND co2 IS NOT NULL;
ALTER TABLE continent_emissions ADD PRIMARY KEY (continent, year), ALTER co2_mt SET NOT NULL;
COMMENT ON TABLE continent_emissions IS 'Totals of each continent, one row per year.';

CREATE TYPE group_kind AS ENUM ('income group', 'international transport', 'other');
CREATE TABLE group_emissions AS
SELECT country AS group_name, kind::group_kind, year, co2 AS co2_mt, co2_per_capita AS co2_tonnes_per_person
FROM sorted WHERE kind IN ('income group', 'international transport', 'other') AND co2 IS NOT NULL;
ALTER TABLE group_emissions ADD PRIMARY KEY (group_name, year), ALTER co2_mt SET NOT NULL;
COMMENT ON TABLE group_emissions IS 'Totals of groups such as High-income countries, International aviation and European Union (27), one row per year. Groups of kind other overlap: never add them up.';

-- Columns with the same name have the same meaning in every table.
DO $$
DECLARE
    statement text;
BEGIN
    FOR statement IN
        SELECT format('COMMENT ON COLUMN %I.%I IS %L', table_name, column_name, meaning)
        FROM information_schema.columns
        JOIN (VALUES ('co2_mt', 'CO2 emitted in the year, million tonnes (Mt, as in every _mt column)'),
                     ('co2_tonnes_per_person', 'CO2 per capita, tonnes'),
                     ('all_gases_mt', 'all greenhouse gases, land use included, million tonnes'),
                     ('land_use_mt', 'CO2 from land-use change, million tonnes'),
                     ('warming_celsius', 'global warming caused up to this year, °C'))
            AS meanings (column_name, meaning) USING (column_name)
        WHERE table_schema = 'public'
    LOOP
        EXECUTE statement;
    END LOOP;
END
$$;

DROP TABLE owid CASCADE;
ANALYZE country_emissions, country_greenhouse_gases, world_emissions, continent_emissions, group_emissions;
