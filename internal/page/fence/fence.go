// Package fence owns the serving of a build's files to a frame that can reach nothing else.
//
// The files are somebody's code, and a recording is anybody's input to it. So every answer has a
// sandbox policy, which leaves it no origin wherever it is opened, and may load only its own folder.
package fence

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"log/slog"
	"mime"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/page/scripts"
)

// Protect sets the headers of an answer from within a folder, whose path has a slash at each end.
func Protect(header http.Header, folder string) {
	const inline = " data: blob: 'unsafe-inline' 'unsafe-eval'"
	// The host as a browser sees it is not known behind a proxy. So one policy allows this
	// origin, another this path on any host, and a request must pass both.
	header.Set("Content-Security-Policy", "sandbox allow-scripts; default-src 'self'"+inline+
		"; frame-src 'none'; object-src 'none'; form-action 'none'; frame-ancestors 'self', default-src *:*"+folder+inline)
	// This also stops WebRTC, navigation and name lookups, which the policy above does not.
	header.Set("Connection-Allowlist", "(response-origin)")
	header.Set("X-DNS-Prefetch-Control", "off")
	// With no origin, the frame's requests for its own files are cross-origin.
	header.Set("Access-Control-Allow-Origin", "*")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("X-Robots-Tag", "noindex")
	header.Set("Cache-Control", "private, no-cache")
}

// ParentPolicy returns a further Content-Security-Policy for a page that has such frames, whose
// folders are under a path. It keeps them from going to another address.
func ParentPolicy(under string) string { return "frame-src 'self', frame-src *:*" + under }

// Serve answers with a file of a folder, made fit to run in the frame. In a page build the
// player takes the recording script's place.
func Serve(w http.ResponseWriter, r *http.Request, files page.Files, folder, name string) {
	Protect(w.Header(), folder)
	if r.Header.Get("Sec-Fetch-Dest") == "document" {
		http.Error(w, "A build's files open only in the viewer.", http.StatusForbidden)
		return
	}
	content, err := files.Read(r.Context(), name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		http.Error(w, "The build has no such file.", http.StatusNotFound)
		return
	case err != nil:
		if r.Context().Err() == nil {
			slog.WarnContext(r.Context(), "a build's file cannot be read", "error", err)
		}
		http.Error(w, "The file cannot be read now.", http.StatusServiceUnavailable)
		return
	case name == page.ScriptName:
		content = scripts.Player
	case page.IsHTML(name):
		content = relocator{files, folder}.html(content)
	case strings.EqualFold(path.Ext(name), ".css"):
		content = []byte(relocator{files, folder}.css(string(content)))
	default:
		w.Header().Set("ETag", `"`+files.Digests[name]+`"`)
	}
	Send(w, r, name, content)
}

// Send answers with a file's content, under the type that its name gives.
func Send(w http.ResponseWriter, r *http.Request, name string, content []byte) {
	w.Header().Set("Content-Type", cmp.Or(mime.TypeByExtension(strings.ToLower(path.Ext(name))), "application/octet-stream"))
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
}
