package explore

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/tidemark-replay/tidemark/internal/analytics"
)

// Kind is the form of a question's answer.
type Kind string

// The kinds.
const (
	ChartKind   Kind = "chart"
	FunnelKind  Kind = "funnel"
	CohortsKind Kind = "cohorts"
)

// Unit is what a question counts.
type Unit string

// The units.
const (
	Turns   Unit = "turns"
	Games   Unit = "games"
	Events  Unit = "events"
	Players Unit = "players"
)

// The parameters of a question, beside those of its selection.
const (
	KindParam    = "kind"
	CountParam   = "count"
	WhereParam   = "where"
	GroupByParam = "group_by"
	MeasureParam = "measure"
	StepParam    = "step"
)

// MaxSteps is the most steps that a funnel may have.
const MaxSteps = 8

// Question is what someone asks of one game's recordings. Make one with [ParseQuestion].
type Question struct {
	Kind      Kind                `json:"kind"`
	Selection analytics.Selection `json:"selection"`
	// Count may be empty until the question is compiled.
	Count Unit `json:"count"`
	// Where picks a chart's rows, or splits cohorts by their first games.
	Where   string `json:"where,omitempty"`
	GroupBy string `json:"group_by,omitempty"`
	Measure string `json:"measure,omitempty"`
	// Steps are a funnel's conditions.
	Steps []string `json:"steps,omitempty"`
}

// Units lists what a kind of question can count.
func (k Kind) Units() []Unit {
	return map[Kind][]Unit{ChartKind: {Turns, Games, Events}, FunnelKind: {Players, Games}, CohortsKind: {Players}}[k]
}

// ParseQuestion reads a query, and ignores what its kind has no use for. Its error is an
// [*analytics.ParamError]. Expressions are checked by [Explorer.Prepare].
func ParseQuestion(query url.Values) (q Question, err error) {
	word := func(name string) string { return strings.ToLower(tidy(query.Get(name))) }
	q.Kind, q.Count = Kind(word(KindParam)), Unit(word(CountParam))
	if q.Kind == "" {
		q.Kind = ChartKind
	}
	switch q.Kind {
	case ChartKind:
		q.Where, q.GroupBy, q.Measure = tidy(query.Get(WhereParam)), tidy(query.Get(GroupByParam)), tidy(query.Get(MeasureParam))
	case CohortsKind:
		q.Where = tidy(query.Get(WhereParam))
	case FunnelKind:
		for _, step := range query[StepParam] {
			if step = tidy(step); step != "" {
				q.Steps = append(q.Steps, step)
			}
		}
	default:
		return q, &analytics.ParamError{Name: KindParam, Value: string(q.Kind), Want: "chart, funnel or cohorts"}
	}
	if units := q.Kind.Units(); q.Count != "" && !slices.Contains(units, q.Count) {
		return q, &analytics.ParamError{Name: CountParam, Value: string(q.Count), Want: fmt.Sprint("one of ", units)}
	}
	if len(q.Steps) > MaxSteps {
		return q, &analytics.ParamError{Name: StepParam, Value: q.Steps[MaxSteps], Want: fmt.Sprintf("among the first %d steps", MaxSteps)}
	}
	q.Selection, err = analytics.ParseSelection(query)
	return q, err
}

var lineEnd = regexp.MustCompile(`\r+\n`)

// tidy makes a parameter fit to store. It changes nothing the second time, so a saved question reads back as it was.
func tidy(typed string) string {
	valid := strings.ReplaceAll(strings.ToValidUTF8(typed, "\ufffd"), "\x00", "\ufffd")
	return strings.TrimSpace(lineEnd.ReplaceAllString(valid, "\n"))
}

// Query is the opposite of [ParseQuestion].
func (q *Question) Query() url.Values {
	query := q.Selection.Query()
	for name, value := range map[string]string{CountParam: string(q.Count), WhereParam: q.Where, GroupByParam: q.GroupBy, MeasureParam: q.Measure} {
		if value != "" {
			query.Set(name, value)
		}
	}
	if q.Kind != ChartKind {
		query.Set(KindParam, string(q.Kind))
	}
	if q.Steps != nil {
		query[StepParam] = slices.Clone(q.Steps)
	}
	return query
}
