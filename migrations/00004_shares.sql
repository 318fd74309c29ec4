-- +goose Up

-- A link that shows one recording to someone with no token.
CREATE TABLE shares (
    token     TEXT PRIMARY KEY,
    recording INTEGER NOT NULL REFERENCES recordings (seq) ON DELETE CASCADE,
    created   INTEGER NOT NULL
);
CREATE INDEX shares_recording ON shares (recording);
