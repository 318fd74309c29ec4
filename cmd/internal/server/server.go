// Package server owns the wiring of a whole Tidemark server: its database, its
// background work, and one router for the games, the API and the dashboard.
package server

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/tidemark-replay/tidemark/internal/alert"
	"github.com/tidemark-replay/tidemark/internal/httpapi/assets"
	"github.com/tidemark-replay/tidemark/internal/team"
	"github.com/tidemark-replay/tidemark/web"
)

// The limits on a connection.
const (
	headerTimeout  = 10 * time.Second
	readTimeout    = time.Minute
	idleTimeout    = time.Minute
	lingerTimeout  = 2 * time.Second
	maxHeaderBytes = 32 << 10
	drainTimeout   = 20 * time.Second
)

// Server is a [Backend] with its routes.
type Server struct {
	*Backend
	Tokens *team.SharedTokens
	// Router has every route, without the base path.
	Router chi.Router
}

// Open prepares a server, and stores its build, release and static files in the database. The
// caller must close it.
func Open(ctx context.Context, config Config) (*Server, error) {
	backend, err := OpenBackend(ctx, config)
	if err != nil {
		return nil, err
	}
	c := &backend.config
	s := &Server{Backend: backend, Tokens: &team.SharedTokens{Store: backend.Store, Full: c.Token, ReadOnly: c.ReadToken}}
	archive := assets.NewArchive(s.Store)
	site := web.New(web.Config{BasePath: c.BasePath, Games: s.Games, Module: s.Builds.Module, Archive: archive, AllowFraming: c.AllowFraming})
	s.Router = s.routes(site, archive)
	s.metrics.expectRequests(s.Router)
	if err := errors.Join(
		s.Tokens.Prepare(ctx),
		archive.Save(ctx),
		s.Store.AddRelease(ctx, site.Release(), s.Builds.CurrentID(), ownOrigin()),
		s.Store.BreakLeases(ctx),
		s.Boards.Adopt(ctx),
	); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// BasePath returns the path of the site, with a slash at each end.
func (s *Server) BasePath() string { return s.config.BasePath }

// background lists the server's background loops. Each runs until its context ends.
func (s *Server) background() []func(context.Context) {
	return []func(context.Context){
		s.verifier.Run,
		s.filer.Run,
		s.watcher.Run,
		s.Boards.Run,
		s.keepRetention,
		s.keepReserve,
		s.tellWebhook,
		(&alert.Sender{Store: s.Store, Site: s.config.site()}).Run,
	}
}

// Serve answers requests until ctx ends, and then lets those under way finish.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	ctx, stop := context.WithCancel(ctx)
	var working sync.WaitGroup
	defer working.Wait()
	defer stop()
	for _, work := range s.background() {
		working.Go(func() { work(ctx) })
	}

	timeout := cmp.Or(s.config.ReadTimeout, readTimeout)
	var unused unusedConnections
	h := &http.Server{
		Handler:           underBasePath(s.BasePath(), s.Router),
		ReadHeaderTimeout: min(headerTimeout, timeout),
		ReadTimeout:       timeout,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
		ConnState:         unused.note,
		ErrorLog:          slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
	}
	h.RegisterOnShutdown(unused.close)
	failed := make(chan error, 1)
	go func() { failed <- h.Serve(clientListener{listener, timeout}) }()
	select {
	case err := <-failed:
		return errors.Join(err, h.Close())
	case <-ctx.Done():
	}
	drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTimeout)
	defer cancel()
	if err := h.Shutdown(drain); err != nil {
		// No data is lost: a client sends an upload again until it is acknowledged.
		slog.Warn("requests still under way were cut off", "after", drainTimeout)
		_ = h.Close() // fails only as Shutdown has
	}
	if err := <-failed; !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
