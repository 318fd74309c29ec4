package demo

import (
	"archive/zip"
	"bytes"
	"context"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/page/chromium"
	"github.com/tidemark-replay/tidemark/internal/page/instrument"
	"github.com/tidemark-replay/tidemark/internal/problem"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

var recordStarfall = flag.Bool("record-starfall", false, "have a bot play examples/starfall, and write starfall.zip")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func openBrowser(t *testing.T) *chromium.Browser {
	browser := must(chromium.Find(chromium.Config{Path: browsertest.Program(t), NoSandbox: os.Geteuid() == 0}))
	t.Cleanup(browser.Close)
	return browser
}

func TestThePageGamesRecordingsVerify(t *testing.T) {
	testenv.Slow(t)
	s, browser := servertest.Start(t), openBrowser(t)
	var recordings []*replay.Recording
	for _, upload := range must(addPageGame(t.Context(), &world{Backend: s.Backend, now: time.Now()})) {
		recordings = append(recordings, upload.Recording)
	}
	last := recordings[len(recordings)-1]
	build, visit := must(page.Stored(t.Context(), s.Store, last.Start.Build)), must(page.LoadVisit(t.Context(), last, page.InList(recordings)))
	if result := must(browser.Rerun(t.Context(), build, visit, replay.MaxTick)); result.Verdict != replay.Verified {
		t.Error(result.Sentence)
	}
}

func TestRecordStarfall(t *testing.T) {
	if !*recordStarfall {
		t.Skip("this runs only with -record-starfall")
	}
	ctx, dir := t.Context(), filepath.Join(testenv.Root(t), "examples", "starfall")
	contents := map[string][]byte{}
	source := page.Files{Digests: store.Manifest{}, Content: func(_ context.Context, digest string) ([]byte, error) { return contents[digest], nil }}
	for _, entry := range must(os.ReadDir(dir)) {
		content := must(os.ReadFile(filepath.Join(dir, entry.Name())))
		source.Digests[entry.Name()], contents[store.FileDigest(content)] = store.FileDigest(content), content
	}
	build := must(instrument.Apply(ctx, source, instrument.Options{Game: pageGame, URL: "/", Release: problem.DemoRelease})).Build()

	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	for _, name := range slices.Sorted(maps.Keys(build.Digests)) {
		must(must(archive.Create("build/" + name)).Write(must(build.Read(ctx, name))))
	}
	marks := strings.NewReplacer(`"type":"start"`, `"type":"start","bot":"random"`, `"text":""`, `"text":"Demo report, written for a bot: a star fell through my basket."`)
	for i, recording := range must(openBrowser(t).Play(ctx, build, "index.html", chromium.Player{Seed: 1, PlayTime: 40 * time.Second})) {
		must(marks.WriteString(must(archive.Create(fmt.Sprintf("games/%02d.jsonl", i))), servertest.Text(recording)))
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile("starfall.zip", zipped.Bytes(), 0o644); err != nil {
		t.Fatal(err)
	}
}
