instructions:
  - Emissions means fossil CO2 unless the question names another gas.
  - World totals include international aviation and shipping, so never compute them by adding up countries.
  - Never add up per-person values, or add up population over years.

# "CO2 emissions" is the world's total. A question that names a country or a continent gets the metric whose name starts
# with that dimension.
metrics:
  - name: world CO2 emissions
    table: world_emissions
    expression: sum(co2_mt)
    time: year
    unit: Mt
    synonyms: [CO2 emissions, CO2, emissions, carbon emissions, carbon dioxide, carbon dioxide emissions, fossil CO2, CO2 emitted, emitted,
      emitter, emitters]
    description: Fossil CO2 of the whole world, including international aviation and shipping.
  - name: country CO2 emissions
    table: country_emissions
    expression: sum(co2_mt)
    time: year
    unit: Mt
    description: Fossil CO2 emitted within a country, excluding land use and international transport.
  - name: continent CO2 emissions
    table: continent_emissions
    expression: sum(co2_mt)
    time: year
    unit: Mt
    description: Fossil CO2 emitted within a continent, excluding land use and international transport.
  - name: income group CO2 emissions
    table: group_emissions
    expression: sum(co2_mt)
    filter: kind = 'income group'
    time: year
    unit: Mt
    description: Fossil CO2 of the countries in an income group.
  - name: world CO2 per person
    table: world_emissions
    expression: sum(co2_tonnes_per_person * population) / sum(population)
    filter: co2_tonnes_per_person IS NOT NULL
    time: year
    unit: t
    synonyms: [CO2 per person, CO2 per capita, CO2 per head]
    description: The world's fossil CO2 per person and year.
  - name: country CO2 per person
    table: country_emissions
    expression: sum(co2_tonnes_per_person * population) / sum(population)
    filter: co2_tonnes_per_person IS NOT NULL
    time: year
    unit: t
    description: Fossil CO2 per person and year. Several countries are weighted by population.
  - name: continent CO2 per person
    table: continent_emissions
    expression: sum(co2_tonnes_per_person * population) / sum(population)
    filter: co2_tonnes_per_person IS NOT NULL
    time: year
    unit: t
    description: Fossil CO2 per person and year. Several continents are weighted by population.
  - name: world coal CO2
    table: world_emissions
    expression: sum(coal_co2_mt)
    time: year
    unit: Mt
    synonyms: [coal CO2, CO2 from coal]
    description: The world's CO2 from burning coal.
  - name: country coal CO2
    table: country_emissions
    expression: sum(coal_co2_mt)
    time: year
    unit: Mt
    description: A country's CO2 from burning coal.
  - name: world oil CO2
    table: world_emissions
    expression: sum(oil_co2_mt)
    time: year
    unit: Mt
    synonyms: [oil CO2, CO2 from oil]
    description: The world's CO2 from burning oil.
  - name: country oil CO2
    table: country_emissions
    expression: sum(oil_co2_mt)
    time: year
    unit: Mt
    description: A country's CO2 from burning oil.
  - name: world gas CO2
    table: world_emissions
    expression: sum(gas_co2_mt)
    time: year
    unit: Mt
    synonyms: [gas CO2, CO2 from gas]
    description: The world's CO2 from burning gas.
  - name: country gas CO2
    table: country_emissions
    expression: sum(gas_co2_mt)
    time: year
    unit: Mt
    description: A country's CO2 from burning gas.
  - name: world cement CO2
    table: world_emissions
    expression: sum(cement_co2_mt)
    time: year
    unit: Mt
    synonyms: [cement CO2, CO2 from cement]
    description: The world's CO2 from making cement.
  - name: country cement CO2
    table: country_emissions
    expression: sum(cement_co2_mt)
    time: year
    unit: Mt
    description: A country's CO2 from making cement.
  - name: international aviation CO2
    table: group_emissions
    expression: sum(co2_mt)
    filter: group_name = 'International aviation'
    time: year
    unit: Mt
    synonyms: [CO2 from international aviation]
    description: CO2 from international aviation, which is not attributed to any country.
  - name: international shipping CO2
    table: group_emissions
    expression: sum(co2_mt)
    filter: group_name = 'International shipping'
    time: year
    unit: Mt
    synonyms: [CO2 from international shipping]
    description: CO2 from international shipping, which is not attributed to any country.
  - name: world greenhouse gas emissions
    table: world_emissions
    expression: sum(all_gases_mt)
    time: year
    unit: Mt
    synonyms: [greenhouse gas emissions, greenhouse gases, GHG emissions, GHG, greenhouse gases emitted]
    description: The world's greenhouse gases, including land use, in CO2 equivalents.
  - name: country greenhouse gas emissions
    table: country_greenhouse_gases
    expression: sum(all_gases_mt)
    time: year
    unit: Mt
    description: A country's greenhouse gases, including land use, in CO2 equivalents.
  - name: methane emissions
    table: country_greenhouse_gases
    expression: sum(methane_mt)
    time: year
    unit: Mt
    synonyms: [methane, CH4, methane emitted]
    description: Methane, in CO2 equivalents.
  - name: nitrous oxide emissions
    table: country_greenhouse_gases
    expression: sum(nitrous_oxide_mt)
    time: year
    unit: Mt
    synonyms: [nitrous oxide, N2O, nitrous oxide emitted]
    description: Nitrous oxide, in CO2 equivalents.
  - name: world population
    table: world_emissions
    expression: sum(population)
    over_time: last
    time: year
    synonyms: [population]
    description: The world's population in the last year of the period.
  - name: country population
    table: country_emissions
    expression: sum(population)
    over_time: last
    time: year
    description: A country's population in the last year of the period.
  - name: continent population
    table: continent_emissions
    expression: sum(population)
    over_time: last
    time: year
    description: A continent's population in the last year of the period.

dimensions:
  - {name: country, column: country_emissions.country, synonyms: [nation, emitter], description: A country or territory.}
  - {name: country, column: country_greenhouse_gases.country}
  - {name: continent, column: continent_emissions.continent}
  - name: income group
    table: group_emissions
    expression: CASE WHEN kind = 'income group' THEN group_name END

verified:
  - question: Top 10 emitters in the latest year
    title: Top 10 CO2 emitters in the latest year
    sql: |
      SELECT year, country, co2_mt
      FROM country_emissions
      WHERE year = (SELECT max(year) FROM country_emissions)
      ORDER BY co2_mt DESC
      LIMIT 10
    columns:
      - {name: year, label: Year}
      - {name: country, label: Country}
      - {name: co2_mt, label: CO2 emissions, unit: Mt}
    verified_by: the Tabletalk demo

  - question: World emissions since 1900
    title: World CO2 emissions since 1900
    sql: |
      SELECT year, co2_mt
      FROM world_emissions
      WHERE year >= 1900
      ORDER BY year
    columns:
      - {name: year, label: Year}
      - {name: co2_mt, label: CO2 emissions, unit: Mt}
    verified_by: the Tabletalk demo

  - question: Emissions by continent since 1950
    title: CO2 emissions by continent since 1950
    sql: |
      SELECT year, continent, co2_mt
      FROM continent_emissions
      WHERE year >= 1950
      ORDER BY year, continent
    columns:
      - {name: year, label: Year}
      - {name: continent, label: Continent}
      - {name: co2_mt, label: CO2 emissions, unit: Mt}
    verified_by: the Tabletalk demo

  - question: Emissions per person by income group
    title: CO2 per person by income group in the latest year
    sql: |
      SELECT year, group_name, co2_tonnes_per_person
      FROM group_emissions
      WHERE kind = 'income group' AND year = (SELECT max(year) FROM group_emissions)
      ORDER BY co2_tonnes_per_person DESC
    columns:
      - {name: year, label: Year}
      - {name: group_name, label: Income group}
      - {name: co2_tonnes_per_person, label: CO2 per person, unit: t}
    verified_by: the Tabletalk demo
