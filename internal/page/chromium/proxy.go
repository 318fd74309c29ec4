package chromium

import (
	"crypto/rand"
	"io"
	"log"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"time"
)

// A site is the one host that the browser can reach. Its name cannot be guessed by another program
// on this machine, and ends in ".localhost", which makes its pages secure contexts.
type site struct {
	host    string
	handler http.Handler
}

func newSite(handler http.HandlerFunc) site {
	return site{strings.ToLower(rand.Text()) + ".localhost", handler}
}

func (s site) url(path string) string { return "http://" + s.host + path }

// proxy answers for the site itself, and opens no connection for any request.
type proxy struct {
	address string
	site    atomic.Pointer[site]
	server  *http.Server
}

func startProxy() (*proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	p := &proxy{address: listener.Addr().String()}
	p.server = &http.Server{Handler: p, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
	go p.server.Serve(listener) //nolint:errcheck // it ends when it is closed
	return p, nil
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if s := p.site.Load(); s != nil && r.Host == s.host && r.Method != http.MethodConnect {
		s.handler.ServeHTTP(w, r)
		return
	}
	// Breaking the connection is a failed request, where any answer would pass for the host's own.
	panic(http.ErrAbortHandler)
}

func (p *proxy) close() { _ = p.server.Close() } // fails only if it is closed already
