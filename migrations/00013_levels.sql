-- Drafts and published levels: internal/design/levels.

-- The saved versions of a draft. The highest is the draft.
CREATE TABLE level_drafts (
    game    TEXT    NOT NULL,
    draft   TEXT    NOT NULL, -- the level's name in lower case, or a recording's id and a position in it
    version INTEGER NOT NULL,
    text    TEXT    NOT NULL, -- as it was typed; empty if the draft was given up
    tab     TEXT    NOT NULL, -- the browser tab that saved it
    began   INTEGER NOT NULL, -- when that tab began the run of edits that this version ends
    saved   INTEGER NOT NULL,
    author  TEXT    NOT NULL, -- empty for the full token
    PRIMARY KEY (game, draft, version)
);

-- Every content that has ever been published. A row never changes.
CREATE TABLE level_revisions (
    game     TEXT NOT NULL,
    revision TEXT NOT NULL,
    level    TEXT NOT NULL, -- JSON
    PRIMARY KEY (game, revision)
);

-- What people have published and rolled back. What players get is worked out from these, in order.
CREATE TABLE level_changes (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    game     TEXT    NOT NULL,
    name     TEXT    NOT NULL,
    revision TEXT    NOT NULL, -- empty for a rollback
    share    INTEGER NOT NULL, -- the percentage of players, or 0 for a rollback
    made     INTEGER NOT NULL,
    author   TEXT    NOT NULL, -- empty for the full token

    -- How the game then stood, so that a later deploy does not change what a trial compared.
    built_in   TEXT    NOT NULL, -- the revision of the build's own level of that name, if it had one
    is_new     INTEGER NOT NULL, -- 1 if it had none
    next_level TEXT    NOT NULL
);
CREATE INDEX level_changes_game ON level_changes (game, id);
