// Package servertest starts a real server for a test, on a free port and a
// temporary database.
package servertest

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/cmd/internal/server"
	"github.com/tidemark-replay/tidemark/internal/httpapi/access"
	"github.com/tidemark-replay/tidemark/internal/team"
	"github.com/tidemark-replay/tidemark/internal/testkit/dbtest"
)

// Option changes a server's settings.
type Option = func(*server.Config)

// Server is a running server, which stops when its test ends. Its Store, Builds
// and Verifier are new after each restart.
type Server struct {
	*server.Server
	// URL includes the base path, and has no final slash.
	URL string
	// Token is the full token, and ReadToken the read-only one.
	Token, ReadToken string
	Config           server.Config
	// Client keeps no cookies and follows no redirect.
	Client *http.Client

	t       testing.TB
	address string
	// proxy is the address of the nginx in front, if there is one.
	proxy string
	stop  func() error
}

// Start starts a server. It has no rate limit unless an option sets one.
func Start(t testing.TB, options ...Option) *Server {
	t.Helper()
	if os.Getenv("TIDEMARK_NGINX") == "1" {
		return StartBehindNginx(t, options...)
	}
	return start(t, options...)
}

func start(t testing.TB, options ...Option) *Server {
	t.Helper()
	s := &Server{t: t, address: "127.0.0.1:0", Config: server.Config{DB: dbtest.New(t)}}
	s.Client = &http.Client{
		Transport:     &http.Transport{MaxIdleConnsPerHost: 64},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	t.Cleanup(s.Stop)
	s.Restart(options...)
	return s
}

// Restart stops the server if it is running, and starts it on the same address and
// database with any further options.
func (s *Server) Restart(options ...Option) {
	s.t.Helper()
	s.Stop()
	for _, option := range options {
		option(&s.Config)
	}
	opened, err := server.Open(context.Background(), s.Config)
	s.check(err)
	listener, err := net.Listen("tcp", s.address)
	if err != nil {
		s.check(errors.Join(err, opened.Close()))
	}
	s.Server, s.address = opened, listener.Addr().String()
	s.locate()

	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error)
	go func() { served <- opened.Serve(ctx, listener) }()
	s.stop = func() error {
		cancel()
		return errors.Join(<-served, opened.Close())
	}
	s.Token, err = opened.Tokens.Token(ctx, team.Admin)
	s.check(err)
	s.ReadToken, err = opened.Tokens.Token(ctx, team.Viewer)
	s.check(err)
}

func (s *Server) locate() {
	s.URL = "http://" + cmp.Or(s.proxy, s.address) + strings.TrimSuffix(s.BasePath(), "/")
}

// Stop drains the server and closes its database.
func (s *Server) Stop() {
	s.t.Helper()
	if stop := s.stop; stop != nil {
		s.stop = nil
		err := stop()
		s.Client.CloseIdleConnections()
		s.check(err)
	}
}

// SignInURL returns the link that gives a browser a token's cookie.
func (s *Server) SignInURL(token string) string { return access.SignInURL(s.URL, token) }

func (s *Server) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}
