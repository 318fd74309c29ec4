package analytics

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // a server may have no zone files of its own

	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// The kinds of player. A bot's name is one too.
const (
	People   = "people"
	Bots     = "bots"
	Everyone = "all"
)

// The values of [Selection.Checked]. Only page games are charted while they are unchecked.
const (
	OnlyChecked   = "yes"
	OnlyUnchecked = "no"
	AnyChecked    = "all"
)

// Selection chooses games. An empty field chooses all, unless it says otherwise. Make one with
// [ParseSelection].
type Selection struct {
	Game     string `json:"game"`
	Level    string `json:"level"`
	Revision string `json:"revision"`
	// Build may be the first digits of a build's name.
	Build string `json:"build"`
	// From and To are the first and the last day, in Zone.
	From   string `json:"from"`
	To     string `json:"to"`
	Zone   string `json:"tz"`
	Device string `json:"device"`
	// Players is People, Bots, Everyone or a bot's name. Where it is empty, a
	// [View] chooses people if there are any and otherwise everyone.
	Players string `json:"players"`
	// Checked chooses by whether a rerun has checked the game. Empty is [OnlyChecked], except
	// that a [View] chooses the unchecked games if there are no others.
	Checked string `json:"checked,omitempty"`
	// Environment may be [store.AllEnvironments]. Empty is production.
	Environment string `json:"environment,omitempty"`

	zone *time.Location
	// The games are those received from quarter-hour first to before end.
	first, end int64
}

// forever is a number of quarter-hours beyond any date, at the start of a block.
const forever = 32 * dayQuarters << 20

// SelectionNames lists the query parameters that make a selection.
var SelectionNames = []string{"game", "level", "revision", "build", "from", "to", "tz", "device", "players", "checked", "environment"}

func (s *Selection) fields() []*string {
	return []*string{&s.Game, &s.Level, &s.Revision, &s.Build, &s.From, &s.To, &s.Zone, &s.Device, &s.Players, &s.Checked, &s.Environment}
}

// Query is the opposite of [ParseSelection].
func (s Selection) Query() url.Values {
	query := url.Values{}
	for i, value := range s.fields() {
		if *value != "" {
			query.Set(SelectionNames[i], *value)
		}
	}
	return query
}

// A ParamError is a query parameter whose value will not do.
type ParamError struct {
	Name, Value string
	// Want completes "it must be".
	Want string
}

func (e *ParamError) Error() string {
	return fmt.Sprintf("%s is %q; it must be %s", e.Name, e.Value, e.Want)
}

// ParseSelection reads a query. Its error is a [*ParamError].
func ParseSelection(query url.Values) (s Selection, err error) {
	for i, value := range s.fields() {
		*value = strings.TrimSpace(cleanText(strings.TrimSpace(query.Get(SelectionNames[i]))))
	}
	for _, value := range []*string{&s.Game, &s.Revision, &s.Build, &s.Device, &s.Players, &s.Checked} {
		*value = strings.ToLower(*value)
	}
	s.Environment = unlessProduction(store.EnvironmentName(s.Environment))
	for _, e := range []ParamError{
		{"device", s.Device, oneOf(Devices...)(s.Device)},
		{"players", s.Players, oneOf(slices.Concat([]string{People, Bots, Everyone}, bot.Names(), []string{otherBot})...)(s.Players)},
		{"checked", s.Checked, oneOf(OnlyChecked, OnlyUnchecked, AnyChecked)(s.Checked)},
		{"from", s.From, checkDate(s.From)},
		{"to", s.To, checkDate(s.To)},
	} {
		if e.Want != "" {
			return s, &e
		}
	}
	if strings.Trim(s.Build, "0123456789abcdef") != "" {
		return s, &ParamError{"build", s.Build, "the first hexadecimal digits of a build's name"}
	}
	if s.From > cmp.Or(s.To, s.From) {
		return s, &ParamError{"from", s.From, "on or before the last day, " + s.To}
	}
	// A + in an address is a space, and no zone has one. "Local" would differ
	// from server to server.
	s.Zone = strings.ReplaceAll(s.Zone, " ", "+")
	if s.zone, err = time.LoadLocation(s.Zone); err != nil || s.Zone == "Local" {
		return s, &ParamError{"tz", s.Zone, "a time zone's name, such as Europe/London or UTC"}
	}
	s.first, s.end = -forever, forever
	if s.From != "" {
		s.first = s.startOfDay(s.From, 0)
	}
	if s.To != "" {
		s.end = s.startOfDay(s.To, 1)
	}
	return s, nil
}

// startOfDay returns the first quarter-hour of the day so many after a valid date. It
// searches for it, since in some zones a day may have no midnight.
func (s *Selection) startOfDay(date string, after int64) int64 {
	midnight, _ := time.Parse(time.DateOnly, date)
	day := floorDiv(midnight.Unix(), daySeconds) + after
	quarter := (day - 1) * dayQuarters
	for s.dayOf(quarter) < day {
		quarter++
	}
	return quarter
}

const daySeconds = 24 * 60 * 60

// dayOf returns the day in the zone on which a quarter-hour falls, counted from 1970.
func (s *Selection) dayOf(quarter int64) int64 {
	moment := time.UnixMilli(quarter * quarterMillis)
	_, offset := moment.In(s.zone).Zone()
	return floorDiv(moment.Unix()+int64(offset), daySeconds)
}

func dateOf(day int64) string { return time.Unix(day*daySeconds, 0).UTC().Format(time.DateOnly) }

// Location returns the time zone.
func (s *Selection) Location() *time.Location { return s.zone }

// Filter returns a filter that chooses the selection's game, environment and dates.
func (s *Selection) Filter() store.Filter {
	f := store.Filter{Game: s.Game}
	if s.Environment != store.AllEnvironments {
		f.Environment = cmp.Or(s.Environment, store.Production)
	}
	if s.From != "" {
		f.Since = time.UnixMilli(s.first * quarterMillis)
	}
	if s.To != "" {
		f.Before = time.UnixMilli(s.end * quarterMillis)
	}
	return f
}

// Has reports whether the selection holds a recording, whose level has a revision.
// It does not look at the verdict.
func (s *Selection) Has(r *store.Summary, revision string) bool {
	return s.hasQuarter(floorDiv(r.Received.UnixMilli(), quarterMillis)) && s.hasPlayer(botClass(r.Bot)) && s.hasEnvironment(r.Environment) &&
		s.hasSeries(&seriesName{game: r.Game, level: cleanText(r.Level), revision: revision, build: r.Build, device: deviceClass(r.Device)})
}

// hasEnvironment reports whether the selection takes the games of an environment.
func (s *Selection) hasEnvironment(name string) bool {
	return s.Environment == store.AllEnvironments || s.Environment == unlessProduction(name)
}

func (s *Selection) hasQuarter(quarter int64) bool { return s.first <= quarter && quarter < s.end }

// HasUnchecked reports whether the selection takes games that no rerun has checked.
func (s *Selection) HasUnchecked() bool { return s.Checked == OnlyUnchecked || s.Checked == AnyChecked }

// chooses reports whether the games of a series that the selection has are in its figures.
func (s *Selection) chooses(n *seriesName) bool { return s.hasPlayer(n.bot) && s.hasChecked(n) }

func (s *Selection) hasChecked(n *seriesName) bool {
	return s.Checked == AnyChecked || n.unchecked == (s.Checked == OnlyUnchecked)
}

// hasSeries leaves out the players, the checking and the environment.
func (s *Selection) hasSeries(n *seriesName) bool {
	is := func(wanted, value string) bool { return wanted == "" || wanted == value }
	return is(s.Game, n.game) && is(s.Revision, n.revision) && is(s.Device, n.device) && strings.HasPrefix(n.build, s.Build) &&
		(s.Level == "" || sameLevel(s.Level, n.level))
}

// sameLevel compares names as people type them, without regard to letter case or outer spaces.
func sameLevel(a, b string) bool {
	return strings.EqualFold(strings.TrimSpace(a), strings.TrimSpace(b))
}

func (s *Selection) hasPlayer(bot string) bool {
	switch s.Players {
	case "", Everyone:
		return true
	case People:
		return bot == ""
	case Bots:
		return bot != ""
	}
	return bot == s.Players
}
