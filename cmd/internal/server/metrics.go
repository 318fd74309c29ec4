package server

import (
	"context"
	"errors"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/tidemark-replay/tidemark/internal/problem"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/verifier"
	"github.com/tidemark-replay/tidemark/replay"
)

// metrics has no label whose value a client chooses, so it cannot grow without bound.
type metrics struct {
	registry       *prometheus.Registry
	requests       *prometheus.CounterVec
	requestSeconds *prometheus.HistogramVec
	reruns         *prometheus.CounterVec
	rerunSeconds   prometheus.Histogram
	failures       *prometheus.CounterVec
	refusals       *prometheus.CounterVec
	notices        *prometheus.CounterVec
	pruned         prometheus.Counter
}

func newMetrics(db *store.Store) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	gauge := func(name, help string, read func(context.Context) (int64, error)) {
		add.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 {
			ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
			defer cancel()
			if n, err := read(ctx); err == nil {
				return float64(n)
			}
			return math.NaN()
		})
	}
	gauge("tidemark_database_bytes", "Bytes of the database that are in use.", db.Size)
	gauge("tidemark_reruns_waiting", "Recordings whose rerun is due, or that are outdated.", func(ctx context.Context) (int64, error) {
		backlog, err := db.Backlog(ctx, 0)
		outdated, outdatedErr := db.CountOutdated(ctx, math.MaxInt64)
		return backlog.Due + outdated, errors.Join(err, outdatedErr)
	})
	gauge("tidemark_reruns_retrying", "Recordings that are queued again after a failure.", func(ctx context.Context) (int64, error) {
		backlog, err := db.Backlog(ctx, 0)
		return backlog.Retrying, err
	})
	gauge("tidemark_inbox_waiting", "Recordings whose reports or errors have yet to reach the inbox.", db.CountInboxJobs)
	buckets := prometheus.ExponentialBuckets(0.001, 4, 8)
	return &metrics{
		registry: registry,
		requests: add.NewCounterVec(prometheus.CounterOpts{
			Name: "tidemark_requests_total", Help: "Requests answered."}, []string{"route", "status"}),
		requestSeconds: add.NewHistogramVec(prometheus.HistogramOpts{
			Name: "tidemark_request_seconds", Help: "Time to answer a request.", Buckets: buckets}, []string{"route"}),
		reruns: counters(add, "tidemark_reruns_total", "Reruns whose verdict was stored.",
			"verdict", replay.Verified, replay.Diverged, replay.Broken, replay.Unchecked),
		notices: counters(add, "tidemark_webhook_notices_total", "Attempts to tell the webhook of a problem.",
			"result", problem.WebhookResults()...),
		rerunSeconds: add.NewHistogram(prometheus.HistogramOpts{
			Name: "tidemark_rerun_seconds", Help: "Time to rerun a recording.", Buckets: buckets}),
		failures: add.NewCounterVec(prometheus.CounterOpts{
			Name: "tidemark_failures_total", Help: "Times that a step of the work on a recording failed."}, []string{"step"}),
		refusals: add.NewCounterVec(prometheus.CounterOpts{
			Name: "tidemark_uploads_refused_total", Help: "Uploads that were refused."}, []string{"reason"}),
		pruned: add.NewCounter(prometheus.CounterOpts{
			Name: "tidemark_recordings_pruned_total", Help: "Recordings deleted at the end of the retention period."}),
	}
}

// counters adds a counter with a series at zero for each value of its label, since
// Prometheus sees no increase in a series' first value.
func counters[T ~string](add promauto.Factory, name, help, label string, values ...T) *prometheus.CounterVec {
	vector := add.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, []string{label})
	for _, value := range values {
		vector.WithLabelValues(string(value))
	}
	return vector
}

// unknownRoute stands for the addresses and methods that no route has.
const unknownRoute = "unknown"

// The statuses whose series start at zero. Pages leave out the visitor's own mistakes, on
// which nobody alerts and which would add a thousand series.
var (
	pageStatuses = []int{200, 429, 500, 503}
	apiStatuses  = []int{200, 400, 401, 403, 404, 408, 409, 413, 415, 429, 500, 503}
)

// expectRequests starts each route's series at zero.
func (m *metrics) expectRequests(router chi.Routes) {
	expect := func(route string, statuses ...int) {
		m.requestSeconds.WithLabelValues(route)
		for _, status := range statuses {
			m.requests.WithLabelValues(route, strconv.Itoa(status))
		}
	}
	expect(unknownRoute, http.StatusNotFound, http.StatusMethodNotAllowed)
	_ = chi.Walk(router, func(_, pattern string, _ http.Handler, _ ...func(http.Handler) http.Handler) error { // the callback never fails
		route := (&chi.Context{RoutePatterns: []string{pattern}}).RoutePattern()
		if strings.HasPrefix(route, "/api/") {
			expect(route, apiStatuses...)
		} else {
			expect(route, pageStatuses...)
		}
		return nil
	})
}

func (m *metrics) handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}

func (m *metrics) served(route string, status int, took time.Duration) {
	m.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
	m.requestSeconds.WithLabelValues(route).Observe(took.Seconds())
}

func (m *metrics) judged(verdict replay.Verdict, took time.Duration) {
	m.reruns.WithLabelValues(string(verdict)).Inc()
	m.rerunSeconds.Observe(took.Seconds())
}

// countFailures returns the function that counts a failure. It starts each step's series at zero.
func (m *metrics) countFailures(derivers []verifier.Deriver) func(step string) {
	m.failures.WithLabelValues(verifier.RerunStep)
	m.failures.WithLabelValues(problem.FilerStep)
	for _, deriver := range derivers {
		m.failures.WithLabelValues(deriver.Name())
	}
	return func(step string) { m.failures.WithLabelValues(step).Inc() }
}

func (m *metrics) refusalCounter(reason string) func() { return m.refusals.WithLabelValues(reason).Inc }
