-- +goose Up

-- Times are milliseconds since 1970. Hexadecimal names are stored as bytes.
CREATE TABLE recordings (
    -- Other tables refer to a recording by seq, which is never used twice.
    seq       INTEGER PRIMARY KEY AUTOINCREMENT,
    id        BLOB    NOT NULL UNIQUE,
    key_hash  BLOB,             -- null if imported: no upload can add to it
    received  INTEGER NOT NULL,
    updated   INTEGER NOT NULL,

    -- From the start line.
    game      TEXT    NOT NULL,
    seed      INTEGER NOT NULL, -- the seed's 64 bits, read as signed
    level     TEXT    NOT NULL,
    build     BLOB,
    player    BLOB,
    bot       TEXT    NOT NULL,
    release   TEXT    NOT NULL,
    sandbox   TEXT    NOT NULL,
    device    TEXT    NOT NULL,
    browser   TEXT    NOT NULL,

    -- What the next upload must follow.
    lines     INTEGER NOT NULL,
    bytes     INTEGER NOT NULL,
    reports   INTEGER NOT NULL,
    last_tick INTEGER NOT NULL,
    ended     INTEGER NOT NULL,
    tail      INTEGER NOT NULL, -- the first line of the chunks that may yet be merged
    loose     INTEGER NOT NULL, -- how many of those there are

    -- From the last rerun.
    verdict   TEXT    NOT NULL DEFAULT 'pending',
    judged    INTEGER NOT NULL DEFAULT 0,
    outcome   TEXT    NOT NULL DEFAULT '',
    turns     INTEGER NOT NULL DEFAULT 0,
    score     INTEGER NOT NULL DEFAULT 0,
    ticks     INTEGER NOT NULL DEFAULT 0,
    bad_turn  INTEGER NOT NULL DEFAULT 0,
    bad_tick  INTEGER NOT NULL DEFAULT 0,
    sentence  TEXT    NOT NULL DEFAULT '',

    start     BLOB    NOT NULL
);
CREATE INDEX recordings_received ON recordings (received);
CREATE INDEX recordings_seed ON recordings (seed);
CREATE INDEX recordings_player ON recordings (player);
CREATE INDEX recordings_unverified ON recordings (verdict, received) WHERE verdict <> 'verified';

-- A run of a recording's lines. Its place is seq * 2^20 plus its first line's
-- number, which keeps a recording's chunks together without an index.
CREATE TABLE chunks (
    place  INTEGER PRIMARY KEY,
    packed BLOB NOT NULL
);

-- The recordings that await a rerun.
CREATE TABLE queue (
    recording  INTEGER PRIMARY KEY,
    due        INTEGER NOT NULL,
    version    INTEGER NOT NULL DEFAULT 0, -- grows when a rerun under way goes out of date
    lease      INTEGER NOT NULL DEFAULT 0,
    held_until INTEGER NOT NULL DEFAULT 0,
    attempts   INTEGER NOT NULL DEFAULT 0  -- leases that were never given back
);
CREATE INDEX queue_due ON queue (due);

CREATE TABLE builds (
    id        TEXT PRIMARY KEY,
    added     INTEGER NOT NULL,
    revision  TEXT    NOT NULL,
    committed INTEGER NOT NULL,
    size      INTEGER NOT NULL,
    games     BLOB    NOT NULL,
    module    BLOB    NOT NULL
);

CREATE TABLE releases (
    seq       INTEGER PRIMARY KEY,
    name      TEXT    NOT NULL UNIQUE,
    build     TEXT    NOT NULL REFERENCES builds (id),
    served    INTEGER NOT NULL,
    revision  TEXT    NOT NULL,
    committed INTEGER NOT NULL
);

CREATE TABLE secrets (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
);
