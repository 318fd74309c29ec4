-- Page games: internal/page.

-- 1 for a page build, whose module is its manifest and whose size is that of its files.
ALTER TABLE builds ADD COLUMN page INTEGER NOT NULL DEFAULT 0;

-- The reruns that wait for a browser: internal/store/browser_queue.go.
CREATE INDEX queue_browser ON queue (priority, build, client, recording) WHERE ready = 2;
