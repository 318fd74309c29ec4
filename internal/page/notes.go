package page

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tidemark-replay/tidemark/internal/text/excerpt"
	"github.com/tidemark-replay/tidemark/replay"
)

// Notes is what the script noted during a visit.
type Notes struct {
	// Unowned lists the sources of chance that it saw and does not own, and Withheld the private
	// values that it left out.
	Unowned, Withheld []string
	// HasState says that the game gave a state to check.
	HasState bool
}

const maxNotes = 20

func addNote(notes *[]string, note string) {
	const maxRunes = 120
	note = excerpt.Of(note, maxRunes)
	if len(*notes) < maxNotes && !slices.Contains(*notes, note) {
		*notes = append(*notes, note)
	}
}

// Notes returns the visit's notes.
func (v *Visit) Notes() (n Notes) {
	for _, payload := range v.payloads {
		for _, note := range gjson.GetBytes(payload, "notes").Array() {
			switch what := note.Get("2").Str; note.Get("1").Str {
			case "unowned":
				addNote(&n.Unowned, what)
			case "withheld":
				addNote(&n.Withheld, what)
			case "state":
				n.HasState = true
			}
		}
	}
	return n
}

// ConsoleTicks returns the ticks at which a game wrote to the console.
func ConsoleTicks(recording *replay.Recording) (ticks []int64) {
	for i := range recording.Lines {
		if line := &recording.Lines[i]; line.Type == replay.StepsLine {
			for _, tick := range gjson.Get(line.Raw, "console").Array() {
				ticks = append(ticks, tick.Int())
			}
		}
	}
	return ticks
}

// A Disclosure is one kind of thing that a visit tells of its player, with its values.
type Disclosure struct {
	Kind   string
	Values []string
}

// Disclosures lists what a visit tells of its player, beyond how they played.
func (v *Visit) Disclosures() (all []Disclosure) {
	add := func(kind, value string) {
		i := slices.IndexFunc(all, func(d Disclosure) bool { return d.Kind == kind })
		if value == "" || value == "[]" {
			return
		} else if i < 0 {
			i, all = len(all), append(all, Disclosure{Kind: kind})
		}
		if !slices.Contains(all[i].Values, value) {
			all[i].Values = append(all[i].Values, value)
		}
	}
	add("The page’s address", v.page("root").Str+v.Page()+v.page("query").Str)
	add("Time zone and language", v.page("zone").Str+", "+v.page("locale").Str)
	kinds := map[string]string{
		"localStorage": "Saved data", "sessionStorage": "Saved data", "cookies": "Cookies", "answer": "Answers from servers",
		"Navigator.userAgent": "Browser", "gamepads": "Gamepads",
	}
	for _, payload := range v.payloads {
		for _, read := range gjson.GetBytes(payload, "reads").Array() {
			key, _, _ := strings.Cut(read.Get("1").Str, " ")
			// A NUL marks a value of which all or part is withheld.
			if kind, value := kinds[key], read.Get("3").Str; kind != "" && value != "\x00withheld" {
				add(kind, strings.TrimPrefix(value, "\x00"))
			}
		}
	}
	for _, note := range v.Notes().Withheld {
		add("That this was left out", note)
	}
	return all
}
