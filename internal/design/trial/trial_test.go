package trial

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/design/levels"
	"github.com/tidemark-replay/tidemark/internal/parallel"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
)

const day = 24 * time.Hour

var began = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

// A world has players come to a level at random. They differ in skill, retry, go on and come back.
type world struct {
	days, playersADay int
	// shares has the trial's for each stretch of equal length.
	shares []int
	// firstTry is the chance of a win at one attempt, on a side and a day.
	firstTry func(side Side, day int) float64
	// onceOnly keeps players from a second attempt.
	onceOnly bool
	// lost is the share of the new side whose games never arrive.
	lost float64
}

func (w world) design(seed int) Design {
	t := &levels.Trial{Game: "toy", Level: "one", Revision: "new" + strconv.Itoa(seed), Control: "old"}
	for i, share := range w.shares {
		t.Phases = append(t.Phases, levels.Change{Share: share, Made: began.Add(time.Duration(i*w.days/len(w.shares)) * day)})
	}
	return Design{Trial: t, Next: "two"}
}

func (w world) games(d Design, dice *rand.Rand) (games []analytics.Attempt) {
	for n := range w.days * w.playersADay {
		today := n / w.playersADay
		a := analytics.Attempt{Player: int64(n), Level: "one", Revision: d.Control, Received: began.Add(time.Duration((float64(today) + dice.Float64()) * float64(day)))}
		side, skill := Control, 0.2*(dice.Float64()-0.5)
		if d.Includes(a.Player, w.shares[today*len(w.shares)/w.days]) {
			if side, a.Revision = New, d.Revision; dice.Float64() < w.lost {
				continue
			}
		}
		for again := true; again; again = !a.Won && !w.onceOnly && dice.Float64() < 0.5 {
			a.Won, a.Received = dice.Float64() < w.firstTry(side, today)+skill, a.Received.Add(time.Duration(dice.IntN(240))*time.Minute)
			games = append(games, a)
		}
		if a.Level = "two"; a.Won && dice.Float64() < 0.7 {
			a.Received = a.Received.Add(time.Minute)
			games = append(games, a)
		}
		if a.Received = a.Received.Add(day); dice.Float64() < 0.3+skill {
			games = append(games, a)
		}
	}
	slices.SortFunc(games, func(a, b analytics.Attempt) int { return a.Received.Compare(b.Received) })
	return games
}

// looks returns a trial's result at the end of each day.
func (w world) looks(seed int) (results []Result) {
	t := tally{w.design(seed), map[int64]*player{}}
	games := w.games(t.Design, rand.New(rand.NewPCG(uint64(seed), 1)))
	for today := range w.days {
		now := began.Add(time.Duration(today+1) * day)
		for ; len(games) > 0 && games[0].Received.Before(now); games = games[1:] {
			t.add(games[0])
		}
		results = append(results, t.result(now))
	}
	return results
}

// count runs trials, and counts those in which something was seen on any day.
func (w world) count(trials int, seen func(Result) bool) (n int) {
	for found := range parallel.Map(slices.Values(rand.New(rand.NewPCG(1, 1)).Perm(trials)), func(seed int) bool { return slices.ContainsFunc(w.looks(seed), seen) }) {
		if found {
			n++
		}
	}
	return n
}

func namesAWinner(r Result) bool { return len(r.Clear()) > 0 }

func even(Side, int) float64 { return 0.4 }

func TestLookingEveryDayRarelyNamesAFalseWinner(t *testing.T) {
	testenv.Slow(t)
	w := world{days: 30, playersADay: 100, shares: []int{50}, firstTry: even}
	if n := w.count(1000, namesAWinner); n > 50 {
		t.Errorf("%d of 1,000 trials named a winner", n)
	} else {
		t.Logf("%d of 1,000 trials named a winner", n)
	}
}

func TestWideningWhileThePlayersChangeNamesNoWinner(t *testing.T) {
	// Taken as one lot, the new side would be mostly of the better players who came later.
	w := world{days: 20, playersADay: 100, shares: []int{10, 80}, firstTry: func(_ Side, day int) float64 { return 0.2 + 0.5*float64(day/10) }}
	if n := w.count(100, func(r Result) bool { return namesAWinner(r) || r.Uneven || r.Crossed > r.Players[New]/10 }); n > 5 {
		t.Errorf("%d of 100 trials named a winner or gave a warning", n)
	}
}

func TestADifferenceOfFifteenPointsIsFound(t *testing.T) {
	w := world{days: 20, playersADay: 100, shares: []int{50}, onceOnly: true, firstTry: func(side Side, _ int) float64 { return 0.45 + 0.15*float64(side) }}
	var days []int
	for seed := range 200 {
		looks := w.looks(seed)
		if i := slices.IndexFunc(looks, func(r Result) bool { return r.Findings[0].IsClear() }); i >= 0 && looks[i].Findings[0].Difference > 0 {
			days = append(days, i+1)
		}
		if f := looks[len(looks)-1].Findings[0]; f.Interval.Low > 0.15 || f.Interval.High < 0.15 {
			t.Errorf("trial %d ends with %+v", seed, f.Interval)
		}
	}
	slices.Sort(days)
	if t.Logf("found in %d of 200 trials, in half of them by %d players", len(days), 100*days[len(days)/2]); len(days) < 198 {
		t.Error("that is too few")
	}
}

func TestThePlayersThatItAsksForFindTenPoints(t *testing.T) {
	w := world{days: 1, playersADay: 100, shares: []int{50}, onceOnly: true, firstTry: func(side Side, _ int) float64 { return 0.45 + 0.1*float64(side) }}
	first := w.looks(0)[0]
	w.days, w.playersADay = 20, (first.Needed+100)/20+2
	if found := w.count(200, func(r Result) bool { return r.Findings[0].IsClear() }); found < 150 || found > 190 {
		t.Errorf("with %d more players it was found in %d of 200 trials", first.Needed, found)
	}
	if last := w.looks(0)[19]; last.Needed != 0 {
		t.Errorf("it then asks for %d more", last.Needed)
	}
}

func TestAnUnevenSplitIsNoticedAndAnEvenOneIsNot(t *testing.T) {
	w := world{days: 20, playersADay: 100, shares: []int{50}, firstTry: even}
	isUneven := func(r Result) bool { return r.Uneven }
	if n := w.count(200, isUneven); n > 2 {
		t.Errorf("%d of 200 even splits were called uneven", n)
	}
	if w.lost = 0.3; w.count(50, isUneven) < 50 {
		t.Error("a side lost three players in ten unnoticed")
	}
}

func TestEachPlayerCountsOnceWithinTheirWindow(t *testing.T) {
	d := world{days: 1, shares: []int{50}}.design(0)
	d.Ended = began.Add(10 * day)
	tl := tally{d, map[int64]*player{}}
	var ids []int64
	for id := int64(0); len(ids) < 6; id++ {
		if d.Includes(id, 50) {
			ids = append(ids, id)
		}
	}
	play := func(player int, hours float64, level string, a analytics.Attempt) {
		a.Player, a.Level, a.Received = ids[player], level, began.Add(time.Duration(hours*float64(time.Hour)))
		tl.add(a)
	}
	won, lost := analytics.Attempt{Won: true, Revision: d.Revision}, analytics.Attempt{Revision: d.Revision}
	play(0, 0, "one", lost)
	play(0, 1, "ONE", won)
	play(0, 2, "one", lost) // after a win
	play(0, 3, "two", lost)
	play(1, 0, "two", won) // before they came to the level
	play(1, 4, "one", analytics.Attempt{Revision: d.Control})
	play(1, 29, "one", won) // on the next day
	play(2, 5, "two", won)
	play(3, 239, "one", analytics.Attempt{Revision: d.Revision, Playing: true})
	play(4, 241, "one", won) // after the trial

	r := tl.result(began.Add(242 * time.Hour))
	if r.Players != [2]int{0, 3} || r.Crossed != 1 {
		t.Errorf("%+v", r)
	}
	for i, want := range []float64{0.5, 1.5, 0.5, 0.5} {
		if f := r.Findings[i]; f.Players[New] != 2 || math.Abs(f.Means[New]-want) > 1e-9 || f.Interval != nil {
			t.Errorf("%+v, want a mean of %v", f, want)
		}
	}
}
