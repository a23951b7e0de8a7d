-- Every row that belongs to a workspace references this table ON DELETE CASCADE, so one delete erases it all.
CREATE TABLE workspaces (
    id       text PRIMARY KEY,
    -- What its admins have set. One document, because every question needs all of it, fresh, in one round trip.
    setup    jsonb,
    -- Grows with every change, and is not reused after an uninstall.
    revision bigint GENERATED ALWAYS AS IDENTITY
);

CREATE TABLE admin_contacts (
    workspace text NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    person    text NOT NULL,
    route     text NOT NULL,
    PRIMARY KEY (workspace, person)
);

CREATE TABLE audit_log (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    workspace     text        NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    at            timestamptz NOT NULL,
    kind          text        NOT NULL CHECK (kind IN ('QUESTION', 'USE', 'CHANGE')),
    person        text        NOT NULL,
    person_name   text        NOT NULL,
    channel       text        NOT NULL,
    database      text        NOT NULL,
    -- The question, or what was done.
    text          text        NOT NULL,
    status        text        NOT NULL,
    problem       text        NOT NULL,
    sql           text        NOT NULL,
    row_count     bigint,
    model_calls   integer     NOT NULL,
    input_tokens  bigint      NOT NULL,
    cached_tokens bigint      NOT NULL,
    output_tokens bigint      NOT NULL
);
CREATE INDEX ON audit_log (workspace, at);
CREATE INDEX ON audit_log (at) WHERE kind <> 'CHANGE';

-- Bucket4j's table. The ids of a workspace's buckets start with its own id and a slash.
CREATE TABLE rate_buckets (
    id    text PRIMARY KEY,
    state bytea
);
