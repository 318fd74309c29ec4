package server

import (
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-chi/chi/v5/middleware"
)

// refusedOrigin remembers the last site whose page was not allowed to upload, so that the dashboard
// can say why its games are missing. The player's browser tells nobody.
type refusedOrigin struct {
	last atomic.Pointer[originRefusal]
}

type originRefusal struct {
	origin string
	at     time.Time
}

// watch goes round the route that takes recordings.
func (o *refusedOrigin) watch(next http.Handler) http.Handler {
	const maxOriginBytes = 100
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodOptions {
			next.ServeHTTP(w, r)
			return
		}
		answer := middleware.NewWrapResponseWriter(w, r.ProtoMajor)
		next.ServeHTTP(answer, r)
		// The origin is a stranger's text and ends up in a command, so it must be one site's and no pattern.
		origin, err := originFlag("")(r.Header.Get("Origin"))
		isOneSite := err == nil && strings.HasPrefix(origin, "http") && !strings.Contains(origin, "*") && len(origin) <= maxOriginBytes
		if answer.Status() == http.StatusForbidden && isOneSite {
			o.last.Store(&originRefusal{origin, time.Now()})
		}
	})
}

// recent returns the origin that was last refused within an hour, or "".
func (o *refusedOrigin) recent() string {
	if last := o.last.Load(); last != nil && time.Since(last.at) < time.Hour {
		return last.origin
	}
	return ""
}
