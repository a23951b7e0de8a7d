-- What Teams says only in passing, kept so that any replica can use it later.

CREATE TABLE teams_people (
    workspace text NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    person    text NOT NULL, -- the Entra object id
    teams_id  text NOT NULL,
    name      text NOT NULL,
    email     text NOT NULL, -- empty until a roster has given it
    time_zone text NOT NULL, -- empty until the person has written
    PRIMARY KEY (workspace, person)
);

-- Channels and group chats.
CREATE TABLE teams_channels (
    workspace text NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    channel   text NOT NULL,
    name      text NOT NULL,
    porous    boolean NOT NULL, -- people can read it whom its roster does not list
    PRIMARY KEY (workspace, channel)
);

-- Files that wait for someone to accept them.
CREATE TABLE teams_files (
    id            uuid PRIMARY KEY,
    workspace     text NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    chat          text NOT NULL,
    size          bigint NOT NULL,
    expires_at    timestamptz NOT NULL,
    claimed_until timestamptz NOT NULL DEFAULT '-infinity'
);

CREATE TABLE teams_file_parts (
    file    uuid NOT NULL REFERENCES teams_files ON DELETE CASCADE,
    start   bigint NOT NULL,
    content bytea NOT NULL,
    PRIMARY KEY (file, start)
);
