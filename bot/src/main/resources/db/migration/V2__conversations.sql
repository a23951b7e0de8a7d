-- db-scheduler's own table. Its rows hold ids and times, never content.
CREATE TABLE scheduled_tasks (
    task_name            text        NOT NULL,
    task_instance        text        NOT NULL,
    task_data            bytea,
    execution_time       timestamptz NOT NULL,
    picked               boolean     NOT NULL,
    picked_by            text,
    last_success         timestamptz,
    last_failure         timestamptz,
    consecutive_failures int,
    last_heartbeat       timestamptz,
    version              bigint      NOT NULL,
    priority             smallint,
    PRIMARY KEY (task_name, task_instance)
);
CREATE INDEX ON scheduled_tasks (execution_time);

-- Messages and clicks that have been acknowledged. A finished row loses its job and stays, to recognise redeliveries.
CREATE TABLE inbox (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    workspace   text        NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    channel     text        NOT NULL,
    delivery    text        NOT NULL,
    -- One message can arrive both as a mention and as overheard in a thread.
    overheard   boolean     NOT NULL,
    -- Jobs of one lane run one at a time, in order of id.
    lane        text        NOT NULL,
    job         json,
    request_id  text        NOT NULL,
    -- It has passed the rate limit, so a second try is not charged again.
    admitted    boolean     NOT NULL DEFAULT false,
    received_at timestamptz NOT NULL,
    UNIQUE (workspace, channel, delivery, overheard)
);
CREATE INDEX ON inbox (workspace, lane);
CREATE INDEX ON inbox (workspace, lane, id) WHERE job IS NOT NULL;
CREATE INDEX ON inbox (received_at);

-- Questions and how they ended. No result row is stored.
CREATE TABLE turns (
    id          uuid PRIMARY KEY,
    position    bigint GENERATED ALWAYS AS IDENTITY,
    workspace   text        NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    -- Two conversations, which differ when the answer went to the asker privately.
    asked_in    text        NOT NULL,
    shown_in    text        NOT NULL,
    database_id text,
    sql         text,
    body        json        NOT NULL,
    asked_at    timestamptz NOT NULL
);
CREATE INDEX ON turns (workspace, asked_in, position);
CREATE INDEX ON turns (workspace, shown_in, position);
CREATE INDEX ON turns (asked_at);

-- What has happened in a conversation besides its turns.
CREATE TABLE conversations (
    workspace     text        NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    id            text        NOT NULL,
    -- Turns up to this position are no longer history: someone started over.
    started_after bigint      NOT NULL DEFAULT 0,
    -- People have talked with each other since the bot's last turn.
    among_people  boolean     NOT NULL DEFAULT false,
    changed_at    timestamptz NOT NULL,
    PRIMARY KEY (workspace, id)
);
