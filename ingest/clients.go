package ingest

import (
	"fmt"
	"math"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/go-chi/chi/v5/middleware"
	"github.com/go-chi/httprate"
	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"
)

const (
	// maxClients is how many clients' quotas are remembered. The longest idle one goes first.
	maxClients = 1 << 15
	// maxFootprint is the most that one upload adds to the database: its body, and the
	// inbox's copy of the pictures in it.
	maxFootprint = 2 * maxBodyBytes
)

// A client is one sender's use of the resources that all share. A nil one has no limits.
type client struct {
	// quota counts the bytes that it adds to the database.
	quota *rate.Limiter
	// held counts the bytes of its large bodies in memory.
	held atomic.Int64
	// parseSlot lets it queue one large body at a time for parsing, so that clients take turns.
	parseSlot *semaphore.Weighted
}

// clients is nil if single clients have no limits.
type clients struct {
	recent         *lru.Cache[string, *client]
	bytesPerMinute int64
}

func newClients(config *Config) *clients {
	if config.RateLimit <= 0 {
		return nil
	}
	recent, _ := lru.New[string, *client](maxClients) // fails only for a size below 1
	return &clients{recent, config.Quota}
}

// addressOf returns the sender's address, or for IPv6 its network.
func addressOf(r *http.Request) string {
	return httprate.CanonicalizeIP(middleware.GetClientIP(r.Context()))
}

func (c *clients) at(address string) *client {
	if c == nil {
		return nil
	}
	if known, ok := c.recent.Get(address); ok {
		return known
	}
	perSecond := rate.Inf
	if c.bytesPerMinute > 0 {
		perSecond = rate.Limit(c.bytesPerMinute) / 60
	}
	fresh := &client{quota: rate.NewLimiter(perSecond, int(max(c.bytesPerMinute, maxFootprint))), parseSlot: semaphore.NewWeighted(1)}
	if raced, ok, _ := c.recent.PeekOrAdd(address, fresh); ok {
		return raced
	}
	return fresh
}

// charge takes bytes from the quota, or returns a [*refusal] that says how long to wait.
func (c *client) charge(bytes int) error {
	bytes, now := min(bytes, maxFootprint), time.Now()
	if c.quota.AllowN(now, bytes) {
		return nil
	}
	perSecond := float64(c.quota.Limit())
	return &refusal{http.StatusTooManyRequests, overQuota,
		fmt.Sprintf("this client is over its quota of %.0f MB of stored data a minute; try again later", perSecond*60/(1<<20)),
		strconv.Itoa(int(math.Ceil((float64(bytes) - c.quota.TokensAt(now)) / perSecond)))}
}

// limitRate refuses a client's uploads past the rate limit.
func (h *handler) limitRate(next http.Handler) http.Handler {
	if h.RateLimit <= 0 {
		return next
	}
	tooOften := &refusal{status: http.StatusTooManyRequests, reason: overRate,
		message: fmt.Sprintf("this client is over the rate limit of %d uploads a minute; try again later", h.RateLimit)}
	return httprate.LimitBy(h.RateLimit, time.Minute, func(r *http.Request) (string, error) { return addressOf(r), nil },
		httprate.WithResponseHeaders(httprate.ResponseHeaders{RetryAfter: "Retry-After"}),
		httprate.WithLimitHandler(func(w http.ResponseWriter, r *http.Request) { h.refuse(w, r, tooOften, 0) }))(next)
}
