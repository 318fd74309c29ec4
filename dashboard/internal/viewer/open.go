package viewer

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	pagegame "github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/replay"
)

// The routes that take a file. They store nothing, so any token may post to them.
const (
	openRoute      = "/" + openPath
	openUntilRoute = openRoute + "/until"
	openTestRoute  = openRoute + "/test.go"
	// openPageTestRoute is openTestRoute under the name that suits a page game's test.
	openPageTestRoute = openRoute + "/test.mjs"
)

const (
	openPath = "dashboard/open"
	// maxFileBytes is far more than a three-hour game takes.
	maxFileBytes = 32 << 20
)

// file is a recording that was opened and not stored. The page's forms carry its
// text back, since the server keeps nothing of it.
type file struct {
	name, text string
	// warning says what of the file is not shown.
	warning string
}

func askForFile(w http.ResponseWriter, r *http.Request) error {
	return ui.Render(w, r, openPage(r.URL.Query().Has("tick")))
}

func fromFile(w http.ResponseWriter, r *http.Request) (*subject, error) {
	r.Body = http.MaxBytesReader(w, r.Body, maxFileBytes)
	err := r.ParseMultipartForm(maxFileBytes)
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, ui.Refuse(http.StatusRequestEntityTooLarge, "The file is over %d MB. Add it with “tidemark import” instead.", maxFileBytes>>20)
	} else if err != nil {
		return nil, ui.Refuse(http.StatusBadRequest, "The request holds no file.")
	}
	f := &file{name: r.FormValue("name")}
	var source io.Reader = strings.NewReader(r.FormValue("text"))
	if upload, header, err := r.FormFile("file"); err == nil {
		defer upload.Close()
		source, f.name = upload, header.Filename
	}
	f.name = ui.Clip(cmp.Or(f.name, "The file"), 60)

	reader := replay.NewReader(source)
	recording, err := reader.Recording()
	games := []*replay.Recording{recording}
	if err == nil && pagegame.Is(&recording.Start) {
		games, err = pagegame.ReadVisit(recording, reader)
	} else if err == nil {
		if _, more := reader.Next(); !errors.Is(more, io.EOF) {
			err = pagegame.ErrOtherVisit
		}
	}
	switch {
	case recording != nil && errors.Is(err, replay.ErrCutOff):
		f.warning = "The file is cut off. This is as far as it goes."
	case errors.Is(err, pagegame.ErrOtherVisit):
		f.warning = "The file goes on after this recording. To see all that it holds, add it with “tidemark import”."
	case errors.Is(err, io.EOF):
		return nil, ui.Refuse(http.StatusBadRequest, "%s is empty.", f.name)
	case err != nil:
		return nil, ui.Refuse(http.StatusBadRequest, "%s is not a recording: %v.", f.name, err)
	}
	var text strings.Builder
	_, err = (&pagegame.Visit{Recordings: games}).WriteTo(&text)
	f.text = text.String()
	return &subject{Recording: games[len(games)-1], path: openPath, file: f, earlier: pagegame.InList(games)}, err
}
