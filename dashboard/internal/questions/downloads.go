package questions

import (
	"net/http"
	"time"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/explore"
)

func (p *page) attachment(w http.ResponseWriter, what string) *ui.Attachment {
	name := "tidemark-" + p.question.Selection.Game + "-" + what + ".csv"
	return &ui.Attachment{To: w, Name: name, ContentType: "text/csv; charset=utf-8", BOM: true}
}

// downloadRows works the question out again, since a job keeps only the newest rows.
func (s *Section) downloadRows(w http.ResponseWriter, r *http.Request) error {
	p, err := s.open(r.Context(), r.URL.Query())
	switch {
	case err != nil:
		return err
	case len(p.wrong) > 0:
		return p.wrong[0]
	case p.question.Kind != explore.ChartKind:
		return ui.Refuse(http.StatusBadRequest, "Only a chart has rows to download.")
	}
	run, err := s.explorer.Prepare(r.Context(), p.question)
	if err == nil {
		file := p.attachment(w, string(run.Answer().Question.Count))
		err = file.End(r.Context(), run.WriteRows(r.Context(), file))
	}
	if explore.IsFaulty(err) {
		return ui.Refuse(http.StatusBadRequest, "That question will not do: %s.", ui.Clip(err.Error(), 300))
	}
	return err
}

// downloadFigures waits for less time than a proxy waits for an answer.
func (s *Section) downloadFigures(w http.ResponseWriter, r *http.Request) error {
	p, err := s.openAsked(r, 50*time.Second)
	if err != nil {
		return err
	} else if !p.status.Answer.Progress.Complete {
		return ui.Refuse(http.StatusConflict, "The answer is not complete. Go back, and download it once it is.")
	}
	file := p.attachment(w, "figures")
	return file.End(r.Context(), p.status.Answer.WriteCSV(file))
}
