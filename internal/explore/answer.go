package explore

import (
	"cmp"
	"slices"

	"github.com/tidemark-replay/tidemark/internal/expression"
	"github.com/tidemark-replay/tidemark/internal/text/excerpt"
)

// Answer is what a run has found.
type Answer struct {
	// Question has its Count.
	Question Question `json:"question"`
	Progress Progress `json:"progress"`
	Coverage Coverage `json:"coverage"`
	// ReadsState says that the question takes reruns, and ReadsEvents that it rests on what clients say.
	ReadsState  bool  `json:"reads_state"`
	ReadsEvents bool  `json:"reads_events"`
	Gaps        []Gap `json:"gaps"`
	// One of these is set, by the question's kind.
	Chart   *Chart   `json:"chart,omitempty"`
	Funnel  *Funnel  `json:"funnel,omitempty"`
	Cohorts *Cohorts `json:"cohorts,omitempty"`

	lists map[string]List
}

// Progress says how far a run has come.
type Progress struct {
	Complete bool `json:"complete"`
	// Read counts the recordings that have been looked at, of Total.
	Read  int64 `json:"read"`
	Total int64 `json:"total"`
	// Held says that it is waiting for the verifier.
	Held bool `json:"held"`
}

// Tally is a figure that has rows behind it.
type Tally struct {
	Count int64 `json:"count"`
	// Mark is the key of its [List].
	Mark string `json:"mark"`
}

// MaxListed is how many rows of each mark an answer keeps.
const MaxListed = 200

// List is the rows behind a mark.
type List struct {
	Count int64 `json:"count"`
	// Rows holds the newest of them.
	Rows []Row `json:"rows"`
}

// List returns the rows behind a mark, and whether the answer has that mark.
func (a *Answer) List(mark string) (List, bool) {
	list, found := a.lists[mark]
	return list, found
}

// tally adds a mark, whose rows it copies.
func (a *Answer) tally(mark string, count int64, rows []Row) Tally {
	a.lists[mark] = List{count, append([]Row{}, rows...)}
	return Tally{count, mark}
}

// newestRows is for rows that were not gathered newest first. It may reorder them.
func newestRows(rows []*Row) []Row {
	slices.SortFunc(rows, func(a, b *Row) int {
		return cmp.Or(b.Received.Compare(a.Received), cmp.Compare(a.Recording, b.Recording))
	})
	newest := make([]Row, min(len(rows), MaxListed))
	for i := range newest {
		newest[i] = *rows[i]
	}
	return newest
}

// Gap is one cause of unknown values.
type Gap struct {
	// In is the parameter whose expression was unknown.
	In    string `json:"in"`
	Cause string `json:"cause"`
	// Count is of a chart's rows, or else of games.
	Count int64 `json:"count"`
	// Builds names the first few on which it happened.
	Builds []string `json:"builds"`
}

// gaps is bounded, since a cause may hold a client's text.
type gaps []Gap

func (g *gaps) add(in string, cause *expression.Unknown, build string) {
	const maxGaps, maxBuilds, maxCauseRunes = 12, 4, 200
	if cause == nil {
		return
	}
	text := excerpt.Of(cause.Cause, maxTextRunes)
	find := func() int {
		return slices.IndexFunc(*g, func(gap Gap) bool { return gap.In == in && gap.Cause == text })
	}
	if len(*g) >= maxGaps && find() < 0 {
		text = "there is some other cause"
	}
	if find() < 0 {
		*g = append(*g, Gap{In: in, Cause: text})
	}
	gap := &(*g)[find()]
	gap.Count++
	if len(gap.Builds) < maxBuilds && !slices.Contains(gap.Builds, build) {
		gap.Builds = append(slices.Clip(gap.Builds), build)
	}
}

func (g *gaps) list() []Gap { return append([]Gap{}, *g...) }

// maxTextRunes bounds the name of a group, and the cause of a gap.
const maxTextRunes = 200
