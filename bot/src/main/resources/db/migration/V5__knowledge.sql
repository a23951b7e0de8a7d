-- A database's definitions and verified questions. One document, so that a change is atomic and a replica can tell from
-- the revision alone whether the copy it holds is current.
CREATE TABLE knowledge (
    workspace   text NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    database_id text NOT NULL,
    -- Grows with every change, and is not reused after an uninstall.
    revision    bigint GENERATED ALWAYS AS IDENTITY,
    body        json NOT NULL,
    PRIMARY KEY (workspace, database_id)
);

-- What people said of an answer, until an admin has dealt with it or the answer expires.
CREATE TABLE feedback (
    turn        uuid        NOT NULL REFERENCES turns ON DELETE CASCADE,
    person      text        NOT NULL,
    person_name text        NOT NULL,
    wrong       boolean     NOT NULL,
    comment     text        NOT NULL,
    given_at    timestamptz NOT NULL,
    PRIMARY KEY (turn, person)
);

-- SQL that an admin has tried and may save. Once saved, it stays for as long as its correction has not been sent.
CREATE TABLE proposals (
    id          uuid PRIMARY KEY,
    workspace   text        NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    database_id text        NOT NULL,
    saved       boolean     NOT NULL DEFAULT false,
    body        json        NOT NULL,
    made_at     timestamptz NOT NULL
);
CREATE INDEX ON proposals (workspace, database_id);

-- The answers that have been corrected, each with a digest of the SQL that corrected it.
CREATE TABLE corrections (
    turn       uuid NOT NULL REFERENCES turns ON DELETE CASCADE,
    sql_digest text NOT NULL,
    PRIMARY KEY (turn, sql_digest)
);
