package problem

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/problem/grouping"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// Cause is what the recordings of one problem have in common. Its text may come
// from a client.
type Cause struct {
	Kind Kind
	// Game is empty where the cause lies in what all games share.
	Game  string
	Title string
	// Location is the function and file in which a script error was thrown.
	Location string
	// Key stands for the title in the fingerprint where the title is our own wording, so
	// that it can change, and where the title is cut. It is empty where the title is the
	// whole of an error's normalised message, and in a cause read from the database.
	Key string
	// Environment keeps a cause apart from the same one elsewhere, so that each has its own
	// counts, status and alerts. Empty is production.
	Environment string
}

// in returns the cause in an environment. The zero cause stays so.
func (c Cause) in(environment string) Cause {
	if c != (Cause{}) && environment != store.Production {
		c.Environment = environment
	}
	return c
}

// EnvironmentName is the Environment as recordings name it.
func (c Cause) EnvironmentName() string { return cmp.Or(c.Environment, store.Production) }

var overflow = Cause{Kind: Overflow, Title: "More causes than the inbox has room for", Key: overflowKey}

// causeOfFinding words its title in the terms of info, which may be nil.
func causeOfFinding(game string, info *engine.Info, f *replay.Finding) Cause {
	switch f.Kind {
	case replay.EnginePanic:
		// The finding's own cause keeps the letters of an address.
		return panicCause(game, f.What)
	case replay.BrokenInvariant:
		return invariantCause(game, f.Cause)
	default:
		return Cause{Kind: Divergence, Game: game, Title: divergenceTitle(info, f.Cause), Key: divergenceKey(f.Cause)}
	}
}

// causeOfError gives a panic or an invariant the cause that a rerun would.
func causeOfError(game string, e replay.ClientError) Cause { return faultOf(game, e).cause }

// causeOfGroup returns the cause of a script error or a load failure.
func causeOfGroup(kind Kind, g grouping.Group) Cause {
	c := Cause{Kind: kind, Title: cmp.Or(clip(g.Title, MaxTitleRunes), "An error with no message"), Location: clip(g.Location, MaxTitleRunes)}
	if utf8.RuneCountInString(g.Title) > MaxTitleRunes {
		c.Key = g.Title
	}
	return c
}

func panicCause(game, sentence string) Cause {
	return Cause{Kind: Panic, Game: game, Title: normalise(strings.Replace(sentence, "the ", "The ", 1))}
}

func invariantCause(game, name string) Cause {
	name = oneLine(name, MaxTitleRunes/2)
	return Cause{Kind: Invariant, Game: game, Title: "The invariant “" + name + "” fails", Key: invariantKey(name)}
}

func divergenceTitle(info *engine.Info, cause string) string {
	if title := info.MeasureTitle(cause); title != "" {
		return "“" + title + "” differs from the rerun’s"
	}
	nouns := info.Nouns()
	turn, pieces, plays := withArticle(nouns.Turn.Singular), nouns.Piece.Plural, "plays"
	if info.Aims() {
		plays = "fires"
	}
	untitledMeasures := map[string]string{
		engine.MeasurePiece:  "The rerun " + plays + " another " + nouns.Piece.Singular,
		engine.MeasureLanded: turn + " landed elsewhere than in the rerun",
		engine.MeasurePopped: turn + " popped other " + pieces + " than in the rerun",
		engine.MeasureFallen: "Other " + pieces + " have fallen than in the rerun",
	}
	if title, isMeasure := untitledMeasures[cause]; isMeasure && info.Has(cause) {
		return title
	} else if isMeasure {
		return turn + " has a measure that the game lacks"
	}
	return cmp.Or(map[string]string{
		"turn":         "Turns are numbered differently in the rerun",
		"outcome":      "The game ends differently in the rerun",
		"score":        "The score differs from the rerun’s",
		"tick":         turn + " settles at another tick in the rerun",
		"hash":         "The state’s hash differs from the rerun’s",
		"skipped turn": "The recording lacks a turn that the rerun has",
		"extra turn":   "The recording has a turn that the rerun lacks",
	}[cause], "The rerun differs in "+cause)
}

// withArticle begins a sentence with a noun: "A shot", "An attack".
func withArticle(noun string) string {
	if strings.IndexAny(noun, "aeiou") == 0 {
		return "An " + noun
	}
	return "A " + noun
}
