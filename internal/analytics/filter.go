package analytics

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"
)

// Filter chooses among a selection's games and their turns. An empty field chooses all.
type Filter struct {
	// Outcome is one of [OutcomeNames] or [LeftEarly], and Release the game's.
	Outcome, Release string
	// Timed is one of the Timed constants, and chooses games that have frame times.
	Timed string
	// GameTurns is how many turns the game has, and Length how many seconds it lasted.
	GameTurns, Length *Range
	// New and Returning are dates. They choose that day's games by the players who had
	// not played on an earlier day of the selection, or by those who had.
	New, Returning string

	// Only is one of the Only constants.
	Only string
	// Turn is the turn's number, and Second when it began.
	Turn, Second *Range
	// Aim is the first degree of its sector. Bounces goes with it, and is 0, 1, or 2 for more.
	Aim, Bounces *Range
	// Spot is where it landed, or with [OnlyPopped] or [OnlyFallen] where that happened.
	Spot *Range
	// Where holds conditions on facts, such as "template:arch" and "danger:80..89". A turn
	// must meet them all, except that several texts of one fact are alternatives.
	Where []string
	// Except is such a condition that it must not meet, and Has a fact that it must have.
	Except, Has string
	// Sort is one of [sortNames].
	Sort string
}

// LeftEarly is the outcome of a game that was quit or abandoned.
const LeftEarly = "left"

// The kinds of turn.
const (
	OnlyScoring = "scoring"
	OnlyWasted  = "wasted"
	OnlyPopped  = "popped"
	OnlyFallen  = "fallen"
	// OnlyFinal is each game's last turn.
	OnlyFinal = "final"
	// OnlyLast is the [LastTurns] of a loss, and OnlyOther all the rest.
	OnlyLast        = "last"
	OnlyLastWasted  = "last-wasted"
	OnlyOther       = "other"
	OnlyOtherWasted = "other-wasted"
	// OnlyChance is the chances of [Quality], each of which is taken or missed.
	OnlyChance = "chance"
	OnlyTaken  = "taken"
	OnlyMissed = "missed"
	// OnlyDanger is the turns after which the game gives its danger.
	OnlyDanger = "danger"
)

// Games with frame times: of any release, of none, or of those that are counted together.
const (
	TimedAny     = "yes"
	TimedUnnamed = "unnamed"
	TimedOther   = "other"
)

// sortNames lists the orders of turns, other than newest first.
var sortNames = []string{"points", "popped", "danger", "missed"}

// A param ties a query parameter to one field of a [Filter].
type param struct {
	name string
	// ofTurns says that it tells the turns of one game apart.
	ofTurns bool
	values  func(*Filter) []string
	// set returns what the value must be, or "" if it will do.
	set func(f *Filter, value string) (want string)
}

func textParam(name string, ofTurns bool, field func(*Filter) *string, check func(string) string) param {
	values := func(f *Filter) []string {
		if text := *field(f); text != "" {
			return []string{text}
		}
		return nil
	}
	return param{name, ofTurns, values, func(f *Filter, value string) string {
		*field(f) = cmp.Or(*field(f), value)
		return check(value)
	}}
}

func rangeParam(name string, ofTurns bool, field func(*Filter) **Range) param {
	values := func(f *Filter) []string {
		if r := *field(f); r != nil {
			return []string{r.String()}
		}
		return nil
	}
	return param{name, ofTurns, values, func(f *Filter, value string) string {
		r, ok := parseRange(value)
		if !ok {
			return "a whole number, or a range such as 10..19"
		}
		*field(f) = cmp.Or(*field(f), r)
		return ""
	}}
}

func anyText(string) string { return "" }

func oneOf(allowed ...string) func(string) string {
	return func(value string) string {
		if value == "" || slices.Contains(allowed, value) {
			return ""
		}
		return "one of " + strings.Join(allowed, ", ")
	}
}

func checkDate(value string) string {
	if _, err := time.Parse(time.DateOnly, value); value != "" && err != nil {
		return "a date such as 2026-03-29"
	}
	return ""
}

func checkCondition(value string) string {
	if !strings.Contains(value, ":") {
		return "a fact and its values, such as danger:80..100"
	}
	return ""
}

var params = []param{
	textParam("outcome", false, func(f *Filter) *string { return &f.Outcome }, oneOf(slices.Concat(OutcomeNames, []string{LeftEarly})...)),
	textParam("release", false, func(f *Filter) *string { return &f.Release }, anyText),
	textParam("timed", false, func(f *Filter) *string { return &f.Timed }, oneOf(TimedAny, TimedUnnamed, TimedOther)),
	rangeParam("game_turns", false, func(f *Filter) **Range { return &f.GameTurns }),
	rangeParam("length", false, func(f *Filter) **Range { return &f.Length }),
	textParam("new", false, func(f *Filter) *string { return &f.New }, checkDate),
	textParam("returning", false, func(f *Filter) *string { return &f.Returning }, checkDate),
	textParam("only", true, func(f *Filter) *string { return &f.Only }, oneOf(OnlyScoring, OnlyWasted, OnlyPopped, OnlyFallen, OnlyFinal,
		OnlyLast, OnlyLastWasted, OnlyOther, OnlyOtherWasted, OnlyChance, OnlyTaken, OnlyMissed, OnlyDanger)),
	rangeParam("turn", true, func(f *Filter) **Range { return &f.Turn }),
	rangeParam("second", true, func(f *Filter) **Range { return &f.Second }),
	rangeParam("aim", true, func(f *Filter) **Range { return &f.Aim }),
	rangeParam("bounces", true, func(f *Filter) **Range { return &f.Bounces }),
	rangeParam("spot", true, func(f *Filter) **Range { return &f.Spot }),
	{"where", true, func(f *Filter) []string { return f.Where }, func(f *Filter, value string) string {
		if !slices.Contains(f.Where, value) {
			f.Where = append(f.Where, value)
		}
		return checkCondition(value)
	}},
	textParam("except", true, func(f *Filter) *string { return &f.Except }, checkCondition),
	textParam("has", true, func(f *Filter) *string { return &f.Has }, anyText),
	textParam("sort", false, func(f *Filter) *string { return &f.Sort }, oneOf(sortNames...)),
}

// FilterNames lists the query parameters that make a filter.
func FilterNames() (names []string) {
	for _, p := range params {
		names = append(names, p.name)
	}
	return names
}

// ParseFilter reads a query. Its error is a [*ParamError].
func ParseFilter(query url.Values) (f Filter, err error) {
	for _, p := range params {
		for _, value := range query[p.name] {
			if value == "" {
				continue
			}
			if want := p.set(&f, value); want != "" {
				return f, &ParamError{p.name, cleanText(value), want}
			}
		}
	}
	if f.New != "" && f.Returning != "" {
		return f, &ParamError{"returning", f.Returning, "left out where new is given"}
	}
	return f, nil
}

// Query is the opposite of [ParseFilter].
func (f Filter) Query() url.Values {
	query := url.Values{}
	for _, p := range params {
		if values := p.values(&f); len(values) > 0 {
			query[p.name] = values
		}
	}
	return query
}

// choosesTurns reports whether the filter may take some of a game's turns and leave others.
func (f *Filter) choosesTurns() bool {
	return f.Sort == "missed" || slices.ContainsFunc(params, func(p param) bool { return p.ofTurns && len(p.values(f)) > 0 })
}

// usesOnly reports whether the filter has no conditions but the named ones.
func (f *Filter) usesOnly(names ...string) bool {
	return !slices.ContainsFunc(params, func(p param) bool { return p.name != "sort" && !slices.Contains(names, p.name) && len(p.values(f)) > 0 })
}

// NeedsBest reports whether the filter looks at the best moves, which only sampled turns have.
func (f *Filter) NeedsBest() bool { return f.onlyChances() || f.Sort == "missed" }

func (f *Filter) onlyChances() bool {
	return f.Only == OnlyChance || f.Only == OnlyTaken || f.Only == OnlyMissed
}

// visitDay returns the date of New or Returning, or "".
func (f *Filter) visitDay() string { return cmp.Or(f.New, f.Returning) }
