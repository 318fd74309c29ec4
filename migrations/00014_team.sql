-- People, tokens, sessions and the audit log: internal/team. A secret is stored as its SHA-256.

CREATE TABLE people (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    email        TEXT    NOT NULL UNIQUE,
    name         TEXT    NOT NULL,
    role         TEXT    NOT NULL, -- empty once removed; the row stays, or an allowed domain would let them back in
    signed_in    INTEGER NOT NULL DEFAULT 0,
    link         TEXT    NOT NULL DEFAULT '', -- the personal link that has yet to be used
    link_expires INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE tokens (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    name    TEXT    NOT NULL UNIQUE,
    role    TEXT    NOT NULL,
    secret  TEXT    NOT NULL UNIQUE,
    created INTEGER NOT NULL,
    used    INTEGER NOT NULL DEFAULT 0
);

-- A session is a person's, a named token's or a shared token's.
CREATE TABLE sessions (
    secret  TEXT    PRIMARY KEY,
    person  INTEGER NOT NULL,
    token   INTEGER NOT NULL,
    proof   TEXT    NOT NULL, -- a hash of the session's secret and the shared token
    expires INTEGER NOT NULL
);

CREATE TABLE audit_log (
    id     INTEGER PRIMARY KEY AUTOINCREMENT,
    made   INTEGER NOT NULL,
    actor  TEXT    NOT NULL,
    topic  TEXT    NOT NULL,
    action TEXT    NOT NULL
);

-- Who did what. An author is empty for the server itself and for the full token.
ALTER TABLE problem_notes ADD COLUMN author TEXT NOT NULL DEFAULT '';
ALTER TABLE frame_notes ADD COLUMN author TEXT NOT NULL DEFAULT '';
ALTER TABLE problems ADD COLUMN assignee INTEGER NOT NULL DEFAULT 0;

-- Environments, the studio's own ids and releases: internal/store.
ALTER TABLE recordings ADD COLUMN environment TEXT NOT NULL DEFAULT 'production';
ALTER TABLE recordings ADD COLUMN user_id     TEXT NOT NULL DEFAULT '';
ALTER TABLE problems   ADD COLUMN environment TEXT NOT NULL DEFAULT 'production';
ALTER TABLE reports    ADD COLUMN environment TEXT NOT NULL DEFAULT 'production';
CREATE INDEX recordings_environment ON recordings (environment, received) WHERE environment <> 'production';
CREATE INDEX recordings_user ON recordings (user_id, received) WHERE user_id <> '';
CREATE INDEX recordings_release ON recordings (release, received);

-- Each environment has a game's releases in an order of its own.
CREATE TABLE deployed_releases (
    environment     TEXT    NOT NULL,
    game            TEXT    NOT NULL,
    name            TEXT    NOT NULL,
    build           TEXT    NOT NULL,
    first_seen      INTEGER NOT NULL,
    first_recording INTEGER NOT NULL,
    last_recording  INTEGER NOT NULL,
    client          INTEGER NOT NULL DEFAULT 0,
    counted         INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (environment, game, name)
);
INSERT INTO deployed_releases
SELECT 'production', game, name, build, first_seen, first_recording, last_recording, client, counted FROM hosted_releases;
DROP TABLE hosted_releases;
ALTER TABLE deployed_releases RENAME TO hosted_releases;

-- What alerts may tell of, in order: internal/news.
CREATE TABLE news (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    created     INTEGER NOT NULL,
    event       TEXT    NOT NULL,
    environment TEXT    NOT NULL,
    subject     INTEGER NOT NULL -- a problem, a report, or a hash of a game and its release
);

-- Alerts: internal/alert.
CREATE TABLE alerts (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    name        TEXT    NOT NULL UNIQUE,
    address     TEXT    NOT NULL,
    format      TEXT    NOT NULL, -- empty if the address shows it
    site        TEXT    NOT NULL, -- what its links lead to if the server has no public address
    environment TEXT    NOT NULL,
    events      TEXT    NOT NULL, -- separated by spaces
    told        INTEGER NOT NULL, -- the last item of news that it has dealt with
    due         INTEGER NOT NULL DEFAULT 0, -- it sends nothing before this; pushed on while a server is sending
    failures    INTEGER NOT NULL DEFAULT 0, -- in a row
    tried       INTEGER NOT NULL DEFAULT 0,
    reason      TEXT    NOT NULL DEFAULT '' -- why that try failed
);
