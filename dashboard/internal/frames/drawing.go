package frames

import (
	_ "embed"
	"net/http"

	"github.com/tidemark-replay/tidemark/internal/page/fence"
)

// DrawingPage is the page of Tidemark's own, in every folder, that runs a drawing module.
// Its name is hidden, so "engine add" stores no file that has it.
const DrawingPage = ".tidemark-draw.html"

//go:embed drawing.html
var drawingPage []byte

func serveDrawingPage(w http.ResponseWriter, r *http.Request, folder string) {
	fence.Protect(w.Header(), folder)
	fence.Send(w, r, DrawingPage, drawingPage)
}
