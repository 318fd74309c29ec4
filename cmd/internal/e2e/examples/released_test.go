package examples

import (
	"archive/zip"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/catalog/modulefile"
	"github.com/tidemark-replay/tidemark/internal/testkit/exampletest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

// eachRelease unpacks each release's examples and recorder, which are as that release's tree had them.
func eachRelease(t *testing.T, test func(t *testing.T, tree string)) {
	testenv.Slow(t)
	fixtures := must(filepath.Glob("testdata/released/*.zip"))
	if len(fixtures) == 0 {
		t.Fatal("there are no fixtures")
	}
	for _, fixture := range fixtures {
		t.Run(filepath.Base(fixture), func(t *testing.T) {
			tree, archive := t.TempDir(), must(zip.OpenReader(fixture))
			defer archive.Close()
			if err := os.CopyFS(tree, archive); err != nil {
				t.Fatal(err)
			}
			test(t, tree)
		})
	}
}

func TestAReleasedSweepBuildsOnTodaysModuleAndPlays(t *testing.T) {
	eachRelease(t, func(t *testing.T, tree string) {
		folder := filepath.Join(tree, "examples", "sweep")
		// This stands for "go get", with which a studio upgrades.
		upgrade := exec.CommandContext(t.Context(), "go", "mod", "edit", "-replace", "github.com/tidemark-replay/tidemark="+testenv.Root(t))
		upgrade.Dir = folder
		must(upgrade.Output())
		t.Setenv("GOFLAGS", "-mod=mod")
		playSweep(t, folder, must(modulefile.Build(t.Context(), folder, ".")))
	})
}

func TestAReleasedMergePlays(t *testing.T) {
	eachRelease(t, func(t *testing.T, tree string) {
		folder := filepath.Join(tree, "examples", "merge")
		playMerge(t, folder, exampletest.Clang(t, filepath.Join(folder, "merge.c")))
	})
}

// A studio may have copied the recorder into its own site.
func TestACopyOfAReleasedRecorderDelivers(t *testing.T) {
	eachRelease(t, func(t *testing.T, tree string) {
		folder := filepath.Join(tree, "web", "static")
		const page = `<!doctype html><link rel="icon" href="data:,"><script type="module">
			import { createRecorder } from "./recorder.js";
			window.recorder = createRecorder({ url: "http://127.0.0.1:8080/api/v1/recordings" });
		</script>`
		if err := os.WriteFile(filepath.Join(folder, "index.html"), []byte(page), 0o600); err != nil {
			t.Fatal(err)
		}
		s := publish(t, "sweep", folder, exampletest.Go(t))
		p := s.open()
		p.Wait(`window.recorder`)
		played := s.Play("rail", 3)
		var lines []string
		for i := range played.Lines {
			lines = append(lines, string(played.Lines[i].AppendJSON(nil)))
		}
		p.Do(`{
			const recording = recorder.start({ game: "rail", seed: "3", build: %s });
			for (const line of JSON.parse(%s)) {
				if (line.type === "input") recording.input(line.tick, line.action, line.args);
				if (line.type === "turn") recording.turn(line, line.hash);
				if (line.type === "end") recording.end(line.tick, line.outcome, line.score, line.hash);
			}
			recorder.flush();
		}`, played.Start.Build, "["+strings.Join(lines, ",")+"]")
		if got := s.ended(engine.Lost); got.Verdict != replay.Verified || got.Turns == 0 {
			t.Errorf("the game is %s after %d turns: %s", got.Verdict, got.Turns, got.Sentence)
		}
	})
}
