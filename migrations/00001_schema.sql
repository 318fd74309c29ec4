-- The schema, in SQLite's spelling; migrations.go has PostgreSQL's.

-- Recordings, builds and secrets: internal/store.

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
CREATE INDEX recordings_reported ON recordings (received) WHERE reports > 0;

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

-- The inbox: internal/problem.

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

-- The rollups: internal/analytics.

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

-- Share links: dashboard/internal/share.

-- A link that shows one recording to someone with no token.
CREATE TABLE shares (
    token     TEXT PRIMARY KEY,
    recording INTEGER NOT NULL REFERENCES recordings (seq) ON DELETE CASCADE,
    created   INTEGER NOT NULL
);
CREATE INDEX shares_recording ON shares (recording);
