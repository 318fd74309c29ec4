package questions

import (
	"strconv"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/explore"
)

// isSaved reports whether the page shows a saved question with no changes.
func (p *page) isSaved() bool {
	return p.origin != nil && p.origin.Query().Encode() == p.question.Query().Encode()
}

// address returns a path's URL with the page's question as its query. The changes are pairs of name and value.
func (p *page) address(path string, changes ...string) string {
	query := p.question.Query()
	if p.origin != nil {
		query.Set(savedParam, strconv.FormatInt(p.origin.ID, 10))
	}
	if q := &p.question; q.Kind == explore.ChartKind && q.Where+q.GroupBy+q.Measure == "" {
		query.Set(askedParam, "1")
	}
	return ui.Amend(p.site, path, query, changes...)
}

// here returns the page's own address, with all the rows listed unless the changes choose a mark.
func (p *page) here(changes ...string) string {
	if p.isSaved() {
		return ui.QuestionURL(p.site, p.origin.ID, changes...)
	}
	return p.address(askPath, changes...)
}

func (p *page) markURL(mark string) string { return p.here(markParam, mark) + "#rows" }

// blankURL returns the address of an empty form of a kind, with the page's filters.
func (p *page) blankURL(kind explore.Kind) string {
	return p.questionURL(explore.Question{Kind: kind})
}

// questionURL returns the address of another question, with the page's filters.
func (p *page) questionURL(q explore.Question) string {
	q.Selection = p.question.Selection
	return ui.Amend(p.site, askPath, q.Query())
}

// mendedURL returns the address of the question with the suggested correction applied.
func (p *page) mendedURL() string {
	before, _, after := p.fault.Cause.Split(p.fault.Source)
	mended := *p
	mended.question.Steps = append([]string(nil), p.question.Steps...)
	sources := map[string]*string{explore.WhereParam: &mended.question.Where, explore.GroupByParam: &mended.question.GroupBy,
		explore.MeasureParam: &mended.question.Measure}
	if p.fault.Step > 0 {
		sources[explore.StepParam] = &mended.question.Steps[p.fault.Step-1]
	}
	*sources[p.fault.Param] = before + p.fault.Cause.Suggestion + after
	return mended.here() + "#answer"
}

func (p *page) rowURL(row *explore.Row) string {
	switch {
	case row.Turn > 0:
		return ui.TurnURL(p.site, row.Recording, row.Turn)
	case row.Event != "":
		return ui.TickURL(p.site, row.Recording, row.Tick)
	default:
		return ui.RecordingURL(p.site, row.Recording)
	}
}
