-- Notes that people pin to frames: dashboard/internal/notes.

CREATE TABLE frame_notes (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    recording INTEGER NOT NULL REFERENCES recordings (seq) ON DELETE CASCADE,
    tick      INTEGER NOT NULL,
    turn      INTEGER NOT NULL, -- the one in view if several share the tick, or 0
    text      TEXT    NOT NULL,
    created   INTEGER NOT NULL
);
CREATE INDEX frame_notes_recording ON frame_notes (recording);
