package compat

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/tidemark-replay/tidemark/cmd/internal/server"
	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/dbtest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
)

// dumpPath is that of the release's database as its own "tidemark move" wrote it to PostgreSQL.
func (r *release) dumpPath() string {
	return filepath.Join("testdata", "postgresql", filepath.Base(r.dir)+".sql.gz")
}

func TestReleasedDatabasesOpenWholeOnPostgreSQL(t *testing.T) {
	testenv.Slow(t)
	eachRelease(t, func(t *testing.T, r *release) {
		dump, err := os.ReadFile(r.dumpPath())
		if errors.Is(err, fs.ErrNotExist) && filepath.Base(r.dir) == "v1" {
			t.Skip("there is no dump of schema 1")
		}
		address := dbtest.StartPostgreSQL(t).Address()
		dbtest.Exec(t, address, string(must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(must(dump, err))))))))
		r.checkOpened(t, servertest.Start(t, changedRules, func(c *server.Config) { c.DB = address }))
	})
}
