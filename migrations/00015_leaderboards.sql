-- Leaderboards: internal/leaderboard. A board is named by a hash of its environment, game,
-- level, revision and seed, which is left out for the board of all seeds.

-- A game that its player has entered.
CREATE TABLE entries (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    recording  INTEGER NOT NULL UNIQUE,
    game       TEXT    NOT NULL,
    level      TEXT    NOT NULL,
    seed       INTEGER NOT NULL,
    board      INTEGER NOT NULL,
    seed_board INTEGER NOT NULL,
    daily      INTEGER NOT NULL, -- 1 if it was played on its seed's day, or soon after
    player     TEXT    NOT NULL,
    name       TEXT    NOT NULL,
    name_key   TEXT    NOT NULL, -- the name without its case, accents and punctuation
    score      INTEGER NOT NULL,
    entered    INTEGER NOT NULL,
    moves      INTEGER NOT NULL, -- a hash of its moves, or 0 if they are too plain to know it by
    trace      BLOB    NOT NULL, -- four bytes for each turn
    checked    TEXT    NOT NULL, -- the build on which it was last rerun
    holds      INTEGER NOT NULL, -- 1 if it played the same there
    hidden     INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX entries_player ON entries (game, player);
CREATE INDEX entries_checked ON entries (game, checked);
CREATE INDEX entries_moves ON entries (game, level, moves);
CREATE INDEX entries_seed ON entries (game, level, seed, score);
CREATE INDEX entries_lapsed ON entries (board, score) WHERE holds = 0;
CREATE INDEX entries_hidden ON entries (game, id) WHERE hidden = 1;

-- Each player's best entry on a board. Behind is minus its score, so that the best comes first.
CREATE TABLE standings (
    board  INTEGER NOT NULL,
    behind INTEGER NOT NULL,
    entry  INTEGER NOT NULL,
    player TEXT    NOT NULL,
    PRIMARY KEY (board, behind, entry)
) WITHOUT ROWID;
CREATE UNIQUE INDEX standings_player ON standings (board, player);

-- How many of a board's standings have a score that begins with each run of hexadecimal digits.
CREATE TABLE standing_counts (
    board     INTEGER NOT NULL,
    prefix    INTEGER NOT NULL,
    standings INTEGER NOT NULL,
    PRIMARY KEY (board, prefix)
) WITHOUT ROWID;

CREATE TABLE hidden_names (
    name_key TEXT PRIMARY KEY,
    name     TEXT NOT NULL
);

-- The build of the server that started last. It has one row.
CREATE TABLE leaderboard_rules (
    id    INTEGER PRIMARY KEY,
    build TEXT NOT NULL
);
