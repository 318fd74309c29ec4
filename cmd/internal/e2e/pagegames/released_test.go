package pagegames

import (
	"archive/zip"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
)

var fixtureName = flag.String("write-fixture", "", "have TestEverySourceOfChanceComesBackTheSame write testdata/released/NAME.zip")

// writeFixture keeps a site's build with a recording on it, if the flag asks for that.
func (s *site) writeFixture(id string) {
	if *fixtureName == "" {
		return
	}
	dir := s.t.TempDir()
	check := func(err error) {
		if err != nil {
			s.t.Fatal(err)
		}
	}
	check(os.CopyFS(filepath.Join(dir, "build"), os.DirFS(s.out)))
	check(os.WriteFile(filepath.Join(dir, "visit.jsonl"), []byte(s.text(id)), 0o644))
	file := must(os.Create(filepath.Join("testdata", "released", *fixtureName+".zip")))
	defer file.Close()
	archive := zip.NewWriter(file)
	check(archive.AddFS(os.DirFS(dir)))
	check(archive.Close())
}

// Today's player runs in place of each release's script, so it must give what that script gave.
func TestWhatEachReleasesScriptRecordedStillVerifies(t *testing.T) {
	browsertest.Program(t)
	fixtures := must(filepath.Glob("testdata/released/*.zip"))
	if len(fixtures) == 0 {
		t.Fatal("there are no fixtures")
	}
	for _, fixture := range fixtures {
		s, dir, archive := newSite(t, ""), t.TempDir(), must(zip.OpenReader(fixture))
		if err := os.CopyFS(dir, archive); err != nil {
			t.Fatal(err)
		}
		archive.Close()
		s.run(0, "engine", "add", filepath.Join(dir, "build"), "--server", s.URL)
		wantText(t, s.run(0, "replay", filepath.Join(dir, "visit.jsonl"), "--db", s.Config.DB), "verified")
	}
}
