package analytics

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/replay"
)

// OtherLevels is the revision that stands for all the levels past [MaxCustomLevels].
const OtherLevels = "other"

// Revision names the content of a recording's level with 8 hexadecimal digits. A
// built-in level has the same revision by name as written out, and the order of an
// object's fields does not matter. The info may be nil.
func Revision(info *engine.Info, ref field.Value) string {
	if info != nil {
		if whole, err := info.Level(ref); err == nil {
			ref = whole
		}
	}
	sum := sha256.Sum256([]byte(inOrder(ref).String()))
	return hex.EncodeToString(sum[:4])
}

func inOrder(v field.Value) field.Value {
	switch v.Kind() {
	case field.KindObject:
		fields := slices.Clone(v.Fields())
		for i := range fields {
			fields[i].Value = inOrder(fields[i].Value)
		}
		slices.SortFunc(fields, func(a, b field.Field) int { return cmp.Compare(a.Name, b.Name) })
		return field.ObjectValue(fields...)
	case field.KindList:
		items := slices.Clone(v.Items())
		for i := range items {
			items[i] = inOrder(items[i])
		}
		return field.ListValue(items...)
	default:
		return v
	}
}

// level is what all the games of one level on one build have in common.
type level struct {
	name, revision string
	custom         bool
	facts          []engine.FactInfo
	layout         *layout
}

type levelKey struct {
	build, game string
	ref         [sha256.Size]byte
}

// levelOf describes the level of a game that an engine can start.
func (a *Analytics) levelOf(ctx context.Context, e replay.Engine, start *replay.Start) (*level, error) {
	k := levelKey{start.Build, start.Game, sha256.Sum256(start.Level.Append(nil))}
	a.mu.Lock()
	l := a.levels[k]
	a.mu.Unlock()
	if l != nil {
		return l, nil
	}

	info := replay.Describe(e, start.Game)
	l = nameLevel(info, start.Level)
	l.facts = factsOf(info)
	var err error
	if l.layout, err = layoutOf(ctx, e, start); err != nil {
		return nil, err
	}

	const kept = 256
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.levels == nil || len(a.levels) >= kept {
		a.levels = map[levelKey]*level{}
	}
	a.levels[k] = l
	return l, nil
}

func nameLevel(info *engine.Info, ref field.Value) *level {
	l := &level{name: cleanText(info.LevelName(ref)), revision: Revision(info, ref)}
	if ref.Kind() == field.KindString || ref.IsZero() {
		_, err := info.Level(ref)
		l.custom = err != nil
	} else {
		l.custom = !slices.ContainsFunc(info.Levels, func(own field.Value) bool {
			return info.LevelName(own) == l.name && Revision(info, own) == l.revision
		})
	}
	return l
}

// FactPiece is a fact that every turn has: the kind of piece played.
const FactPiece = "piece"

// factsOf lists the facts by which a game's turns are grouped. The last is the piece.
func factsOf(info *engine.Info) (facts []engine.FactInfo) {
	const most = 23
	for _, f := range info.Facts {
		repeated := slices.ContainsFunc(facts, func(g engine.FactInfo) bool { return g.Name == f.Name })
		if len(facts) < most && !repeated && f.Name != "" && f.Name != FactPiece && f.Name == cleanText(f.Name) {
			f.Step, f.Title = max(f.Step, 1), cmp.Or(f.Title, f.Name)
			facts = append(facts, f)
		}
	}
	return append(facts, engine.FactInfo{Name: FactPiece, Title: "Piece played", Step: 1})
}

// cleanText makes another's text fit for a column, as the store does.
func cleanText(text string) string {
	const maxBytes = 128
	return strings.ReplaceAll(strings.ToValidUTF8(text[:min(len(text), maxBytes)], ""), "\x00", "\ufffd")
}
