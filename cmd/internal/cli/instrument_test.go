package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

func TestInstrumentQuotesItsFolderInTheCommandsThatItSuggests(t *testing.T) {
	game := t.TempDir()
	for name, text := range map[string]string{"index.html": `<!doctype html><script src="game.js"></script>`, "game.js": "", "game.js.map": "{}"} {
		if err := os.WriteFile(filepath.Join(game, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(t.TempDir())
	for out, word := range map[string]string{"out": "out", "dist copy": "'dist copy'", "Ann's": `'Ann'\''s'`} {
		expectCommand(t, 0, regexp.QuoteMeta("engine add "+word+`"`)+".*"+regexp.QuoteMeta("find "+word+" -name"),
			"instrument", game, "--game", "dodge", "--url", "https://a.test", "--out", out)
	}
}
