package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"
)

// fault is a file such as 05-landing-redone.txtar. Its comment has the lines
// "game:", "fault:" and perhaps "level:" and "field:". The last is for a fault that only a
// comparison catches, and begins the name of the field that the diagnosis must give. Its sections come in pairs, "PATH old"
// and "PATH new", each of which replaces one passage of a source file.
type fault struct {
	number                          int
	name, game, level, field, about string
	edits                           []txtar.File
}

func readFaults(dir string) (faults []fault, err error) {
	paths, err := filepath.Glob(filepath.Join(dir, "*.txtar"))
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			return nil, err
		}
		said := map[string]string{}
		for line := range strings.Lines(string(archive.Comment)) {
			name, value, _ := strings.Cut(line, ":")
			said[name] = strings.TrimSpace(value)
		}
		digits, name, _ := strings.Cut(strings.TrimSuffix(filepath.Base(path), ".txtar"), "-")
		number, err := strconv.Atoi(digits)
		if err != nil || said["game"] == "" || len(archive.Files) == 0 || len(archive.Files)%2 != 0 {
			return nil, fmt.Errorf("%s needs a number, a game, and sections in pairs", path)
		}
		faults = append(faults, fault{number, name, said["game"], said["level"], said["field"], said["fault"], archive.Files})
	}
	return faults, nil
}

// plant returns the faulty sources by their paths below the root.
func (f *fault) plant(root string) (overlay, error) {
	sources := overlay{}
	for i := 0; i < len(f.edits); i += 2 {
		path := strings.TrimSuffix(f.edits[i].Name, " old")
		if sources[path] == "" {
			text, err := os.ReadFile(filepath.Join(root, path))
			if err != nil {
				return nil, err
			}
			sources[path] = string(text)
		}
		old := string(f.edits[i].Data)
		if n := strings.Count(sources[path], old); n != 1 {
			return nil, fmt.Errorf("%s has this passage %d times, so the fault's file is out of date:\n%s", path, n, old)
		}
		sources[path] = strings.Replace(sources[path], old, string(f.edits[i+1].Data), 1)
	}
	return sources, nil
}
