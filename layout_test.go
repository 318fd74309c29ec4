package tidemark_test

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/engine/games"
)

const module = "github.com/tidemark-replay/tidemark/"

// list returns the words of each line that "go list" prints in a format, with the
// module's path taken off.
func list(t *testing.T, env []string, format string, args ...string) (lines [][]string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", append([]string{"list", "-f", format}, args...)...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), t.Output()
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(strings.ReplaceAll(string(out), module, "./")) {
		lines = append(lines, strings.Fields(line))
	}
	return lines
}

func folder(pkg string) string {
	first, _, _ := strings.Cut(strings.TrimPrefix(pkg, "./"), "/")
	return first
}

func TestImportsPointDown(t *testing.T) {
	layers := []string{"cmd", "dashboard", "web", "ingest", "internal", "migrations", "replay", "engine"}
	for _, line := range list(t, nil, `{{.ImportPath}} {{join .Imports " "}}`, "./...") {
		pkg := line[0]
		for _, imported := range line[1:] {
			ours := strings.HasPrefix(imported, "./")
			if ours && slices.Index(layers, folder(imported)) < slices.Index(layers, folder(pkg)) {
				t.Errorf("%s imports %s, which is above it", pkg, imported)
			}
			if folder(pkg) == "engine" && !ours && strings.Contains(folder(imported), ".") {
				t.Errorf("%s imports %s; the engine uses the standard library only", pkg, imported)
			}
		}
	}
}

// internalLayers orders the packages of internal/, or whole groups of them, as
// docs/architecture.md does.
var internalLayers = []string{
	"testkit", "httpapi", "debug", "design/tune", "design/trial", "design/playtest",
	"explore", "export", "alert", "health", "analytics", "design/levels", "problem", "maintenance", "verifier", "catalog", "page", "turntable",
	"webhook", "news", "team", "store",
	"design/bot", "statediff", "observe", "expression", "text", "parallel",
}

func TestImportsPointDownInsideInternal(t *testing.T) {
	layer := func(pkg string) int {
		return slices.IndexFunc(internalLayers, func(layer string) bool { return strings.HasPrefix(pkg+"/", "./internal/"+layer+"/") })
	}
	for _, line := range list(t, nil, `{{.ImportPath}} {{join .Imports " "}}`, "./...") {
		pkg := line[0]
		if folder(pkg) == "internal" && layer(pkg) < 0 {
			t.Errorf("%s is in no layer; add it here and to docs/architecture.md", pkg)
		}
		for _, imported := range line[1:] {
			switch {
			case folder(pkg) == "internal" && folder(imported) == "internal" && layer(imported) < layer(pkg):
				t.Errorf("%s imports %s, which is above it", pkg, imported)
			case strings.Contains(imported, "/testkit/") && !strings.Contains(pkg, "/testkit/") && !strings.HasSuffix(pkg, "/servertest"):
				t.Errorf("%s imports %s, which is only for tests", pkg, imported)
			case imported == "net/http" && slices.Contains([]string{"./internal/analytics", "./internal/explore", "./internal/export", "./internal/verifier", "./internal/store"}, pkg):
				t.Errorf("%s imports net/http; routes belong in internal/httpapi or the dashboard", pkg)
			}
		}
	}
}

func TestOnlyTheStoreKnowsItsTables(t *testing.T) {
	query := regexp.MustCompile(`(FROM|JOIN|INTO|UPDATE) (recordings|chunks|turn_tables|queue|inbox_queue|builds|build_descriptions|build_files|file_sets|file_contents|releases|hosted_releases|secrets)\b`)
	inStore := 0
	for _, line := range list(t, nil, `{{.ImportPath}} {{join .GoFiles " "}}`, "./...") {
		for _, name := range line[1:] {
			path := filepath.Join(strings.TrimPrefix(line[0], strings.TrimSuffix(module, "/")), name)
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			if found := query.Find(text); found != nil && line[0] == "./internal/store" {
				inStore++
			} else if found != nil && line[0] != "./cmd/internal/tools/bench" { // its plain server has tables of its own
				t.Errorf("%s has %q", path, found)
			}
		}
	}
	if inStore == 0 {
		t.Error("the store has no such query, so this test is out of date")
	}
}

func TestThePlatformKnowsNoGame(t *testing.T) {
	forbidden := []string{"./engine/games"}
	for _, game := range games.All() {
		forbidden = append(forbidden, "./engine/"+game.Name)
	}
	seen := map[string]bool{}
	for _, line := range list(t, nil, `{{.ImportPath}} {{join .Deps " "}}`, "./...") {
		pkg := line[0]
		seen[pkg] = true
		for _, dependency := range line[1:] {
			if slices.Contains(forbidden, dependency) && folder(pkg) != "cmd" && pkg != "./engine/games" {
				t.Errorf("%s depends on %s", pkg, dependency)
			}
		}
	}
	for _, pkg := range append(forbidden, "./replay", "./ingest", "./dashboard", "./internal/store") {
		if !seen[pkg] {
			t.Errorf("there is no package %s, so this test is out of date", pkg)
		}
	}
}

var wasi = []string{"GOOS=wasip1", "GOARCH=wasm"}

func TestTheModuleStaysSmallAndWithinTheDigest(t *testing.T) {
	for _, line := range list(t, wasi, "{{.ImportPath}} {{.Standard}}", "-deps", "./cmd/tidemark-engine") {
		switch pkg, standard := line[0], line[1] == "true"; {
		case slices.Contains([]string{"fmt", "encoding/json", "reflect", "os", "time"}, pkg):
			t.Errorf("the module links %s", pkg)
		case !standard && folder(pkg) != "engine" && pkg != "./cmd/tidemark-engine":
			t.Errorf("the module links %s, which the digest of its sources does not cover", pkg)
		}
	}
}

// Each of these can make a game differ between runs or processors.
func TestTheEngineHasNoFloatsGoroutinesOrMapOrder(t *testing.T) {
	exports := map[string]string{}
	for _, line := range list(t, nil, "{{.ImportPath}} {{.Export}}", "-export", "-deps", "./engine/games") {
		exports[strings.Replace(line[0], "./", module, 1)] = line[len(line)-1]
	}
	files := token.NewFileSet()
	config := types.Config{Importer: importer.ForCompiler(files, "gc", openExport(exports))}
	for _, line := range list(t, nil, `{{if not .Standard}}{{.ImportPath}} {{join .GoFiles " "}}{{end}}`, "-deps", "./engine/games") {
		var parsed []*ast.File
		for _, name := range line[1:] {
			file, err := parser.ParseFile(files, filepath.Join(line[0], name), nil, 0)
			if err != nil {
				t.Fatal(err)
			}
			parsed = append(parsed, file)
		}
		info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
		if _, err := config.Check(line[0], files, parsed, info); err != nil {
			t.Fatal(err)
		}
		for _, file := range parsed {
			for node := range ast.Preorder(file) {
				if fault := nondeterminism(node, info); fault != "" {
					t.Errorf("%s: %s", files.Position(node.Pos()), fault)
				}
			}
		}
	}
}

func openExport(exports map[string]string) importer.Lookup {
	return func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) }
}

func nondeterminism(node ast.Node, info *types.Info) string {
	switch node := node.(type) {
	case *ast.GoStmt, *ast.SelectStmt:
		return "concurrency"
	case *ast.RangeStmt:
		if _, isMap := info.TypeOf(node.X).Underlying().(*types.Map); isMap {
			return "a range over a map"
		}
	case ast.Expr:
		if value := info.Types[node]; value.Type != nil && value.Value == nil {
			if basic, ok := value.Type.Underlying().(*types.Basic); ok && basic.Info()&(types.IsFloat|types.IsComplex) != 0 {
				return "a float"
			}
		}
	}
	return ""
}
