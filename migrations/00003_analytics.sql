-- +goose Up

-- A series is the games that no filter but the dates can tell apart.
CREATE TABLE analytics_series (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    game     TEXT    NOT NULL,
    level    TEXT    NOT NULL,
    revision TEXT    NOT NULL,
    build    TEXT    NOT NULL,
    device   TEXT    NOT NULL,
    bot      TEXT    NOT NULL,
    custom   INTEGER NOT NULL, -- 1 unless the level is one of the build's own
    UNIQUE (game, level, revision, build, device, bot)
);

-- The sums of a series over a span of time.
CREATE TABLE analytics_rollups (
    series INTEGER NOT NULL,
    span   INTEGER NOT NULL,
    start  INTEGER NOT NULL, -- in quarters of an hour since 1970
    games  INTEGER NOT NULL,
    tally  BLOB    NOT NULL,
    PRIMARY KEY (series, span, start)
);

-- The ledger: how much of each recording the rollups hold, and where.
CREATE TABLE analytics_games (
    recording INTEGER PRIMARY KEY,
    series    INTEGER NOT NULL,
    received  INTEGER NOT NULL,
    player    INTEGER NOT NULL, -- a hash, or -1 for a game that is left out
    lines     INTEGER NOT NULL,
    state     INTEGER NOT NULL,
    fine      INTEGER NOT NULL, -- 1 if it is in a quarter-hour's rollup too
    active    INTEGER NOT NULL  -- when an unfinished game's last line came, or 0
);
CREATE INDEX analytics_games_received ON analytics_games (series, received);
CREATE INDEX analytics_games_player ON analytics_games (series, player, received);
CREATE INDEX analytics_games_coarse ON analytics_games (received, series) WHERE fine = 0;
CREATE INDEX analytics_games_active ON analytics_games (active) WHERE active > 0;

-- The numbers by which tallies name facts, their values and releases.
CREATE TABLE analytics_words (
    game TEXT    NOT NULL,
    fact TEXT    NOT NULL, -- empty for a release
    step INTEGER NOT NULL,
    text TEXT    NOT NULL, -- empty for the fact itself
    id   INTEGER NOT NULL,
    PRIMARY KEY (game, fact, step, text)
) WITHOUT ROWID;

-- A writer locks this table's one row, since a tally is read, changed and written.
CREATE TABLE analytics_lock (
    id INTEGER PRIMARY KEY
);
