-- Shelves make the list of recordings quick to filter: internal/store/shelves.go.
-- A recording is on shelf 0 until its next rerun.
ALTER TABLE recordings ADD COLUMN shelf INTEGER NOT NULL DEFAULT 0;
CREATE INDEX recordings_shelf ON recordings (shelf, received);
