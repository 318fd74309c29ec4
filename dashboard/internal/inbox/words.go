package inbox

import (
	"cmp"
	"context"
	"strings"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/problem"
	"github.com/tidemark-replay/tidemark/internal/store"
)

var kinds = []struct {
	kind problem.Kind
	name string
	tone ui.Tone
}{
	{problem.Panic, "Engine panic", ui.Bad},
	{problem.Script, "Script error", ui.Bad},
	{problem.Load, "Load failure", ui.Bad},
	{problem.Invariant, "Broken invariant", ui.Bad},
	{problem.Watched, "Watch", ui.Bad},
	{problem.Divergence, "Divergence", ui.Warn},
	{problem.Reported, "From a report", ui.Info},
	{problem.Overflow, "Overflow", ui.Warn},
}

func kindOptions() []ui.Option {
	options := ui.AnyOf[string]()
	for _, k := range kinds {
		options = append(options, ui.Option{Value: string(k.kind), Label: k.name})
	}
	return options
}

var orderOptions = []ui.Option{
	{Value: string(problem.LastSeen), Label: "Last seen"},
	{Value: string(problem.FirstSeen), Label: "First seen"},
	{Value: string(problem.MostPlayers), Label: "Players"},
	{Value: string(problem.MostRecordings), Label: "Recordings"},
}

var (
	statusTones = map[problem.Status]ui.Tone{problem.Open: ui.Info, problem.Resolved: ui.Good, problem.Ignored: ui.Neutral}
	stateTones  = map[problem.State]ui.Tone{problem.Unread: ui.Info, problem.Read: ui.Neutral, problem.Handled: ui.Good, problem.Excess: ui.Neutral}
	// statusVerbs name the buttons that give each status.
	statusVerbs = map[problem.Status]string{problem.Open: "Reopen", problem.Resolved: "Resolve", problem.Ignored: "Ignore"}
	statusNotes = map[problem.Status]string{problem.Open: "Reopened.", problem.Resolved: "Resolved.", problem.Ignored: "Ignored.", problem.Assigned: "Assigned to"}
)

func reportCount(n int64) string {
	if n >= problem.MaxCounted {
		return ui.Count(n) + "+"
	}
	return ui.Count(n)
}

// labelName says a facet's label for people.
func labelName(ctx context.Context, facet problem.Facet, label string) string {
	switch {
	case label == problem.OtherLabel:
		return "all others"
	case label == "":
		return "not given"
	case facet == problem.ByBuild:
		return ui.Short(label)
	case facet == problem.ByGame:
		label = ui.GameTitle(ctx, label)
	}
	return ui.Clip(label, 40)
}

// playedOn says what a recording is of and where it was played.
func playedOn(ctx context.Context, r *store.Summary) string {
	var parts []string
	for _, part := range []string{ui.GameTitle(ctx, r.Game), r.Level, r.Browser, r.Device} {
		if part != "" {
			parts = append(parts, ui.Clip(part, 30))
		}
	}
	return strings.Join(parts, " · ")
}

// moment says where in its game something happened.
func moment(turn int, tick int64) string {
	if turn > 0 {
		return "turn " + digits(turn)
	}
	return "at " + ui.Length(tick)
}

// sentenceOf returns what an example says. A client's text is left as it is.
func sentenceOf(e *problem.Example) string {
	switch e.Source {
	case problem.FromRerun:
		return ui.Sentence(e.Sentence)
	case problem.FromWatch:
		return ui.Capital(moment(e.Turn, e.Tick)) + ": " + e.Sentence
	default:
		return cmp.Or(e.Sentence, "(no text)")
	}
}

// viewerURL opens an example at its fault.
func viewerURL(ctx context.Context, e *problem.Example) string {
	switch {
	case e.Source == problem.FromRerun:
		return ui.RecordingURL(ctx, e.Recording.ID)
	case e.Source == problem.FromWatch && e.Turn > 0:
		return ui.TurnURL(ctx, e.Recording.ID, e.Turn)
	case e.Line > 0:
		return ui.RecordingURL(ctx, e.Recording.ID, "report", digits(e.Line))
	default:
		return ui.TickURL(ctx, e.Recording.ID, e.Tick)
	}
}

func exampleOf(r *problem.Report) *problem.Example {
	return &problem.Example{Recording: r.Recording, Source: problem.FromReport,
		Evidence: problem.Evidence{Turn: r.Turn, Tick: r.Tick, Line: r.Line, Sentence: r.Text}}
}

// optionName tells a problem from the others in a list of choices.
func optionName(ctx context.Context, p *problem.Problem) string {
	name := "#" + digits(p.ID) + " " + ui.Clip(p.Title, 60)
	if p.Game != "" {
		name += " (" + labelName(ctx, problem.ByGame, p.Game) + ")"
	}
	return name
}
