package replaytest

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/replay"
)

// Module returns the engine in a WASM file.
func Module(t testing.TB, path string) replay.Engine {
	t.Helper()
	wasm, err := os.ReadFile(path)
	if err != nil {
		t.Fatalf("build the game's module first: %v", err)
	}
	e, err := replay.Compile(t.Context(), wasm)
	if err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	return e
}

// Run reruns a script or a recording, and fails the test if an invariant breaks,
// the engine panics, or a turn differs in a way that a player would see. Hashes
// are not compared.
//
// A recording that reported a broken invariant or a crash was played on faulty
// rules, so its turns are not compared either: it must only not break again.
func Run(t testing.TB, e replay.Engine, recording string) {
	t.Helper()
	run(t, e, strings.NewReader(recording))
}

// RunDir is [Run] for each .jsonl and .jsonl.gz file in and under a folder, as a
// subtest. It fails if there is none.
func RunDir(t *testing.T, e replay.Engine, dir string) {
	t.Helper()
	files := 0
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || filepath.Ext(strings.TrimSuffix(path, ".gz")) != ".jsonl" {
			return err
		}
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		files++
		t.Run(entry.Name(), func(t *testing.T) { run(t, e, file) })
		return file.Close()
	})
	if err != nil {
		t.Fatal(err)
	} else if files == 0 {
		t.Fatalf("%s holds no .jsonl file", dir)
	}
}

func run(t testing.TB, e replay.Engine, file io.Reader) {
	t.Helper()
	recording, err := replay.Read(file)
	if err != nil {
		t.Fatal(err)
	}
	result, err := replay.Rerun(t.Context(), e, recording, replay.Options{})
	if err != nil {
		t.Fatal(err)
	}
	finding := result.Broken
	if finding == nil && !slices.ContainsFunc(recording.Lines, reportsFault) {
		finding = result.Visible
		if recording.IsScript() {
			finding = result.Divergence // a script expects a hash only on purpose
		}
	}
	if finding == nil {
		return
	}
	t.Errorf("%v (tick %d)", finding, finding.Tick)
	if frame, err := replay.Seek(t.Context(), e, recording, finding.Tick); err == nil && frame.Scene != nil && frame.Scene.Stage != nil {
		t.Log("\n" + strings.Join(frame.Scene.Stage.Text, "\n"))
	}
}

func reportsFault(line replay.Line) bool {
	if line.Type == replay.ErrorLine {
		kind := line.ClientError().Kind
		return kind == string(replay.BrokenInvariant) || kind == string(replay.EnginePanic)
	}
	return line.Type == replay.EndLine && line.Claim.Outcome == engine.Crashed
}
