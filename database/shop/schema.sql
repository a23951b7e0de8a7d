-- A fictional wholesaler that sells coffee, tea and equipment to cafés, hotels and offices.

CREATE TYPE order_status AS ENUM ('pending', 'shipped', 'delivered', 'cancelled');

CREATE TABLE customers (
    id            integer PRIMARY KEY,
    name          text NOT NULL UNIQUE,
    segment       text NOT NULL,
    country       text NOT NULL,
    region        text NOT NULL,
    signup_date   date NOT NULL,
    contact_email text NOT NULL,
    phone         text NOT NULL,
    tax_id        text NOT NULL
);
COMMENT ON TABLE customers IS 'Companies that have an account. Some have never ordered.';

CREATE TABLE products (
    id         integer PRIMARY KEY,
    name       text NOT NULL UNIQUE,
    category   text NOT NULL,
    list_price numeric(8, 2) NOT NULL,
    unit_cost  numeric(8, 2) NOT NULL
);
COMMENT ON TABLE products IS 'The catalogue.';
COMMENT ON COLUMN products.list_price IS 'USD, before discounts';
COMMENT ON COLUMN products.unit_cost IS 'USD that one unit costs us';

CREATE TABLE orders (
    id          integer PRIMARY KEY,
    customer_id integer NOT NULL REFERENCES customers,
    order_date  date NOT NULL,
    status      order_status NOT NULL,
    channel     text NOT NULL,
    total       numeric(10, 2) NOT NULL
);
CREATE INDEX ON orders (customer_id);
CREATE INDEX ON orders (order_date);
COMMENT ON TABLE orders IS 'One row per order. Cancelled orders earn no revenue.';
COMMENT ON COLUMN orders.total IS 'USD, the sum of the order''s lines';

CREATE TABLE order_lines (
    order_id   integer NOT NULL REFERENCES orders,
    product_id integer NOT NULL REFERENCES products,
    quantity   integer NOT NULL,
    unit_price numeric(8, 2) NOT NULL,
    amount     numeric(10, 2) NOT NULL,
    PRIMARY KEY (order_id, product_id)
);
COMMENT ON TABLE order_lines IS 'One row per product in an order.';
COMMENT ON COLUMN order_lines.unit_price IS 'USD, after discounts';
COMMENT ON COLUMN order_lines.amount IS 'USD, quantity times unit price';

CREATE TABLE refunds (
    id          integer PRIMARY KEY,
    order_id    integer NOT NULL UNIQUE REFERENCES orders,
    refund_date date NOT NULL,
    amount      numeric(10, 2) NOT NULL,
    reason      text NOT NULL
);
COMMENT ON TABLE refunds IS 'Money paid back for all or part of a delivered order.';
COMMENT ON COLUMN refunds.amount IS 'USD';

CREATE TABLE support_tickets (
    id           integer PRIMARY KEY,
    customer_id  integer NOT NULL REFERENCES customers,
    topic        text NOT NULL,
    priority     text NOT NULL,
    opened_at    timestamptz NOT NULL,
    resolved_at  timestamptz,
    satisfaction integer,
    details      jsonb NOT NULL
);
COMMENT ON TABLE support_tickets IS 'Requests for help from customers.';
COMMENT ON COLUMN support_tickets.resolved_at IS 'NULL while the ticket is open';
COMMENT ON COLUMN support_tickets.satisfaction IS '1 (worst) to 5 (best); NULL if not rated';
COMMENT ON COLUMN support_tickets.details IS 'Keys: channel (email, chat or phone), escalated (true or false)';
