package analytics

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/tidemark-replay/tidemark/internal/parallel"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// The limits of a page of turns, which is found by rerunning games.
const (
	PageTurns = 50
	// PageGames is the most games that are rerun for it, and pageEntries the most
	// that are looked at.
	PageGames   = 200
	pageEntries = 2000
	// pageTime ends the search early on a slow build.
	pageTime = 5 * time.Second
)

// TurnPage is some of the turns that a filter chooses.
type TurnPage struct {
	Turns []Turn
	// Games is how many games were looked through.
	Games int
	// Older leads on to the games that were not, and is empty if there are none.
	Older string
}

// Turn is one turn of a recording.
type Turn struct {
	Recording  string
	Received   time.Time
	Level, Bot string
	Outcome    string
	// Number counts from 1, and Of is the game's last.
	Number, Of int
	Began      int64
	// Landed is empty for a miss.
	Landed                 string
	Popped, Fallen, Points int64
	// Best is the best shot's points, and Danger the danger afterwards. Either is -1
	// where it is not known.
	Best, Danger int64
	// Facts holds its values for people, by the facts' names.
	Facts map[string]string
}

// A place in the list of turns is just before a turn's index in a game.
type place struct {
	received, recording int64
	turn                int
}

func (p place) String() string { return fmt.Sprintf("%d.%d.%d", p.received, p.recording, p.turn) }

func parsePlace(text string) (p place, err error) {
	if text == "" {
		return place{received: math.MaxInt64}, nil
	}
	if _, err := fmt.Sscanf(text, "%d.%d.%d", &p.received, &p.recording, &p.turn); err != nil {
		return p, errors.New("after is not a place in the list of turns; leave it out to start from the newest")
	}
	return p, nil
}

// Turns returns a page of the selection's turns, newest first. With a Sort it returns
// the highest among the games that one page covers.
func (v *View) Turns(ctx context.Context, f TurnFilter) (page TurnPage, err error) {
	from, err := parsePlace(f.After)
	if err != nil {
		return page, err
	}
	entries, err := store.Collect(ctx, v.analytics.store.Reader(), scanEntry, `SELECT `+entryColumns+` FROM analytics_games
		WHERE series IN `+v.seriesList(true)+` AND received >= $1 AND received <= $2 AND (received < $3 OR recording <= $4)
		ORDER BY received DESC, recording DESC LIMIT $5`, v.Selection.first*quarterMillis, min(v.Selection.end*quarterMillis-1, from.received),
		from.received, from.recording, f.entriesNeeded()+1)
	if err != nil {
		return page, err
	}
	reruns, deadline := 0, time.Now().Add(pageTime)
	for g := range parallel.Map(slices.Values(entries), func(e entry) browsed { return v.browse(ctx, e, &f) }) {
		if g.err != nil && !errors.Is(g.err, store.ErrNotFound) {
			return page, g.err
		}
		if page.Games == f.entriesNeeded() || reruns == PageGames || reruns > 0 && time.Now().After(deadline) {
			page.Older = place{g.received, g.recording, math.MaxInt32}.String()
			break
		}
		page.Games++
		reruns += int(oneIf(g.played != nil))
		for _, i := range g.chosen {
			if g.recording == from.recording && i > from.turn {
				continue
			} else if f.Sort == "" && len(page.Turns) == PageTurns {
				page.Older = place{g.received, g.recording, i}.String()
				return page, nil
			}
			page.Turns = f.insert(page.Turns, g.played, i, func() Turn { return v.turnOf(&g, i) })
		}
	}
	return page, nil
}

// entriesNeeded is more than the reruns if the ledger alone can rule games out.
func (f *TurnFilter) entriesNeeded() int {
	if f.Outcome != "" || f.onlyLosses() || f.Release != "" || f.NeedsBest() {
		return pageEntries
	}
	return PageGames
}

// insert keeps a page's worth of turns in the filter's order.
func (f *TurnFilter) insert(turns []Turn, p *played, i int, describe func() Turn) []Turn {
	at := len(turns)
	if t := &p.turns[i]; f.Sort != "" {
		rank := f.rank(&Turn{Points: t.points, Popped: t.popped, Danger: t.danger, Best: t.best})
		for at > 0 && f.rank(&turns[at-1]) < rank {
			at--
		}
	}
	if at == PageTurns {
		return turns
	}
	turns = slices.Insert(turns, at, describe())
	return turns[:min(len(turns), PageTurns)]
}

func (f *TurnFilter) rank(t *Turn) int64 {
	switch f.Sort {
	case "points":
		return t.Points
	case "popped":
		return t.Popped
	case "danger":
		return t.Danger
	}
	return t.Best - t.Points
}

// browsed is a game with the indexes of its chosen turns, last first.
type browsed struct {
	entry
	stored *store.Stored
	played *played
	chosen []int
	err    error
}

func (v *View) browse(ctx context.Context, e entry, f *TurnFilter) browsed {
	if e.state == unfinished && e.active > v.idleSince() {
		e.state = playing
	}
	g := browsed{entry: e}
	if !f.hasState(e.state) {
		return g
	}
	if g.stored, g.err = v.analytics.store.LoadSeq(ctx, e.recording); g.err != nil {
		return g
	}
	if _, sampled := sampleOf(g.stored.ID); f.NeedsBest() && !sampled || g.stored.Release != cmp.Or(f.Release, g.stored.Release) {
		return g
	}
	if g.played, g.err = v.analytics.rerun(ctx, g.stored, e.lines, f.NeedsBest()); g.err != nil {
		return g
	}
	for i := range slices.Backward(g.played.turns) {
		if f.hasTurn(g.played, i, e.state, v.words[v.Selection.Game]) && (f.Sort != "missed" || g.played.turns[i].best > 0) {
			g.chosen = append(g.chosen, i)
		}
	}
	return g
}

func (v *View) turnOf(g *browsed, i int) Turn {
	p, t := g.played, &g.played.turns[i]
	described := Turn{Recording: g.stored.ID, Received: g.stored.Received, Level: p.name, Bot: g.stored.Bot, Outcome: OutcomeNames[g.state],
		Number: i + 1, Of: len(p.turns), Began: t.began, Popped: t.popped, Fallen: t.fallen, Points: t.points, Best: t.best, Danger: t.danger,
		Facts: map[string]string{}}
	if t.spot != noSpot {
		described.Landed = p.layout.name(t.spot)
	}
	for _, value := range t.values {
		if name := p.facts[value.fact].Name; value.text == notText {
			described.Facts[name] = v.label(name, Range{value.number, value.number})
		} else if value.text != otherText {
			described.Facts[name] = cleanText(p.texts[value.text].text)
		}
	}
	return described
}
