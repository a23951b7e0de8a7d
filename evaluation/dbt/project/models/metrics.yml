metrics:
  - name: revenue
    label: Net sales
    type: simple
    type_params: {measure: order_total}
    filter: "{{ Dimension('order_id__status') }} <> 'cancelled'"
    description: Order totals, without cancelled orders.
  - name: gross_revenue
    label: Gross revenue
    type: simple
    type_params: {measure: order_total}
  - name: order_count
    label: Order count
    type: simple
    type_params: {measure: order_count}
  - name: discount
    label: Discount
    type: simple
    type_params: {measure: discount}
  - name: discounted_orders
    label: Discounted orders
    type: simple
    type_params: {measure: discounted_orders}
  - name: large_orders
    label: Large orders
    type: simple
    type_params: {measure: large_orders}
  - name: buyers
    label: Buyers
    type: simple
    type_params: {measure: buyers}
  - name: average_total
    label: Average total
    type: simple
    type_params: {measure: average_total}
  - name: largest_total
    label: Largest total
    type: simple
    type_params: {measure: largest_total}
  - name: smallest_total
    label: Smallest total
    type: simple
    type_params: {measure: smallest_total}
  - name: median_total
    label: Median total
    type: simple
    type_params: {measure: median_total}
  - name: p90_total
    label: P90 total
    type: simple
    type_params: {measure: p90_total}
  - name: units
    label: Units
    type: simple
    type_params: {measure: units}
  - name: closing_balance
    label: Closing balance
    type: simple
    type_params: {measure: closing_balance}
  - name: opening_balance
    label: Opening balance
    type: simple
    type_params: {measure: opening_balance}
  - name: latest_balance
    label: Latest balance
    type: simple
    type_params: {measure: latest_balance}
  - name: refunds
    label: Refunds
    type: simple
    type_params: {measure: refund_amount}
  - name: filled_refunds
    label: Filled refunds
    type: simple
    type_params: {measure: {name: refund_amount, fill_nulls_with: 0, join_to_timespine: true}}
  - name: discount_or_one
    label: Discount or one
    type: simple
    type_params: {measure: {name: discount, fill_nulls_with: 1}}
  - name: company_revenue
    label: Company revenue
    type: simple
    type_params: {measure: order_total}
    filter: "{{ Dimension('customer__is_company') }}"
  - name: european_revenue
    label: European revenue
    type: simple
    type_params: {measure: order_total}
    filter: "{{ Dimension('country__continent', entity_path=['customer']) }} = 'europe'"
  - name: referred_revenue
    label: Referred revenue
    type: simple
    type_params: {measure: order_total}
    filter: "{{ Dimension('referrer__referrer_segment') }} = 'business' or {{ Dimension('customer__segment') }} = 'business'"
  - name: frequent_orders
    label: Frequent orders
    type: simple
    type_params: {measure: order_count}
    filter: "{{ Dimension('customer__loyalty') }} = 'frequent'"
  - name: guest_orders
    label: Guest orders
    type: simple
    type_params: {measure: order_count}
    filter: "{{ Entity('customer') }} is null"
  - name: recent_revenue
    label: Recent revenue
    type: simple
    type_params: {measure: order_total}
    filter: "{{ TimeDimension('metric_time', 'month') }} >= '2024-06-15'"
  - name: early_customer_orders
    label: Early customer orders
    type: simple
    type_params: {measure: order_count}
    filter: "{{ TimeDimension('customer__signup_date', 'quarter') }} <= '2024-01-01'"
  - name: premium_units
    label: Premium units
    type: simple
    type_params: {measure: {name: units, filter: "{{ Dimension('product__price_band') }} = 'high'"}}
    filter: "{{ Dimension('customer__segment', entity_path=['order_id']) }} = 'consumer'"
  - name: company_balance
    label: Company balance
    type: simple
    type_params: {measure: closing_balance}
    filter: "{{ Dimension('customer__is_company') }}"
  - name: average_order_value
    label: Average order value
    type: ratio
    type_params: {numerator: revenue, denominator: order_count}
  - name: refund_rate
    label: Refund rate
    type: ratio
    type_params: {numerator: refunds, denominator: revenue}
  - name: web_share
    label: Web share
    type: ratio
    type_params: {numerator: {name: revenue, alias: web_revenue, filter: "{{ Dimension('order_id__channel') }} = 'web'"}, denominator: revenue}
  - name: store_units_per_order
    label: Store units per order
    type: ratio
    type_params: {numerator: units, denominator: order_count}
    filter: "{{ Dimension('order_id__channel') }} = 'store'"
  - name: net_revenue
    label: Net revenue
    type: derived
    type_params:
      expr: revenue - refunds
      metrics: [revenue, refunds]
  - name: filled_net_revenue
    label: Filled net revenue
    type: derived
    type_params:
      expr: revenue - filled_refunds
      metrics: [revenue, filled_refunds]
  - name: web_net_revenue
    label: Web net revenue
    type: derived
    type_params:
      expr: net_revenue
      metrics: [net_revenue]
    filter: "{{ Dimension('order_id__channel') }} = 'web'"
  - name: refunds_or_discount
    label: Refunds or discount
    type: derived
    type_params:
      expr: coalesce(refunds, discount)
      metrics: [refunds, discount]
  - name: units_per_order
    label: Units per order
    type: derived
    type_params:
      expr: units / nullif(order_count, 0)
      metrics: [units, order_count]
  - name: revenue_growth
    label: Revenue growth
    type: derived
    type_params:
      expr: (revenue - previous_revenue) * 100.0 / nullif(previous_revenue, 0)
      metrics: [revenue, {name: revenue, alias: previous_revenue, offset_window: 1 month}]
  - name: weekly_order_change
    label: Weekly order change
    type: derived
    type_params:
      expr: order_count - previous_count
      metrics: [order_count, {name: order_count, alias: previous_count, offset_window: 7 days}]
  - name: previous_year_order_value
    label: Previous year order value
    type: derived
    type_params:
      expr: previous_value
      metrics: [{name: average_order_value, alias: previous_value, offset_window: 1 year}]
  - name: lifetime_revenue
    label: Lifetime revenue
    type: cumulative
    type_params: {measure: order_total, cumulative_type_params: {period_agg: last}}
    filter: "{{ Dimension('order_id__status') }} <> 'cancelled'"
  - name: lifetime_units
    label: Lifetime units
    type: cumulative
    type_params: {measure: units}
  - name: weekly_buyers
    label: Weekly buyers
    type: cumulative
    type_params: {measure: buyers, cumulative_type_params: {window: 7 days}}
  - name: trailing_month_refunds
    label: Trailing month refunds
    type: cumulative
    type_params: {measure: refund_amount, cumulative_type_params: {window: 1 month, period_agg: last}}
    filter: "{{ Dimension('refund__reason') }} <> 'other'"
  - name: month_to_date_orders
    label: Month to date orders
    type: cumulative
    type_params: {measure: order_count, cumulative_type_params: {grain_to_date: month, period_agg: last}}
  - name: balance_change
    label: Balance change
    type: derived
    type_params:
      expr: closing_balance - previous_balance
      metrics: [closing_balance, {name: closing_balance, alias: previous_balance, offset_window: 1 year}]
  - name: lifetime_revenue_change
    label: Lifetime revenue change
    type: derived
    type_params:
      expr: lifetime_revenue - previous_revenue
      metrics: [lifetime_revenue, {name: lifetime_revenue, alias: previous_revenue, offset_window: 14 days}]

  # Tabletalk does not import the remaining metrics.
  - name: repeat_rate
    label: Repeat rate
    type: conversion
    type_params:
      conversion_type_params: {entity: customer, base_measure: new_customers, conversion_measure: order_count, window: 30 days}
  - name: repeat_percent
    label: Repeat percent
    type: derived
    type_params:
      expr: 100 * repeat_rate
      metrics: [repeat_rate]
  - name: big_spender_orders
    label: Big spender orders
    type: simple
    type_params: {measure: order_count}
    filter: "{{ Metric('revenue', group_by=['customer']) }} > 2000"
  - name: pro_plan_revenue
    label: Pro plan revenue
    type: simple
    type_params: {measure: order_total}
    filter: "{{ Dimension('customer__plan') }} = 'pro'"
  - name: revenue_since_month_start
    label: Revenue since month start
    type: derived
    type_params:
      expr: revenue - first_revenue
      metrics: [revenue, {name: revenue, alias: first_revenue, offset_to_grain: month}]
  - name: average_weekly_buyers
    label: Average weekly buyers
    type: cumulative
    type_params: {measure: buyers, cumulative_type_params: {window: 7 days, period_agg: average}}
