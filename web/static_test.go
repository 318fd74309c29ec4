package web

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/go-sourcemap/sourcemap"

	"github.com/tidemark-replay/tidemark/internal/httpapi/assets"
)

// canonical is the same for two scripts only if they parse alike.
func canonical(t *testing.T, script []byte) string {
	result := api.Transform(string(script), api.TransformOptions{MinifyWhitespace: true})
	if len(result.Errors) > 0 {
		t.Fatal(result.Errors[0].Text)
	}
	return string(result.Code)
}

func TestAServedScriptIsTheSameProgramAsItsSource(t *testing.T) {
	for name, source := range assets.ReadFolder(staticFolder, "static") {
		if served := staticTree().File(name); path.Ext(name) == ".js" && served != nil && name != recorderEntry {
			if canonical(t, served.Content()) != canonical(t, source) {
				t.Errorf("%s is served as another program:\n%s", name, served.Content())
			}
		}
	}
}

// A stack trace names a call by its line, and the source map must agree with it.
func TestEveryCallKeepsItsNameAndLine(t *testing.T) {
	sources := assets.ReadFolder(staticFolder, "static")
	call := regexp.MustCompile(`(?:^|[^.])\.([A-Za-z_]\w*)\(`)
	var calls int
	for name := range staticTree().Names() {
		if path.Ext(name) != ".js" {
			continue
		}
		served := string(staticTree().File(name).Content())
		sourceMap, err := sourcemap.Parse("", staticTree().File(name+".map").Content())
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		var modules struct{ Sources []string }
		if err := json.Unmarshal(staticTree().File(name+".map").Content(), &modules); err != nil {
			t.Fatal(err)
		}
		for i, line := range strings.Split(served, "\n") {
			for _, at := range call.FindAllStringSubmatchIndex(line, -1) {
				calls++
				file, _, sourceLine, _, _ := sourceMap.Source(i+1, at[2])
				source := string(sources[path.Join(path.Dir(name), file)])
				if source == "" || sourceMap.SourceContent(file) != source {
					t.Fatalf("%s:%d maps to %q, whose text the map lacks", name, i+1, file)
				}
				method, offset := line[at[2]:at[3]], i+1-sourceLine
				inBundle := offset == 200*slices.Index(modules.Sources, file)
				if offset != 0 && !inBundle || !strings.Contains(strings.Split(source, "\n")[sourceLine-1], method) {
					t.Errorf("%s calls %s on line %d, which maps to %s:%d", name, method, i+1, file, sourceLine)
				}
			}
		}
	}
	if calls == 0 {
		t.Error("no call was found")
	}
}

// BenchmarkMinify measures what minifying adds to a process's first start of a server.
func BenchmarkMinify(b *testing.B) {
	sources := assets.ReadFolder(staticFolder, "static")
	for b.Loop() {
		if _, err := minifyAll(sources); err != nil {
			b.Fatal(err)
		}
	}
}

func TestThePlayPagesStylesAreServedAsOneFile(t *testing.T) {
	served := string(staticTree().File("play/play.css").Content())
	if strings.Contains(served, "@import") || !strings.Contains(served, "#board") || !strings.Contains(served, "#places") {
		t.Errorf("play.css is served as:\n%s", served)
	}
}
