// Package exampletest builds modules for tests: the two example games, a game in
// C that can be made wrong on purpose, and any from WASM's text form.
package exampletest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/internal/catalog/modulefile"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
)

// Folder returns an example's folder.
func Folder(t testing.TB, game string) string {
	return filepath.Join(testenv.Root(t), "examples", game)
}

// Go returns the module of the game "sweep".
func Go(t testing.TB) []byte {
	t.Helper()
	module, err := modulefile.Build(t.Context(), Folder(t, "sweep"), ".")
	if err != nil {
		t.Fatal(err)
	}
	return module
}

// C returns the module of the game "merge". It needs clang and lld.
func C(t testing.TB) []byte {
	t.Helper()
	return Clang(t, filepath.Join(Folder(t, "merge"), "merge.c"))
}

// EditedC is [C] with pairs of old and new text in its sources.
func EditedC(t testing.TB, edits ...string) []byte {
	t.Helper()
	dir := t.TempDir()
	for _, name := range []string{"merge.c", "rules.h"} {
		source, err := os.ReadFile(filepath.Join(Folder(t, "merge"), name))
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), []byte(strings.NewReplacer(edits...).Replace(string(source))), 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return Clang(t, filepath.Join(dir, "merge.c"))
}

// Tally returns the module of the game "tally", with any of the faults that
// testdata/tally.c lists. It needs clang and lld.
func Tally(t testing.TB, faults ...string) []byte {
	t.Helper()
	var flags []string
	for _, fault := range faults {
		flags = append(flags, "-D"+fault)
	}
	return Clang(t, filepath.Join(testenv.Root(t), "internal/testkit/exampletest/testdata/tally.c"), flags...)
}

// Clang builds a C file as examples/README.md says, with tidemark.h at hand.
func Clang(t testing.TB, source string, flags ...string) []byte {
	t.Helper()
	testenv.Program(t, "wasm-ld")
	out := filepath.Join(t.TempDir(), "game.wasm")
	build := exec.CommandContext(t.Context(), testenv.Program(t, "clang"), append(flags,
		"--target=wasm32", "-O2", "-nostdlib", "-ffreestanding", "-mbulk-memory", "-Wl,--no-entry",
		"-Wall", "-I", Folder(t, "merge"), "-o", out, source)...)
	return built(t, build, out)
}

// Text assembles a module from WASM's text form. It needs wat2wasm, from wabt.
func Text(t testing.TB, source string, flags ...string) []byte {
	t.Helper()
	out := filepath.Join(t.TempDir(), "module.wasm")
	build := exec.CommandContext(t.Context(), testenv.Program(t, "wat2wasm"), append(flags, "-", "-o", out)...)
	build.Stdin = strings.NewReader(source)
	return built(t, build, out)
}

// built runs a command and returns the file that it writes.
func built(t testing.TB, build *exec.Cmd, out string) []byte {
	t.Helper()
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %v\n%s", build, err, output)
	}
	module, err := os.ReadFile(out)
	if err != nil {
		t.Fatal(err)
	}
	return module
}
