// Package modulefile owns the engine module as a file: building it, and the stamp
// that says which sources it came from.
package modulefile

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// Build compiles a Go main package, from the folder dir, as a WASI reactor. The
// same sources and Go version give the same bytes on any machine. Flags go to
// "go build".
func Build(ctx context.Context, dir, pkg string, flags ...string) ([]byte, error) {
	temp, err := os.MkdirTemp("", "tidemark-module")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(temp)
	out := filepath.Join(temp, "engine.wasm")
	args := []string{"build", "-buildmode=c-shared", "-trimpath", "-buildvcs=false", "-ldflags=-s -w -buildid=", "-o", out}
	build := exec.CommandContext(ctx, "go", append(append(args, flags...), pkg)...)
	build.Dir = dir
	build.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm", "GOWASM=", "CGO_ENABLED=0")
	if version.Lang(runtime.Version()) == "go1.26" {
		// The older collector, which later versions may not offer, is 13 KB less to download.
		build.Env = append(build.Env, "GOEXPERIMENT=nogreenteagc")
	}
	if output, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("go build %s: %w\n%s", pkg, err, output)
	}
	module, err := os.ReadFile(out)
	if err != nil {
		return nil, err
	}
	return joinData(module)
}

// The stamp is a custom section at the module's very end, so that it can be read
// without compiling or even parsing the module.
const (
	stampName   = "tidemark.sources"
	digestBytes = 64
)

func stampHeader() []byte {
	header := binary.AppendUvarint([]byte{0}, uint64(1+len(stampName)+digestBytes))
	return append(append(header, byte(len(stampName))), stampName...)
}

// Stamp appends the digest of a module's sources to it.
func Stamp(module []byte, digest string) []byte {
	return append(append(module, stampHeader()...), digest...)
}

// StampedWith reports whether a module came from the sources with this digest.
func StampedWith(module []byte, digest string) bool {
	return bytes.HasSuffix(module, Stamp(nil, digest))
}
