// Package tidemark is a record-and-replay debugging and analytics platform for
// deterministic browser games. The program is in cmd/tidemark, the game contract
// in package engine and the recording format in package replay.
//
// This package owns only the digest of the engine's sources, because a package
// can embed nothing outside its own folder.
package tidemark

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"
)

//go:embed engine cmd/tidemark-engine
var sources embed.FS

// EngineDigest names the engine's sources as they were when this program was
// compiled. The engine module is stamped with the same digest when it is built,
// so comparing the two tells whether the compiled-in rules are the module's.
func EngineDigest() string { return digest() }

var digest = sync.OnceValue(func() string {
	sum := sha256.New()
	err := fs.WalkDir(sources, ".", func(name string, entry fs.DirEntry, err error) error {
		switch kind := path.Ext(name); {
		case err != nil:
			return err
		case entry.Name() == "testdata":
			return fs.SkipDir
		case kind != ".go" && kind != ".json" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		text, err := sources.ReadFile(name)
		text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
		fmt.Fprintf(sum, "%s\x00%d\x00%s", name, len(text), text)
		return err
	})
	if err != nil {
		panic(err) // embedded files can always be read
	}
	return hex.EncodeToString(sum.Sum(nil))
})
