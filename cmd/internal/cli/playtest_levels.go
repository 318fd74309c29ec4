package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/design/playtest"
	"github.com/tidemark-replay/tidemark/replay"
)

// playtestLevel is one row of a playtest. Its Level is what goes in the start
// line: a built-in level's name, or a whole level.
type playtestLevel struct {
	playtest.Variant
	name string
}

func (l *playtestLevel) title() string {
	words := []string{l.name}
	for _, setting := range l.Settings.Fields() {
		words = append(words, setting.Name+"="+setting.Value.String())
	}
	return strings.Join(words, " ")
}

// loadLevels returns the levels that --level and --vary stand for. Each has been loaded, so
// that a bad one is refused before any game is played.
func loadLevels(cmd *cobra.Command, e replay.Engine, info *engine.Info, name string, vary []string) (levels []playtestLevel, err error) {
	var variations []playtest.Variation
	for _, text := range vary {
		variation, err := playtest.ParseVariation(text)
		if err != nil {
			return nil, fmt.Errorf("--vary: %w", err)
		}
		variations = append(variations, variation)
	}
	refs, err := levelRefs(info, name)
	if err != nil {
		return nil, err
	}
	machine, err := e.Machine(cmd.Context())
	if err != nil {
		return nil, err
	}
	defer machine.Close()
	for _, ref := range refs {
		whole, err := info.Level(ref)
		if err != nil {
			return nil, err
		}
		if warning := playtest.NullWarning(ref); warning != "" {
			warn(cmd, "%s: %s", name, warning)
		}
		variants := []playtest.Variant{{Level: ref}}
		if len(variations) > 0 {
			if variants, err = playtest.Variants(whole, variations); err != nil {
				return nil, err
			}
		}
		fileName, _, _ := strings.Cut(filepath.Base(name), ".")
		for _, variant := range variants {
			level := playtestLevel{variant, cmp.Or(info.LevelName(ref), fileName, "default")}
			if _, err := machine.Start(info.Name, 0, variant.Level); err != nil {
				if len(variations) > 0 || ref.Kind() != field.KindObject {
					return nil, fmt.Errorf("%s: %w", level.title(), err)
				}
				return nil, inFile(name, err)
			}
			levels = append(levels, level)
		}
	}
	return levels, nil
}

// levelRefs returns what --level stands for.
func levelRefs(info *engine.Info, name string) (refs []field.Value, err error) {
	if name == "" {
		for _, level := range info.Levels {
			refs = append(refs, level.Get("name"))
		}
		if len(refs) == 0 {
			refs = append(refs, field.Value{})
		}
		return refs, nil
	}
	level, builtIn, err := findLevel(info, name)
	if builtIn {
		level = level.Get("name")
	}
	return []field.Value{level}, err
}

// findLevel returns the level that --level names. A built-in level's name comes before a file's.
func findLevel(info *engine.Info, name string) (level field.Value, builtIn bool, _ error) {
	level, notBuiltIn := info.Level(field.StringValue(name))
	if notBuiltIn == nil {
		return level, true, nil
	}
	level, err := readLevelFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return level, false, fmt.Errorf("--level: there is no such file, and %w", notBuiltIn)
	}
	return level, false, err
}

func readLevelFile(path string) (field.Value, error) {
	file, err := openFile(path)
	if err != nil {
		return field.Value{}, err
	}
	defer file.Close()
	level, err := replay.ReadLevel(file)
	return level, inFile(path, err)
}
