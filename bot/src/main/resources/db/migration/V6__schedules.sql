-- Answers that are repeated. No row refers to a turn, since turns expire and schedules do not.
CREATE TABLE schedules (
    id          uuid PRIMARY KEY,
    workspace   text NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    owner       text NOT NULL,
    number      int  NOT NULL,
    body        json NOT NULL,
    -- Null while paused. It moves on only after a run has been dealt with, so a run that dies is still due.
    due_at      timestamptz,
    -- How many runs in a row have failed, and when the last of them was due.
    failures    int  NOT NULL DEFAULT 0,
    failed_run  timestamptz,
    -- A digest of the last report's rows, to notice data that has stopped changing.
    last_result text NOT NULL DEFAULT '',
    UNIQUE (workspace, owner, number)
);
CREATE INDEX ON schedules (due_at);
