package alert

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"net/url"
	"slices"

	"github.com/tidemark-replay/tidemark/internal/health"
	"github.com/tidemark-replay/tidemark/internal/news"
	"github.com/tidemark-replay/tidemark/internal/problem"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/text/terminal"
	"github.com/tidemark-replay/tidemark/internal/webhook"
)

// maxItems is how many pieces of news a message spells out. It counts the rest.
const maxItems = 5

// byImportance orders a burst, so that a flood of reports cannot hide a bad release.
var byImportance = []news.Event{news.WorseRelease, news.Spike, news.Reopened, news.NewProblem, news.Report}

// describedItem is a piece of news in words.
type describedItem struct {
	event news.Event
	// id is that of the problem or the report.
	id int64
	webhook.Item
}

// compose returns the message for some news, or nil if all that it is about has gone.
func (s *Sender) compose(ctx context.Context, a *Alert, items []news.Item, site string) (*webhook.Message, error) {
	id, count := fmt.Sprintf("%d-%d", items[0].ID, items[len(items)-1].ID), len(items)
	slices.SortStableFunc(items, func(a, b news.Item) int {
		return slices.Index(byImportance, a.Event) - slices.Index(byImportance, b.Event)
	})
	var list []describedItem
	for i := 0; i < len(items) && len(list) < maxItems; i++ {
		if t, err := s.describe(ctx, &items[i], site); errors.Is(err, store.ErrNotFound) {
			count--
		} else if err != nil {
			return nil, err
		} else {
			list = append(list, t)
		}
	}
	if list == nil {
		return nil, nil
	}
	inbox := site + "/dashboard?" + url.Values{"environment": {a.Environment}}.Encode()
	for ; ; list = list[:len(list)-1] {
		if m := a.message(id, list, count, inbox); m.Fits() || len(list) == 1 {
			return m, nil
		}
	}
}

// message spells out the first of count pieces of news, and links to the rest.
func (a *Alert) message(id string, list []describedItem, count int, rest string) *webhook.Message {
	m, fields := &webhook.Message{}, []map[string]any(nil)
	for _, t := range list {
		fields = append(fields, map[string]any{"event": t.event, "id": t.id, "heading": t.Heading, "subject": t.Subject, "url": t.URL})
		if a.Environment != store.Production {
			t.Subject = "(" + a.Environment + ") " + t.Subject
		}
		m.Items = append(m.Items, t.Item)
	}
	if count > len(list) {
		m.Items = append(m.Items, webhook.Item{Heading: fmt.Sprintf("And %d more", count-len(list)), URL: rest})
	}
	m.Fields = map[string]any{"id": fmt.Sprintf("alert-%d-%s", a.ID, id), "alert": a.Name, "environment": a.Environment, "count": count, "items": fields}
	return m
}

// describe returns [store.ErrNotFound] for a subject that has been deleted, or a release that is no longer worse.
func (s *Sender) describe(ctx context.Context, item *news.Item, site string) (describedItem, error) {
	inbox := problem.NewInbox(s.Store)
	switch item.Event {
	case news.Report:
		r, err := inbox.Report(ctx, item.Subject)
		return describedItem{item.Event, r.ID, r.Item(site)}, err
	case news.WorseRelease:
		worse, err := health.Reader{Store: s.Store, Environment: item.Environment}.Worse(ctx)
		r, err := store.Only(slices.DeleteFunc(worse, func(r *health.Release) bool { return releaseKey(r) != item.Subject }), err)
		if err != nil {
			return describedItem{}, err
		}
		return describedItem{item.Event, 0, releaseItem(r, item.Environment, site)}, nil
	default:
		p, err := inbox.Problem(ctx, item.Subject)
		return describedItem{item.Event, p.ID, p.Item(item.Event, site)}, err
	}
}

func releaseKey(r *health.Release) int64 {
	hash := fnv.New64a()
	hash.Write([]byte(r.Game + "\x00" + r.Name))
	return int64(hash.Sum64())
}

func releaseItem(r *health.Release, environment, site string) webhook.Item {
	what, now, before := "free of crashes", r.CrashFree.Value, r.Before.CrashFree.Value
	if crashFree, _ := r.Trends(); crashFree != health.Worse {
		what, now, before = "verified", r.Verified.Value, r.Before.Verified.Value
	}
	return webhook.Item{
		Heading: "A worse release in Tidemark",
		Subject: terminal.Safe(fmt.Sprintf("%s %s: %.1f%% of games are %s, against %.1f%% in %s", r.Game, r.Name, 100*now, what, 100*before, r.Before.Name)),
		URL:     site + "/dashboard/releases?" + url.Values{"game": {r.Game}, "environment": {environment}}.Encode(),
	}
}
