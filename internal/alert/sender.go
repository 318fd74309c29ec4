package alert

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/tidemark-replay/tidemark/internal/health"
	"github.com/tidemark-replay/tidemark/internal/news"
	"github.com/tidemark-replay/tidemark/internal/problem"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/webhook"
)

const (
	// gatherTime is how long news waits for the rest of its burst.
	gatherTime = 3 * time.Second
	// QuietTime is how long an alert sends nothing after a message. It also outlasts a post, and so
	// keeps other servers from sending the same.
	QuietTime = time.Minute
	// lookEvery is how often spikes and worse releases are looked for.
	lookEvery = time.Minute
)

// Sender runs the alerts. Any number may share a database: each message is sent by one of them.
type Sender struct {
	Store *store.Store
	// Site is the server's public address, with any base path and no final slash. It may be empty.
	Site string
}

// Run looks for news and sends it, until ctx ends.
func (s *Sender) Run(ctx context.Context) {
	repeat := func(every time.Duration, step func(context.Context, time.Time) error) {
		for ticks := time.Tick(every); ; {
			select {
			case <-ctx.Done():
				return
			case now := <-ticks:
				if err := step(ctx, now); store.NeedsLogging(ctx, err) {
					slog.ErrorContext(ctx, "the alerts failed and will be tried again", "error", err)
				}
			}
		}
	}
	var running sync.WaitGroup
	running.Go(func() { repeat(lookEvery, s.Look) })
	repeat(time.Second, s.Send)
	running.Wait()
}

// Look logs the spikes and the worse releases that some alert wants: a problem's at most once a
// day, and a release's once.
func (s *Sender) Look(ctx context.Context, now time.Time) error {
	alerts, err := Alerts{s.Store}.List(ctx)
	looked := map[news.Item]bool{}
	for _, a := range alerts {
		for _, event := range a.Events {
			if kind := (news.Item{Event: event, Environment: a.Environment}); !looked[kind] {
				looked[kind], err = true, errors.Join(err, s.lookFor(ctx, kind, now))
			}
		}
	}
	return err
}

func (s *Sender) lookFor(ctx context.Context, item news.Item, now time.Time) (err error) {
	var subjects []int64
	var since time.Time
	switch item.Event {
	case news.Spike:
		since = now.Add(-24 * time.Hour)
		subjects, err = problem.NewInbox(s.Store).Spikes(ctx, item.Environment, now)
	case news.WorseRelease:
		var worse []*health.Release
		worse, err = health.Reader{Store: s.Store, Environment: item.Environment}.Worse(ctx)
		for _, r := range worse {
			subjects = append(subjects, releaseKey(r))
		}
	default: // the inbox logs the rest as they happen
	}
	for i := 0; i < len(subjects) && err == nil; i++ {
		item.Subject = subjects[i]
		err = news.AddOnce(ctx, s.Store, item, since)
	}
	return err
}

// Send posts one message for each alert that has news and is due. They go at the same time, so
// that a slow receiver holds up the others only as long as one post may take.
func (s *Sender) Send(ctx context.Context, now time.Time) error {
	alerts, err := selectAlerts(ctx, s.Store.Reader(), `WHERE due <= $1`, now.UnixMilli())
	errs := make([]error, len(alerts))
	var sending sync.WaitGroup
	for i := range alerts {
		sending.Go(func() { errs[i] = s.send(ctx, &alerts[i], now) })
	}
	sending.Wait()
	return errors.Join(append(errs, err)...)
}

func (s *Sender) send(ctx context.Context, a *Alert, now time.Time) error {
	items, err := news.After(ctx, s.Store.Reader(), a.told)
	if len(items) == 0 {
		return err
	}
	last := items[len(items)-1].ID
	items = slices.DeleteFunc(items, func(item news.Item) bool {
		return item.Environment != a.Environment || !slices.Contains(a.Events, item.Event) || now.Sub(item.Created) > webhook.StaleAfter
	})
	var m *webhook.Message
	if len(items) > 0 {
		if now.Sub(items[0].Created) < gatherTime {
			return nil
		} else if m, err = s.compose(ctx, a, items, cmp.Or(s.Site, a.target.Site)); err != nil {
			return err
		}
	}
	if m == nil {
		_, err := s.update(ctx, a, `told = $4`, last)
		return err
	}
	quietUntil := now.Add(QuietTime).UnixMilli()
	if claimed, err := s.update(ctx, a, `due = $4`, quietUntil); !claimed {
		return err
	}
	// Shutdown does not cancel the post, or the message might be sent twice.
	ctx, a.due = context.WithoutCancel(ctx), quietUntil
	failure := a.receiver().Post(ctx, m)
	if failure == nil {
		_, err = s.update(ctx, a, `told = $4, failures = 0, tried = $5, reason = ''`, last, now.UnixMilli())
		return err
	}
	pause, _ := webhook.Backoff(failure, a.failures+1)
	slog.WarnContext(ctx, "an alert failed", "alert", a.Name, "retry_in", pause, "error", failure)
	_, err = s.update(ctx, a, `due = $4, failures = failures + 1, tried = $5, reason = $6`, now.Add(pause).UnixMilli(), now.UnixMilli(), failure.Error())
	return err
}

// update sets columns, from $4 on, unless another server has dealt with the alert since it was read.
func (s *Sender) update(ctx context.Context, a *Alert, columns string, args ...any) (updated bool, _ error) {
	err := s.Store.Write(ctx, func(tx *store.Tx) (err error) {
		updated, err = tx.Changes(`UPDATE alerts SET `+columns+` WHERE id = $1 AND told = $2 AND due = $3`, append([]any{a.ID, a.told, a.due}, args...)...)
		return err
	})
	return updated && err == nil, err
}
