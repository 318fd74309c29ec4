// Package impact owns what a change to the rules does to games already played.
package impact

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/statediff"
	"github.com/tidemark-replay/tidemark/replay"
)

// Effect is what an engine does to one recorded game.
type Effect string

// The effects.
const (
	Same Effect = "same"
	// HashOnly says that only the state's hash differs, as when a field is added.
	HashOnly Effect = "hash"
	// Visible says that a player would have seen another game.
	Visible Effect = "visible"
	// ErrorGone says that a page game no longer has one of its errors, and differs only from there on.
	ErrorGone Effect = "error_gone"
	// Skipped says that the engine does not have the game.
	Skipped Effect = "skipped"
)

// Change is how one game goes on an engine.
type Change struct {
	Game   string `json:"game"`
	Level  string `json:"level"`
	Effect Effect `json:"effect"`
	// Turn and Tick are where the effect first shows, and What says how.
	Turn int    `json:"first_changed_turn"`
	Tick int64  `json:"first_changed_tick"`
	What string `json:"what"`
	// Fields names those of the state behind a change of the hash alone, if they are known.
	Fields []string `json:"fields,omitempty"`
	// Errors are those that a page game's recording tells of.
	Errors []page.RecordedError `json:"recorded_errors,omitempty"`
	// Uncompared says that it is the same only for being a script that expects nothing.
	Uncompared bool `json:"-"`
}

// Of reruns a recording on an engine that it was not played on. For a change of the hash alone it
// calls own, which returns the recording's own build, or nil to leave the fields unnamed.
func Of(ctx context.Context, e replay.Engine, recording *replay.Recording, own func() replay.Engine) (Change, error) {
	change := Change{Game: recording.Start.Game, Effect: Skipped}
	info := replay.Describe(e, change.Game)
	change.Level = cmp.Or(info.LevelName(recording.Start.Level), "unnamed")
	if info == nil {
		return change, nil
	}
	result, err := replay.Rerun(ctx, e, recording, replay.Options{SkipInvariants: true})
	if refused, ok := errors.AsType[*replay.LineError](err); ok {
		change.Effect, change.Turn, change.What = Visible, 1, "the engine refuses it: "+refused.Cause.Error()
		return change, nil
	} else if err != nil {
		return change, err
	}
	finding := result.Visible
	if finding == nil && !slices.ContainsFunc(recording.Lines, isCrash) {
		finding = result.Broken
	}
	change.take(finding, result.Divergence)
	change.Uncompared = change.Effect == Same && recording.IsScript() && !slices.ContainsFunc(recording.Lines, isClaim)
	if change.Effect != HashOnly {
		return change, nil
	}
	if build := own(); build != nil {
		if split, _ := statediff.Find(ctx, build, e, recording); split != nil {
			change.Fields, change.What = split.Names(), split.Describe("on the player's build", "in the rerun")
		}
	}
	return change, context.Cause(ctx)
}

// take sets the effect from the first difference that a player would see, or else the first of any kind.
func (c *Change) take(visible, first *replay.Finding) {
	finding := cmp.Or(visible, first)
	switch {
	case finding == nil:
		c.Effect = Same
		return
	case visible == nil:
		c.Effect = HashOnly
	default:
		c.Effect = Visible
	}
	c.Turn, c.Tick, c.What = finding.Turn, finding.Tick, finding.What
}

// isClaim reports whether a line says how the game went. A script's end line may only say when to stop.
func isClaim(line replay.Line) bool {
	return line.Type == replay.TurnLine || line.Type == replay.ExpectLine || line.Claim.Has&^replay.FieldTick != 0
}

func isCrash(line replay.Line) bool {
	return line.Type == replay.EndLine && line.Claim.Outcome == engine.Crashed
}

// Row counts the effects on one level of one game.
type Row struct {
	Game      string `json:"game"`
	Level     string `json:"level"`
	Games     int    `json:"games"`
	Same      int    `json:"same"`
	HashOnly  int    `json:"hash_only"`
	Visible   int    `json:"visible"`
	Skipped   int    `json:"skipped"`
	ErrorGone int    `json:"error_gone,omitempty"`
	// Uncompared counts those of Same that had nothing to compare.
	Uncompared int `json:"uncompared,omitempty"`
}

func (r *Row) add(change *Change) {
	r.Games++
	if change.Uncompared {
		r.Uncompared++
	}
	switch change.Effect {
	case ErrorGone:
		r.ErrorGone++
	case Same:
		r.Same++
	case HashOnly:
		r.HashOnly++
	case Visible:
		r.Visible++
	case Skipped:
		r.Skipped++
	}
}

// Tally counts changes. The zero Tally is empty.
type Tally struct {
	Total Row
	rows  map[[2]string]*Row
}

// Add counts a change.
func (t *Tally) Add(change Change) {
	key := [2]string{change.Game, change.Level}
	if t.rows == nil {
		t.rows = map[[2]string]*Row{}
	}
	if t.rows[key] == nil {
		t.rows[key] = &Row{Game: change.Game, Level: change.Level}
	}
	t.rows[key].add(&change)
	t.Total.add(&change)
}

// Rows returns the counts in order of game and level.
func (t *Tally) Rows() []*Row {
	return slices.SortedFunc(maps.Values(t.rows), func(a, b *Row) int {
		return cmp.Or(cmp.Compare(a.Game, b.Game), cmp.Compare(a.Level, b.Level))
	})
}
