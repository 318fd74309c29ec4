-- Saved questions and watches: internal/explore/saved.

CREATE TABLE questions (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    game      TEXT    NOT NULL,
    name      TEXT    NOT NULL,
    query     TEXT    NOT NULL,            -- its parameters, as in an address
    pinned    INTEGER NOT NULL DEFAULT 0,
    watched   INTEGER NOT NULL DEFAULT 0,
    unchecked TEXT,                        -- where a watch goes on in the list of past games, or null if it has seen them all
    failure   TEXT    NOT NULL DEFAULT '', -- why a watch last could not check a game
    UNIQUE (game, name)
);

-- The recordings that have been rerun since their game's watches last saw them.
CREATE TABLE watch_queue (
    recording INTEGER PRIMARY KEY
);
