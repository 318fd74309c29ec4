-- +goose Up

CREATE TABLE problems (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    fingerprint TEXT    NOT NULL UNIQUE, -- a hash of the next four columns
    kind        TEXT    NOT NULL,
    game        TEXT    NOT NULL,        -- empty if the cause is no one game's
    title       TEXT    NOT NULL,
    place       TEXT    NOT NULL,        -- the function and file that threw
    source      TEXT    NOT NULL,        -- what first told of it

    status      TEXT    NOT NULL DEFAULT 'open',
    changed     INTEGER NOT NULL DEFAULT 0, -- when a person last acted on it
    fixed_after INTEGER NOT NULL DEFAULT 0, -- the seq of the last release without the fix
    resolved    INTEGER NOT NULL DEFAULT 0, -- when it was last resolved
    reopened    INTEGER NOT NULL DEFAULT 0, -- 1 if it came back after that
    announced   INTEGER NOT NULL DEFAULT 0, -- 1 once the webhook has been given it
    newest      INTEGER NOT NULL DEFAULT 0, -- the seq of the newest release that has had it

    -- From its occurrences.
    recordings  INTEGER NOT NULL DEFAULT 0,
    demos       INTEGER NOT NULL DEFAULT 0,
    players     INTEGER NOT NULL DEFAULT 0,
    first_seen  INTEGER NOT NULL DEFAULT 0,
    last_seen   INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX problems_status ON problems (status, source);

-- A recording that has a problem.
CREATE TABLE occurrences (
    recording INTEGER NOT NULL,
    problem   INTEGER NOT NULL,
    seen      INTEGER NOT NULL,
    source    TEXT    NOT NULL,
    evidence  TEXT    NOT NULL, -- JSON
    counted   TEXT    NOT NULL, -- JSON: what it added to the counts, so that it can be taken off
    PRIMARY KEY (recording, problem)
);
CREATE INDEX occurrences_seen ON occurrences (problem, seen, recording);

-- How many of a problem's recordings have each build, browser, day and so on.
CREATE TABLE problem_tallies (
    problem    INTEGER NOT NULL,
    facet      TEXT    NOT NULL,
    label      TEXT    NOT NULL,
    recordings INTEGER NOT NULL,
    PRIMARY KEY (problem, facet, label)
) WITHOUT ROWID;

CREATE TABLE problem_players (
    problem    INTEGER NOT NULL,
    player     TEXT    NOT NULL,
    recordings INTEGER NOT NULL,
    PRIMARY KEY (problem, player)
) WITHOUT ROWID;

-- What people wrote of a problem, and its changes of status.
CREATE TABLE problem_notes (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    problem INTEGER NOT NULL,
    written INTEGER NOT NULL,
    status  TEXT    NOT NULL, -- the new one; empty for a person's note
    body    TEXT    NOT NULL
);
CREATE INDEX problem_notes_problem ON problem_notes (problem, id);

CREATE TABLE reports (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    recording    INTEGER NOT NULL,
    ordinal      INTEGER NOT NULL, -- among the recording's reports, from 1
    line         INTEGER NOT NULL, -- its n, which a script's lines lack
    received     INTEGER NOT NULL,
    tick         INTEGER NOT NULL,
    turn         INTEGER NOT NULL,
    body         TEXT    NOT NULL,
    state        TEXT    NOT NULL DEFAULT 'unread',
    problem      INTEGER NOT NULL DEFAULT 0,
    picture_type TEXT    NOT NULL, -- empty if it has no picture
    picture      BLOB,
    UNIQUE (recording, ordinal)
);
CREATE INDEX reports_state ON reports (state, received, id);
CREATE INDEX reports_problem ON reports (problem, received, id);

-- What the webhook has yet to be told.
CREATE TABLE webhook_outbox (
    problem  INTEGER NOT NULL,
    event    TEXT    NOT NULL,
    created  INTEGER NOT NULL,
    due      INTEGER NOT NULL, -- pushed on while a server is delivering it
    attempts INTEGER NOT NULL,
    PRIMARY KEY (problem, event)
);
