models:
  - name: time_spine
    time_spine: {standard_granularity_column: date_day}
    columns: [{name: date_day, granularity: day}]
  - name: stg_customers
    columns: [{name: customer_id, data_tests: [unique]}]
  - name: stg_orders
    columns:
      - name: customer_id
        data_tests:
          - relationships: {arguments: {to: ref('stg_customers'), field: customer_id}, config: {where: customer_id <= 120}}
  - name: dim_countries
    columns: [{name: country_id, data_tests: [unique, not_null]}]
  - name: dim_products
    columns: [{name: product_id, data_tests: [unique]}]
  - name: dim_customers
    description: One row per customer.
    columns:
      - {name: customer_id, data_tests: [unique]}
      - {name: segment, description: The sales team that serves the customer.}
      - name: signup_date
        data_tests: [{unique: {config: {enabled: false}}}]
  - name: fct_orders
    description: One row per order, including cancelled ones.
    columns:
      - {name: order_id, data_tests: [unique]}
      - {name: order_total, description: The amount charged in US dollars.}
  - name: fct_order_items
    columns:
      - name: product_id
        data_tests: [{relationships: {arguments: {to: ref('dim_products'), field: product_id}}}]
