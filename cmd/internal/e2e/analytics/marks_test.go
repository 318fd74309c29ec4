package analytics

import (
	_ "embed"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tidemark-replay/tidemark/cmd/internal/demo"
	"github.com/tidemark-replay/tidemark/internal/explore"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
)

//go:embed testdata/marks.js
var marksScript string

// A mark is a link of a chart. Its tooltip's last line says what it lists, and the one before has its value.
type mark struct {
	Link  string
	Lines []string
}

func (m mark) lists() string { return strings.TrimPrefix(m.Lines[len(m.Lines)-1], "Lists ") }

var (
	leadingNumber = regexp.MustCompile(`^[\d,]+`)
	countReading  = regexp.MustCompile(`: ([\d,]+)$`)
	shareReading  = regexp.MustCompile(`: ([\d.]+)%(?: \(.*\))? of ([\d,]+) `)
)

// numberIn returns the number with which a text begins, or -1.
func numberIn(text string) int {
	n, err := strconv.Atoi(strings.ReplaceAll(leadingNumber.FindString(text), ",", ""))
	if err != nil {
		return -1
	}
	return n
}

// showsWhatItLists holds a count or a share to the number that the mark lists. A mean lists its whole sample.
func (m mark) showsWhatItLists() bool {
	listed, reading := numberIn(m.lists()), m.Lines[max(len(m.Lines)-2, 0)]
	if count := countReading.FindStringSubmatch(reading); count != nil {
		return numberIn(count[1]) == listed
	}
	if share := shareReading.FindStringSubmatch(reading); share != nil && numberIn(share[2]) != listed {
		percent, _ := strconv.ParseFloat(share[1], 64)
		return math.Abs(percent-100*float64(listed)/float64(numberIn(share[2]))) <= 0.51
	}
	return listed >= 0
}

// A tour follows the marks of pages, each address once.
type tour struct {
	t *testing.T
	p *browsertest.Page
	// says holds what each list that has been followed says it has.
	says map[string]string
}

// followPins follows the marks of pinned questions, whose lists are Explore's.
func (r *tour) followPins() {
	for _, m := range browsertest.Eval[[]mark](r.p, `marks(".pin figure a")`) {
		if r.says[m.Link] == m.lists() {
			continue
		}
		r.says[m.Link] = m.lists()
		if rows := browsertest.Eval[int](r.p, `rowsBehindPin(%s)`, m.Link); rows != min(numberIn(m.lists()), explore.MaxListed) {
			r.t.Errorf("the mark %q leads to %s, which has %d rows", m.Lines, m.Link, rows)
		}
	}
}

func (r *tour) visit(address string) {
	r.p.Go(address)
	r.followPins()
	marks := browsertest.Eval[[]mark](r.p, `marks("figure a:not(.pin a)")`)
	var fresh []string
	for _, m := range marks {
		if _, met := r.says[m.Link]; !met {
			r.says[m.Link], fresh = "", append(fresh, m.Link)
		}
	}
	for links := range slices.Chunk(fresh, 24) {
		for i, list := range browsertest.Eval[[]struct {
			Says  string
			Holds int
		}](r.p, `Promise.all(%s.map(followMark))`, links) {
			r.says[links[i]] = list.Says
			if numberIn(list.Says) != list.Holds {
				r.t.Errorf("%s says %q, and holds %d", links[i], list.Says, list.Holds)
			}
		}
	}
	for _, m := range marks {
		if m.lists() != r.says[m.Link] || !m.showsWhatItLists() {
			r.t.Errorf("on %s the mark %q leads to %s, which has %q", address, m.Lines, m.Link, r.says[m.Link])
		}
	}
}

// The demo has its fewest players, unless the checks are to be long.
func TestEveryMarkOfTheDemoLeadsToWhatItCounts(t *testing.T) {
	testenv.Slow(t)
	s := start(t)
	options := demo.Options{Now: time.Now().Add(-time.Hour), Budget: time.Nanosecond}
	if testenv.Long() {
		options.Budget = 0
	}
	games, err := demo.Fill(t.Context(), s.Backend, options)
	s.check(err)
	s.WaitIdle()
	r := &tour{t, s.open(browsertest.Desktop, ""), map[string]string{}}
	r.p.Inject(marksScript)
	r.visit(s.URL + section + "?tz=Asia/Kolkata")
	for _, game := range s.rules.Games() {
		for _, tab := range chartTabs {
			before := len(r.says)
			r.visit(s.URL + section + tab + "game=" + game.Name)
			for _, measure := range browsertest.Eval[[]string](r.p, `[...document.querySelectorAll("[aria-label=Measure] a")].map((a) => a.href)`) {
				r.visit(measure)
			}
			if len(r.says) == before && slices.Contains([]string{"?", "/survival?", "/heatmaps?", "/facts?"}, tab) {
				t.Errorf("%s of %s has no marks of its own", tab, game.Name)
			}
		}
	}
	t.Logf("followed %d links over %d games", len(r.says), games)
}
