package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidemark-replay/tidemark/internal/httpapi/buildapi"
	"github.com/tidemark-replay/tidemark/replay"
)

// openFile opens a file that a user named, "-" being standard input.
func openFile(path string) (io.ReadCloser, error) {
	if path == "-" {
		return io.NopCloser(os.Stdin), nil
	}
	return os.Open(path)
}

// inFile says which file an error is in, unless the error already does.
func inFile(path string, err error) error {
	if _, named := errors.AsType[*fs.PathError](err); named || err == nil {
		return err
	}
	if path == "-" {
		path = "standard input"
	}
	return fmt.Errorf("%s: %w", path, err)
}

// recordingFiles yields the given paths, with each folder replaced by the
// recording files in and under it.
func recordingFiles(paths []string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		for _, path := range expandWildcards(paths) {
			if info, err := os.Stat(path); path == "-" || err != nil || !info.IsDir() {
				if !yield(path, nil) {
					return
				}
				continue
			}
			found, more := false, true
			_ = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
				if err != nil || !entry.IsDir() && isRecordingName(entry.Name()) {
					found, more = true, yield(filepath.Join(path, name), err)
					if !more {
						return fs.SkipAll
					}
				}
				return nil // errors have been yielded
			})
			if !more || !found && !yield(path, errors.New("the folder holds no .jsonl file")) {
				return
			}
		}
	}
}

// expandWildcards does what the shells of Windows leave to a program. A path that names a
// file, or matches none, is kept as it is.
func expandWildcards(paths []string) (expanded []string) {
	for _, path := range paths {
		var matches []string
		if _, err := os.Lstat(path); err != nil {
			matches, _ = filepath.Glob(path) // a bad pattern is a missing file
		}
		if len(matches) == 0 {
			matches = []string{path}
		}
		expanded = append(expanded, matches...)
	}
	return expanded
}

func isRecordingName(name string) bool {
	kind := filepath.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz"))
	return !strings.HasPrefix(name, ".") && (kind == ".jsonl" || kind == ".ndjson" || kind == ".json")
}

// loaded is a recording from a file, or the reason why there is none. When the
// file is cut off it has both the whole lines and the error.
type loaded struct {
	path      string
	recording *replay.Recording
	err       error
}

// readRecordings yields each recording in a file, and stops after an error. It shows each to see
// first, unless that is nil.
func readRecordings(path string, see func(*replay.Recording)) iter.Seq[loaded] {
	return func(yield func(loaded) bool) {
		file, err := openFile(path)
		if err != nil {
			yield(loaded{path: path, err: err})
			return
		}
		defer file.Close()
		for reader, first := replay.NewReader(file), true; ; first = false {
			recording, err := reader.Recording()
			if errors.Is(err, io.EOF) {
				if !first {
					return
				}
				err = replay.ErrEmpty
			}
			if recording != nil && see != nil {
				see(recording)
			}
			if !yield(loaded{path, recording, inFile(path, err)}) || err != nil {
				return
			}
		}
	}
}

// cutOff reports whether the error is only that the file is cut off, which calls
// for a warning.
func (l *loaded) cutOff() bool { return l.recording != nil && errors.Is(l.err, replay.ErrCutOff) }

// readModule reads a file that is to be an engine module.
func readModule(path string) ([]byte, error) {
	file, err := openFile(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	wasm, err := io.ReadAll(io.LimitReader(file, buildapi.MaxModuleBytes+1))
	switch {
	case err != nil:
	case len(wasm) > buildapi.MaxModuleBytes:
		err = buildapi.ErrTooLarge
	case !bytes.HasPrefix(wasm, []byte("\x00asm")):
		err = errors.New("not a WASM module" + wrongFileHint(wasm))
	}
	return wasm, inFile(path, err)
}

// wrongFileHint says what a file is, if it is of a kind that is often mistaken for a module.
func wrongFileHint(file []byte) string {
	switch text := string(file); {
	case text == "":
		return "; it is empty"
	case strings.HasPrefix(text, "\x1f\x8b"):
		return "; it is gzipped, so run gunzip on it"
	case strings.HasPrefix(text, "version https://git-lfs"):
		return `; it is a Git LFS pointer, so run "git lfs pull"`
	case strings.HasPrefix(text, "(module"):
		return "; it is WASM's text form, so run wat2wasm on it"
	case strings.HasPrefix(text, "\x7fELF"), strings.HasPrefix(text, "MZ"), strings.HasPrefix(text, "\xcf\xfa\xed\xfe"):
		return "; it is a native program, so build it with GOOS=wasip1 GOARCH=wasm in Go, or --target=wasm32 in C"
	}
	return ""
}
