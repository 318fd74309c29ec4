package problem

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/replay"
)

// Cause is what the recordings of one problem have in common. Its text may come
// from a client.
type Cause struct {
	Kind Kind
	// Game is empty where the cause lies in what all games share.
	Game  string
	Title string
	// Place is the function and file in which a script error was thrown.
	Place string
}

var overflow = Cause{Kind: Overflow, Title: "More causes than the inbox has room for"}

// fingerprint is stored, and covers the title. So rewording a title splits the problems
// that have it, unless a migration renames them.
func (c Cause) fingerprint() string {
	sum := sha256.Sum256([]byte(strings.Join([]string{string(c.Kind), c.Game, c.Title, c.Place}, "\x00")))
	return hex.EncodeToString(sum[:16])
}

func causeOfFinding(game string, f *replay.Finding) Cause {
	switch f.Kind {
	case replay.EnginePanic:
		// The finding's own cause keeps the letters of an address.
		return panicCause(game, f.What)
	case replay.BrokenInvariant:
		return invariantCause(game, f.Cause)
	default:
		return Cause{Kind: Divergence, Game: game, Title: divergenceTitle(f.Cause)}
	}
}

// causeOfError gives a panic or an invariant the cause that a rerun would.
func causeOfError(game string, e replay.ClientError) Cause {
	const nameless = "An error with no message"
	switch Kind(strings.ToLower(strings.TrimSpace(e.Kind))) {
	case Panic:
		return panicCause(game, (&engine.PanicError{Message: e.Message}).Error())
	case Invariant:
		name, _, _ := strings.Cut(e.Message, ": ")
		return invariantCause(game, name)
	case Load:
		return Cause{Kind: Load, Title: cmp.Or(loadTitle(e.Message), nameless)}
	default:
		return Cause{Kind: Script, Title: cmp.Or(scriptTitle(e.Message), nameless), Place: thrownAt(e.Stack)}
	}
}

func panicCause(game, sentence string) Cause {
	return Cause{Kind: Panic, Game: game, Title: normalise(strings.Replace(sentence, "the ", "The ", 1))}
}

func invariantCause(game, name string) Cause {
	return Cause{Kind: Invariant, Game: game, Title: "The invariant “" + oneLine(name, MaxTitleRunes/2) + "” fails"}
}

var divergenceTitles = map[string]string{
	"turn":         "Turns are numbered differently in the rerun",
	"outcome":      "The game ends differently in the rerun",
	"piece":        "The rerun fires another piece",
	"landed":       "A shot landed elsewhere than in the rerun",
	"popped":       "A shot popped other pieces than in the rerun",
	"fallen":       "Other pieces have fallen than in the rerun",
	"score":        "The score differs from the rerun’s",
	"tick":         "A shot settles at another tick in the rerun",
	"hash":         "The state’s hash differs from the rerun’s",
	"skipped turn": "The recording lacks a turn that the rerun has",
	"extra turn":   "The recording has a turn that the rerun lacks",
}

func divergenceTitle(cause string) string {
	return cmp.Or(divergenceTitles[cause], "The rerun differs in "+cause)
}
