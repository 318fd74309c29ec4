// Package testgen owns writing a test case as a test that runs as it is: in Go, or for a
// page game in JavaScript.
package testgen

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"fmt"
	"go/format"
	"go/token"
	"regexp"
	"strings"
	"text/template"

	"github.com/tidemark-replay/tidemark/internal/debug/shrink"
	"github.com/tidemark-replay/tidemark/internal/text/terminal"
)

// Options say where a test is to run.
type Options struct {
	// Package is the test's package. The default, such as marshfall_test, suits
	// the game's own folder or an empty one.
	Package string
	// Added says that the game is not built in, so that the test runs it from
	// the module engine.wasm in the test's folder.
	Added bool
}

// File is a test.
type File struct {
	// Name is safe to use as a file's name and in a header.
	Name   string
	Source []byte
}

//go:embed test.go.tmpl
var templateText string

var (
	fileTemplate = template.Must(template.New("test").Parse(templateText))
	notInAName   = regexp.MustCompile(`^[^a-z]+|[^a-z0-9]+`)
)

// Write returns a case as a test.
func Write(c *shrink.Case, options Options) (File, error) {
	game := cmp.Or(notInAName.ReplaceAllString(strings.ToLower(c.Script.Start.Game), ""), "game")
	pkg := cmp.Or(options.Package, game+"_test")
	if !token.IsIdentifier(pkg) {
		return File{}, fmt.Errorf("%q is not a Go package's name", pkg)
	}
	var script strings.Builder
	if _, err := c.Script.WriteTo(&script); err != nil {
		return File{}, err
	}
	// Users' text is only ever inside JSON strings, where these escapes mean the
	// same and cannot end the Go literal.
	lines := strings.Split(strings.TrimSpace(script.String()), "\n")
	for i, line := range lines {
		lines[i] = strings.ReplaceAll(terminal.SafeJSON(line), "`", `\u0060`)
	}
	// Two cases from one recording get different names.
	tag := fmt.Sprintf("%.4x", sha256.Sum256([]byte(script.String())))

	var source bytes.Buffer
	err := fileTemplate.Execute(&source, map[string]any{
		"Package": pkg, "Added": options.Added, "Lines": lines,
		"Name":  "Test" + strings.ToUpper(game[:1]) + game[1:] + "_" + tag,
		"From":  terminal.Safe(c.From),
		"About": terminal.Safe(c.About), "Result": terminal.Safe(c.Result),
	})
	if err != nil {
		return File{}, err
	}
	formatted, err := format.Source(source.Bytes())
	return File{Name: game + "_" + tag + "_test.go", Source: formatted}, err
}
