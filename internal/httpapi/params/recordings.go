package params

import (
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/text/fold"
	"github.com/tidemark-replay/tidemark/replay"
)

// failed is the choice of verdict that stands for both broken and diverged.
const failed = "failed"

// The choices of the parameters "outcome" and "verdict".
var (
	Outcomes = []engine.Outcome{engine.Won, engine.Lost, engine.Quit, engine.Crashed, store.Unfinished}
	Verdicts = []replay.Verdict{failed, replay.Broken, replay.Diverged, replay.Unchecked, replay.Verified, store.Pending}
)

var recordingNames = []string{"game", "level", "outcome", "verdict", "seed", "player", "build", "reported", "release", "user", "environment"}

// Recordings is what an address asks of the list of recordings.
type Recordings struct {
	// Query has the filters that are in force, and nothing else.
	Query url.Values
	// Filter means nothing unless Wrong is empty.
	Filter store.Filter
	Wrong  []*Error
}

// ReadRecordings reads a query. With no environment it chooses all. Its error is the database's.
func ReadRecordings(ctx context.Context, db *store.Store, query url.Values) (r Recordings, err error) {
	r.Query = url.Values{}
	for _, name := range recordingNames {
		if value := strings.TrimSpace(query.Get(name)); !utf8.ValidString(value) || strings.ContainsRune(value, 0) {
			r.Wrong = append(r.Wrong, &Error{name, "The " + name + " in the address is not text."})
		} else if value != "" {
			r.Query.Set(name, value)
		}
	}
	r.readFilter()
	if level := r.Query.Get("level"); level != "" && len(r.Wrong) == 0 {
		r.Filter.Levels, err = spellingsOf(ctx, db, level)
	}
	return r, err
}

// spellingsOf returns a level's name in each way that recordings write it, or else as it is.
func spellingsOf(ctx context.Context, db *store.Store, level string) ([]string, error) {
	// Clients can invent spellings, and a statement takes only so many arguments.
	const maxSpellings = 100
	levels, err := db.Levels(ctx)
	spellings := fold.Matching(levels, level)
	if len(spellings) == 0 || len(spellings) > maxSpellings {
		return []string{level}, err
	}
	return spellings, err
}

// readFilter reads all but the level.
func (r *Recordings) readFilter() {
	const playerDigits, buildDigits = 32, 64
	query := r.Query
	r.Wrong = append(r.Wrong, oneOf(query, "outcome", Outcomes), oneOf(query, "verdict", Verdicts))
	if reported, err := strconv.ParseBool(query.Get("reported")); err == nil && !reported {
		query.Del("reported")
	} else if query.Has("reported") {
		query.Set("reported", "1")
	}
	r.Filter = store.Filter{
		Game: query.Get("game"), Outcome: engine.Outcome(query.Get("outcome")), Reported: query.Has("reported"),
		Player: r.firstDigits("player", playerDigits), Build: r.firstDigits("build", buildDigits),
		Release: query.Get("release"), User: store.UserName(query.Get("user")),
	}
	if query.Has("environment") {
		r.Filter.Environment = Environment(query)
	}
	if verdict := query.Get("verdict"); verdict == failed {
		r.Filter.Failed = true
	} else {
		r.Filter.Verdict = replay.Verdict(verdict)
	}
	if query.Has("seed") {
		if r.Filter.Seed = SeedIn(fold.Text(query.Get("seed"))); r.Filter.Seed == nil {
			r.Wrong = append(r.Wrong, &Error{"seed", "A seed is a whole number from 0 to 18446744073709551615."})
		}
	}
	r.Wrong = slices.DeleteFunc(r.Wrong, func(e *Error) bool { return e == nil })
}

func (r *Recordings) firstDigits(name string, most int) string {
	digits := fold.Text(r.Query.Get(name))
	if len(digits) > most || !IsHex(digits) {
		r.Wrong = append(r.Wrong, &Error{name, "A " + name + " is named by the first of its hexadecimal digits."})
	}
	return digits
}
