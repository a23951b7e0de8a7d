semantic_models:
  - name: countries
    model: ref('dim_countries')
    entities: [{name: country, type: primary, expr: country_id}]
    dimensions:
      - {name: country_name, type: categorical, label: Country}
      - {name: continent, type: categorical}
  - name: customers
    model: ref('dim_customers')
    defaults: {agg_time_dimension: signup_date}
    entities:
      - {name: customer, type: primary, expr: customer_id}
      - {name: country, type: foreign, expr: country_id}
    dimensions:
      - {name: segment, type: categorical}
      - {name: status, type: categorical}
      - {name: is_company, type: categorical, expr: "segment in ('business', 'enterprise')"}
      - {name: signup_date, type: time, type_params: {time_granularity: day}}
    measures:
      - {name: new_customers, agg: count, expr: customer_id, create_metric: true}
  - name: referrers
    model: ref('dim_customers')
    entities: [{name: referrer, type: primary, expr: customer_id}]
    dimensions: [{name: referrer_segment, type: categorical, expr: segment}]
  - name: customer_scores
    model: ref('customer_scores')
    entities: [{name: customer, type: primary, expr: customer_id}]
    dimensions: [{name: loyalty, type: categorical}]
  - name: customer_plans
    model: ref('dim_customer_plans')
    primary_entity: customer_plan
    entities: [{name: customer, type: natural, expr: customer_id}]
    dimensions:
      - {name: plan, type: categorical}
      - {name: valid_from, type: time, type_params: {time_granularity: day, validity_params: {is_start: true}}}
      - {name: valid_to, type: time, type_params: {time_granularity: day, validity_params: {is_end: true}}}
  - name: products
    model: ref('dim_products')
    entities: [{name: product, type: primary, expr: product_id}]
    dimensions:
      - {name: category, type: categorical}
      - {name: price_band, type: categorical, expr: "case when price >= 50 then 'high' else 'low' end"}
  - name: orders
    model: ref('fct_orders')
    defaults: {agg_time_dimension: ordered_at}
    entities:
      - {name: order_id, type: primary}
      - {name: customer, type: foreign, expr: customer_id}
      - {name: referrer, type: foreign, expr: referrer_id}
    dimensions:
      - {name: ordered_at, type: time, type_params: {time_granularity: day}}
      - {name: status, type: categorical}
      - {name: channel, type: categorical, label: Sales channel}
    measures:
      - {name: order_total, agg: sum}
      - {name: order_count, agg: sum, expr: "1"}
      - {name: discount, agg: sum}
      - {name: discounted_orders, agg: count, expr: discount}
      - {name: large_orders, agg: sum_boolean, expr: order_total > 300}
      - {name: buyers, agg: count_distinct, expr: customer_id}
      - {name: average_total, agg: average, expr: order_total}
      - {name: largest_total, agg: max, expr: order_total}
      - {name: smallest_total, agg: min, expr: order_total}
      - {name: median_total, agg: median, expr: order_total}
      - {name: p90_total, agg: percentile, expr: order_total, agg_params: {percentile: 0.9, use_discrete_percentile: true}}
  - name: order_items
    model: ref('fct_order_items')
    defaults: {agg_time_dimension: sold_on}
    entities:
      - {name: item, type: primary, expr: item_id}
      - {name: order_id, type: foreign}
      - {name: product, type: foreign, expr: product_id}
    dimensions: [{name: sold_on, type: time, type_params: {time_granularity: day}}]
    measures: [{name: units, agg: sum, expr: quantity}]
  - name: refunds
    model: ref('fct_refunds')
    defaults: {agg_time_dimension: refunded_on}
    entities:
      - {name: refund, type: primary, expr: refund_id}
      - {name: order_id, type: foreign}
    dimensions:
      - {name: refunded_on, type: time, type_params: {time_granularity: day}}
      - {name: reason, type: categorical}
    measures: [{name: refund_amount, agg: sum, expr: amount}]
  - name: balances
    model: ref('fct_balances')
    defaults: {agg_time_dimension: balance_date}
    entities:
      - {name: balance_snapshot, type: primary, expr: balance_id}
      - {name: customer, type: foreign, expr: customer_id}
    dimensions: [{name: balance_date, type: time, type_params: {time_granularity: day}}]
    measures:
      - {name: closing_balance, agg: sum, expr: balance, non_additive_dimension: {name: balance_date, window_choice: max}}
      - {name: opening_balance, agg: sum, expr: balance, non_additive_dimension: {name: balance_date, window_choice: min}}
      - name: latest_balance
        agg: sum
        expr: balance
        non_additive_dimension: {name: balance_date, window_choice: max, window_groupings: [customer]}
