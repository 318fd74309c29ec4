// Package filters owns the fields with which a page chooses games, as an [analytics.Selection] does.
package filters

import (
	"errors"
	"slices"
	"strings"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/design/levels"
)

// zones are offered in the form. An address may name any, and a script adds the
// visitor's own.
var zones = []string{"America/Los_Angeles", "America/Denver", "America/Chicago", "America/New_York", "America/Sao_Paulo",
	"Europe/London", "Europe/Berlin", "Europe/Helsinki", "Africa/Lagos", "Asia/Dubai", "Asia/Kolkata", "Asia/Jakarta",
	"Asia/Shanghai", "Asia/Tokyo", "Australia/Sydney", "Pacific/Auckland"}

func zoneOptions() []ui.Option {
	options := ui.AnyOf(zones...)
	options[0].Label = "UTC"
	return options
}

func levelOptions(v *analytics.View) []ui.Option {
	options := ui.AnyOf[string]()
	for _, name := range v.LevelNames() {
		if name.Level != "" {
			options = append(options, ui.Option{Value: name.Level, Label: ui.Clip(name.Level, 32)})
		}
	}
	return slices.Compact(options)
}

func revisionOptions(v *analytics.View) []ui.Option {
	options := ui.AnyOf[string]()
	for _, name := range RevisionsOf(v.LevelNames(), v.Selection.Level) {
		options = append(options, ui.Option{Value: name.Revision,
			Label: name.Revision + StatusNote(name) + ", " + name.First.In(v.Selection.Location()).Format("2 Jan")})
	}
	return options
}

// StatusNote follows a revision's label, and says so if players get it today.
func StatusNote(name analytics.LevelName) string {
	if name.Status == levels.Live || name.Status == levels.OnTrial {
		return " (" + string(name.Status) + ")"
	}
	return ""
}

func buildOptions(v *analytics.View) []ui.Option {
	options := ui.AnyOf(v.Builds()...)
	for i := range options {
		options[i] = ui.Option{Value: ui.Short(options[i].Value), Label: ui.Short(options[i].Label)}
	}
	return options
}

func playerOptions(v *analytics.View) []ui.Option {
	var options []ui.Option
	for _, players := range append([]string{analytics.People, analytics.Bots, analytics.Everyone}, v.Bots()...) {
		options = append(options, ui.Option{Value: players, Label: ui.Capital(playersChoice(players))})
	}
	return options
}

// playersChoice is [PlayersLabel] outside a sentence.
func playersChoice(players string) string { return strings.TrimPrefix(PlayersLabel(players), "the ") }

var checkedOptions = []ui.Option{
	{Value: analytics.OnlyChecked, Label: "Verified"}, {Value: analytics.OnlyUnchecked, Label: "Unchecked"}, {Value: analytics.AnyChecked, Label: "Verified and unchecked"},
}

// CheckedLabel puts a choice of verified or unchecked games in its field's words.
func CheckedLabel(checked string) string {
	i := slices.IndexFunc(checkedOptions, func(o ui.Option) bool { return o.Value == checked })
	return ui.Uncapital(checkedOptions[max(i, 0)].Label) + " games"
}

// RevisionsOf returns those of one level.
func RevisionsOf(all []analytics.LevelName, level string) []analytics.LevelName {
	return slices.DeleteFunc(slices.Clone(all), func(n analytics.LevelName) bool { return n.Level != level })
}

// PlayersLabel puts a choice of players in words.
func PlayersLabel(players string) string {
	switch players {
	case analytics.People, analytics.Bots:
		return players
	case analytics.Everyone:
		return "people and bots"
	}
	return "the " + players + " bot"
}

// Whose says who played a view's games.
func Whose(v *analytics.View) string {
	if v.Selection.Players == analytics.Everyone && !v.HasPeople() && len(v.Bots()) > 0 {
		return analytics.Bots
	}
	return PlayersLabel(v.Selection.Players)
}

// InForce lists the filters other than the game and the level, for a screen on which their fields are folded away.
// It uses the fields' own words.
func InForce(v *analytics.View) []string {
	return append([]string{playersChoice(v.Selection.Players)}, Narrowing(v)...)
}

// Narrowing is [InForce] without the players.
func Narrowing(v *analytics.View) (parts []string) {
	s := &v.Selection
	for _, filter := range [][2]string{{"revision ", ui.Clip(s.Revision, 16)}, {"environment ", s.Environment}, {"device ", s.Device}, {"build ", ui.Short(s.Build)}, {"from ", s.From}, {"to ", s.To}, {"", s.Zone}} {
		if filter[1] != "" {
			parts = append(parts, filter[0]+filter[1])
		}
	}
	if s.HasUnchecked() {
		parts = append(parts, CheckedLabel(s.Checked))
	}
	return parts
}

// AtField turns a wrong parameter into an error that the form shows.
func AtField(err error) error {
	if wrong, ok := errors.AsType[*analytics.ParamError](err); ok {
		return ui.Invalid(wrong.Name, "“%s” will not do. It must be %s.", ui.Clip(wrong.Value, 40), wrong.Want)
	}
	return err
}
