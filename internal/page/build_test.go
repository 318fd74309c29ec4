package page

import (
	"bytes"
	"maps"
	"testing"
	"unicode/utf8"

	"github.com/tidemark-replay/tidemark/internal/store"
)

// A build is named by its manifest's bytes, so a manifest must have exactly one encoding.
func FuzzManifest(f *testing.F) {
	f.Add(`{"page_game":"dodge","files":{"index.html":"ab","tidemark.js":"cd"}}`, "a <b>/é.js")
	f.Add(`{"page_game":"2048", "files":{"tidemark.js":"cd","index.html":"ab"}}`, "")
	f.Fuzz(func(t *testing.T, encoded, name string) {
		if m, err := DecodeManifest([]byte(encoded)); err == nil && (!IsManifest([]byte(encoded)) || string(m.Encode()) != encoded) {
			t.Errorf("it is accepted, but its encoding is %s", m.Encode())
		}
		m := &Manifest{"dodge", store.Manifest{ScriptName: "ab", name: "cd"}}
		if again, err := DecodeManifest(m.Encode()); utf8.ValidString(name) && (err != nil || !maps.Equal(again.Files, m.Files)) {
			t.Errorf("%s reads back as %v, %v", m.Encode(), again, err)
		}
	})
}

func FuzzTokens(f *testing.F) {
	f.Add([]byte(`<!doctype html><title>a <b></title><IMG SRC='/a b.png' srcset="a.png 1x,b.png 2x" style="b:url(c)"><style>@import "d";</style>`))
	f.Add([]byte("<script type=importmap>{\"imports\":{\"a\":\"/a.js\"}}</script>caf\xe9\r\n<!-- <a href="))
	f.Fuzz(func(t *testing.T, content []byte) {
		var joined []byte
		for token := range Tokens(content) {
			token.Addresses(func(address string) string { return address })
			joined = append(joined, token.Text...)
		}
		if !bytes.Equal(joined, content) {
			t.Errorf("with no address changed, the page becomes %q", joined)
		}
	})
}
