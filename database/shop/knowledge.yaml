instructions:
  - Amounts are in US dollars.
  - Cancelled orders count as orders, but not towards revenue, units sold or profit.

metrics:
  - name: revenue
    table: order_lines
    expression: sum(amount)
    filter: orders.status <> 'cancelled'
    time: orders.order_date
    unit: USD
    synonyms: [sales, revenues, sales revenue, gross revenue, gross sales, turnover, rev]
    description: Refunds are not taken off.
  - name: orders
    table: orders
    expression: count(*)
    time: order_date
    synonyms: [orders placed, order volume]
    description: Orders placed, including those that were later cancelled.
  - name: average order value
    table: orders
    expression: avg(total)
    filter: status <> 'cancelled'
    time: order_date
    unit: USD
    synonyms: [AOV, avg order value, average order total]
    description: Before refunds.
  - name: units sold
    table: order_lines
    expression: sum(quantity)
    filter: orders.status <> 'cancelled'
    time: orders.order_date
    unit: units
    synonyms: [units, unit sales, quantity, quantity sold]
    description: Units of products in orders that were not cancelled.
  - name: tickets
    table: support_tickets
    expression: count(*)
    time: opened_at
    synonyms: [support tickets, tickets opened, tickets raised, tickets created, ticket volume, new tickets]
    description: Support tickets, by the time at which they were opened.
  - name: refunds
    table: refunds
    expression: sum(amount)
    time: refund_date
    unit: USD
    synonyms: [refunded, amount refunded, refund amount, refunded amount, refund value]
    description: Money paid back, by the date of the refund.
  - name: number of refunds
    table: refunds
    expression: count(*)
    time: refund_date
    description: Orders that were refunded in whole or in part, by the date of the refund.
  - name: net revenue
    formula: revenue - refunds
    unit: USD
    synonyms: [net sales, revenue after refunds]
    description: Revenue less the refunds paid in the same period.
  - name: refund rate
    formula: refunds / revenue
    unit: "%"
    description: Refunds as a share of revenue in the same period.
  - name: gross profit
    table: order_lines
    expression: sum(amount - quantity * products.unit_cost)
    filter: orders.status <> 'cancelled'
    time: orders.order_date
    unit: USD
    description: Revenue less the cost of the units sold. Refunds are not taken off.
  - name: gross margin
    formula: '"gross profit" / revenue'
    unit: "%"
    description: Gross profit as a share of revenue.
  - name: cancellations
    table: orders
    expression: count(*)
    filter: status = 'cancelled'
    time: order_date
    synonyms: [order cancellations, orders cancelled, orders canceled]
    description: Cancelled orders, by the date on which they were placed.
  - name: cancellation rate
    formula: cancellations / orders
    unit: "%"
    synonyms: [cancel rate, order cancellation rate]
    description: Cancelled orders as a share of all orders.
  - name: customers
    table: customers
    expression: count(*)
    synonyms: [clients]
    description: Companies that have an account today, whether or not they have ordered.
  - name: new customers
    table: customers
    expression: count(*)
    time: signup_date
    synonyms: [signups, sign-ups, customer signups, new signups, customers signed up]
    description: Companies that opened an account, by the date on which they signed up.
  - name: active customers
    table: orders
    expression: count(DISTINCT customer_id)
    filter: status <> 'cancelled' AND order_date >= CURRENT_DATE - 90
    synonyms: [active customer]
    description: Customers with an order in the last 90 days that was not cancelled.
  - name: open tickets
    table: support_tickets
    expression: count(*)
    filter: resolved_at IS NULL
    synonyms: [unresolved tickets, ticket backlog]
    description: Support tickets that are not yet resolved.
  - name: resolved tickets
    table: support_tickets
    expression: count(*)
    filter: resolved_at IS NOT NULL
    time: resolved_at
    synonyms: [tickets resolved, tickets closed]
    description: Support tickets, by the time at which they were resolved.
  - name: satisfaction
    table: support_tickets
    expression: avg(satisfaction)
    time: opened_at
    synonyms: [satisfaction score, satisfaction rating, customer satisfaction, ticket satisfaction, CSAT]
    description: The average rating of support tickets, from 1 to 5. Tickets without a rating are left out.
  - name: resolution time
    table: support_tickets
    expression: avg(extract(epoch FROM resolved_at - opened_at) / 3600.0)
    filter: resolved_at IS NOT NULL
    time: opened_at
    unit: hours
    synonyms: [ticket resolution time, time to resolve, time to resolution]
    description: The average time from opening a support ticket to resolving it. Open tickets are left out.

dimensions:
  - {name: region, column: customers.region, synonyms: [customer region, sales region]}
  - {name: channel, column: orders.channel, synonyms: [sales channel]}
  - {name: segment, column: customers.segment, synonyms: [customer segment, customer type]}
  - {name: category, column: products.category, synonyms: [product category]}
  - {name: product, column: products.name, synonyms: [product name]}
  - {name: country, column: customers.country, synonyms: [customer country]}
  - {name: customer, column: customers.name, synonyms: [client, customer name]}
  - {name: order status, column: orders.status, synonyms: [status]}
  - {name: reason, column: refunds.reason, synonyms: [refund reason]}
  - {name: topic, column: support_tickets.topic, synonyms: [ticket topic]}
  - {name: priority, column: support_tickets.priority, synonyms: [ticket priority]}
  - {name: channel, table: support_tickets, expression: "details ->> 'channel'"}

verified:
  - question: Revenue by month
    title: Revenue by month
    sql: |
      SELECT date_trunc('month', order_date)::date AS month, sum(total) AS revenue
      FROM orders
      WHERE status <> 'cancelled' AND order_date < date_trunc('month', CURRENT_DATE)
      GROUP BY 1
      ORDER BY 1
    columns:
      - {name: month, label: Month}
      - {name: revenue, label: Revenue, unit: USD}
    verified_by: the Tabletalk demo

  - question: What was revenue last month?
    title: Revenue last month
    sql: |
      SELECT sum(total) AS revenue
      FROM orders
      WHERE status <> 'cancelled'
        AND order_date >= date_trunc('month', CURRENT_DATE) - interval '1 month'
        AND order_date < date_trunc('month', CURRENT_DATE)
    columns:
      - {name: revenue, label: Revenue, unit: USD}
    verified_by: the Tabletalk demo

  - question: Top 10 customers by revenue
    title: Top 10 customers by revenue
    sql: |
      SELECT customers.name AS customer, sum(orders.total) AS revenue
      FROM orders
      JOIN customers ON customers.id = orders.customer_id
      WHERE orders.status <> 'cancelled'
      GROUP BY customers.name
      ORDER BY revenue DESC
      LIMIT 10
    columns:
      - {name: customer, label: Customer}
      - {name: revenue, label: Revenue, unit: USD}
    verified_by: the Tabletalk demo

  - question: Revenue by product category
    title: Revenue by product category
    sql: |
      SELECT products.category, sum(order_lines.amount) AS revenue
      FROM order_lines
      JOIN orders ON orders.id = order_lines.order_id
      JOIN products ON products.id = order_lines.product_id
      WHERE orders.status <> 'cancelled'
      GROUP BY products.category
      ORDER BY revenue DESC
    columns:
      - {name: category, label: Category}
      - {name: revenue, label: Revenue, unit: USD}
    verified_by: the Tabletalk demo

  - question: Monthly revenue by region
    title: Monthly revenue by region
    sql: |
      SELECT date_trunc('month', orders.order_date)::date AS month, customers.region, sum(orders.total) AS revenue
      FROM orders
      JOIN customers ON customers.id = orders.customer_id
      WHERE orders.status <> 'cancelled' AND orders.order_date < date_trunc('month', CURRENT_DATE)
      GROUP BY 1, 2
      ORDER BY 1, 2
    columns:
      - {name: month, label: Month}
      - {name: region, label: Region}
      - {name: revenue, label: Revenue, unit: USD}
    verified_by: the Tabletalk demo

  - question: Top 5 products by units sold
    title: Top 5 products by units sold
    sql: |
      SELECT products.name AS product, sum(order_lines.quantity) AS units
      FROM order_lines
      JOIN orders ON orders.id = order_lines.order_id
      JOIN products ON products.id = order_lines.product_id
      WHERE orders.status <> 'cancelled'
      GROUP BY products.name
      ORDER BY units DESC
      LIMIT 5
    columns:
      - {name: product, label: Product}
      - {name: units, label: Units sold}
    verified_by: the Tabletalk demo

  - question: Monthly orders by channel
    title: Monthly orders by channel
    sql: |
      SELECT date_trunc('month', order_date)::date AS month, channel, count(*) AS orders
      FROM orders
      WHERE order_date < date_trunc('month', CURRENT_DATE)
      GROUP BY 1, 2
      ORDER BY 1, 2
    columns:
      - {name: month, label: Month}
      - {name: channel, label: Channel}
      - {name: orders, label: Orders}
    verified_by: the Tabletalk demo

  - question: Average order value by segment and channel
    title: Average order value by segment and channel
    sql: |
      SELECT customers.segment, orders.channel, round(avg(orders.total), 2) AS average_order_value
      FROM orders
      JOIN customers ON customers.id = orders.customer_id
      WHERE orders.status <> 'cancelled'
      GROUP BY 1, 2
      ORDER BY 1, 2
    columns:
      - {name: segment, label: Segment}
      - {name: channel, label: Channel}
      - {name: average_order_value, label: Average order value, unit: USD}
    verified_by: the Tabletalk demo

  - question: Cold drink sales by month
    title: Cold drink revenue by month
    sql: |
      SELECT date_trunc('month', orders.order_date)::date AS month, sum(order_lines.amount) AS revenue
      FROM order_lines
      JOIN orders ON orders.id = order_lines.order_id
      JOIN products ON products.id = order_lines.product_id
      WHERE products.category = 'Cold Drinks'
        AND orders.status <> 'cancelled'
        AND orders.order_date < date_trunc('month', CURRENT_DATE)
      GROUP BY 1
      ORDER BY 1
    columns:
      - {name: month, label: Month}
      - {name: revenue, label: Revenue, unit: USD}
    verified_by: the Tabletalk demo

  - question: Refunds by reason
    title: Amount refunded by reason
    sql: |
      SELECT reason, sum(amount) AS refunded
      FROM refunds
      GROUP BY reason
      ORDER BY refunded DESC
    columns:
      - {name: reason, label: Reason}
      - {name: refunded, label: Amount refunded, unit: USD}
    verified_by: the Tabletalk demo

  - question: Support tickets by channel
    title: Support tickets by channel
    sql: |
      SELECT details ->> 'channel' AS channel, count(*) AS tickets
      FROM support_tickets
      GROUP BY 1
      ORDER BY tickets DESC
    columns:
      - {name: channel, label: Channel}
      - {name: tickets, label: Tickets}
    verified_by: the Tabletalk demo

  - question: Time to resolve a ticket by priority
    title: Average time to resolve a ticket, by priority
    sql: |
      SELECT priority, round(avg(extract(epoch FROM resolved_at - opened_at)) / 3600.0, 1) AS hours
      FROM support_tickets
      WHERE resolved_at IS NOT NULL
      GROUP BY priority
      ORDER BY hours DESC
    columns:
      - {name: priority, label: Priority}
      - {name: hours, label: Average time to resolve, unit: hours}
    verified_by: the Tabletalk demo
