// Package alert owns the alerts that people set in the dashboard: each posts some kinds of
// [news] of one environment to an address. [Alerts] changes them, and [Sender] runs them.
package alert

import (
	"context"
	"database/sql"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tidemark-replay/tidemark/internal/news"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/team"
	"github.com/tidemark-replay/tidemark/internal/text/terminal"
	"github.com/tidemark-replay/tidemark/internal/webhook"
)

// maxAlerts bounds the work of a [Sender].
const maxAlerts = 50

// Alert is a rule and the target to which it posts. Its address is a secret, of which it gives only the host.
type Alert struct {
	ID   int64
	Name string
	Rule
	// Tried is when it last posted, or zero. Reason says in one short line why that failed, if it did.
	Tried  time.Time
	Reason string

	target    Target
	told, due int64
	failures  int
}

// Rule is what an alert tells of.
type Rule struct {
	Environment string
	Events      []news.Event
}

// Target is where an alert posts.
type Target struct {
	Address string
	// Format is found from the address if it is empty.
	Format webhook.Format
	// Site is what its links lead to if the server has no public address.
	Site string
}

func (a *Alert) address() *url.URL {
	address, _ := url.Parse(a.target.Address) // it was checked when it was stored
	return address
}

func (a *Alert) receiver() *webhook.Receiver {
	return webhook.NewReceiver(a.address(), a.target.Format)
}

// Host returns the host of the alert's address.
func (a *Alert) Host() string { return a.address().Host }

// Format returns the shape of its messages.
func (a *Alert) Format() webhook.Format { return a.receiver().Format }

// Alerts reads and changes a database's alerts. Its methods return [store.ErrNotFound] for an id
// that names none, and a [*team.Refusal] for a value that will not do.
type Alerts struct{ Store *store.Store }

func selectAlerts(ctx context.Context, q store.Querier, rest string, args ...any) ([]Alert, error) {
	return store.Collect(ctx, q, func(rows *sql.Rows, a *Alert) error {
		var events string
		var tried int64
		err := rows.Scan(&a.ID, &a.Name, &a.target.Address, &a.target.Format, &a.target.Site, &a.Environment, &events,
			&a.told, &a.due, &a.failures, &tried, &a.Reason)
		for event := range strings.FieldsSeq(events) {
			a.Events = append(a.Events, news.Event(event))
		}
		a.Tried = store.Moment(tried)
		return err
	}, `SELECT id, name, address, format, site, environment, events, told, due, failures, tried, reason FROM alerts `+rest, args...)
}

func alertWith(ctx context.Context, q store.Querier, id int64) (Alert, error) {
	return store.Only(selectAlerts(ctx, q, `WHERE id = $1`, id))
}

// List returns the alerts, ordered by name.
func (as Alerts) List(ctx context.Context) ([]Alert, error) {
	return selectAlerts(ctx, as.Store.Reader(), `ORDER BY name`)
}

func refuse(field, format string, args ...any) error {
	return &team.Refusal{Field: field, Reason: fmt.Sprintf(format, args...)}
}

// columns returns the rule as it is stored.
func (r Rule) columns() (environment, events string, _ error) {
	var names []string
	for _, event := range news.Events {
		if slices.Contains(r.Events, event) {
			names = append(names, string(event))
		}
	}
	if environment = store.EnvironmentName(r.Environment); environment == store.AllEnvironments {
		return "", "", refuse("environment", "an alert is for one environment")
	}
	return environment, strings.Join(names, " "), nil
}

func (r Rule) equals(other Rule) bool {
	environment, events, _ := r.columns()
	otherEnvironment, otherEvents, _ := other.columns()
	return environment == otherEnvironment && events == otherEvents
}

func (t *Target) check() (err error) {
	const maxBytes = 4096
	if t.Address = strings.TrimSpace(t.Address); !webhook.IsWebAddress(t.Address) || len(t.Address) > maxBytes || !utf8.ValidString(t.Address) {
		return refuse("address", "the address must be a whole one that begins with https:// or http://")
	}
	if t.Format, err = webhook.ParseFormat(string(t.Format)); err != nil {
		return refuse("format", "that is no format: %v", err)
	}
	return nil
}

// Create adds an alert, which tells only of what happens from now on.
func (as Alerts) Create(ctx context.Context, name string, rule Rule, target Target) error {
	name = terminal.Safe(strings.Join(strings.Fields(name), " "))
	environment, events, err := rule.columns()
	switch {
	case err != nil:
		return err
	case name == "" || utf8.RuneCountInString(name) > team.MaxNameRunes:
		return refuse("name", "an alert needs a name of up to %d characters", team.MaxNameRunes)
	case events == "":
		return refuse("events", "tick at least one thing to be told of")
	}
	if err := target.check(); err != nil {
		return err
	}
	return as.Store.Write(ctx, func(tx *store.Tx) error {
		all, err := selectAlerts(ctx, tx, "")
		switch i := slices.IndexFunc(all, func(a Alert) bool { return strings.EqualFold(a.Name, name) }); {
		case err != nil || i >= 0 && all[i].target == target && all[i].equals(rule): // the form was sent twice
			return err
		case i >= 0:
			return refuse("name", "there is an alert of that name already")
		case len(all) >= maxAlerts:
			return refuse("name", "there are %d alerts, which is the most; delete one first", maxAlerts)
		}
		told, err := news.Last(ctx, tx)
		if err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, `INSERT INTO alerts (name, address, format, site, environment, events, told) VALUES ($1, $2, $3, $4, $5, $6, $7)`,
			name, target.Address, string(target.Format), target.Site, environment, events, told); err != nil {
			return err
		}
		return team.Audit(ctx, tx, team.Alerting, "added the alert “%s”, which posts to %s", name, (&Alert{target: target}).Host())
	})
}

// SetRule changes what an alert tells of. With no events it is paused.
func (as Alerts) SetRule(ctx context.Context, id int64, rule Rule) error {
	environment, events, err := rule.columns()
	if err != nil {
		return err
	}
	return as.change(ctx, id, "changed what the alert “%s” tells of", `UPDATE alerts SET environment = $2, events = $3 WHERE id = $1`, environment, events)
}

// SetTarget changes where an alert posts. What has failed is sent there at once.
func (as Alerts) SetTarget(ctx context.Context, id int64, target Target) error {
	if err := target.check(); err != nil {
		return err
	}
	return as.change(ctx, id, "gave the alert “%s” a new address",
		`UPDATE alerts SET address = $2, format = $3, site = $4, due = 0, failures = 0, tried = 0, reason = '' WHERE id = $1`,
		target.Address, string(target.Format), target.Site)
}

// Delete removes an alert.
func (as Alerts) Delete(ctx context.Context, id int64) error {
	return as.change(ctx, id, "deleted the alert “%s”", `DELETE FROM alerts WHERE id = $1`)
}

// change runs a statement whose first argument is the id. The action has a place for the alert's name.
func (as Alerts) change(ctx context.Context, id int64, action, statement string, args ...any) error {
	return as.Store.Write(ctx, func(tx *store.Tx) error {
		a, err := alertWith(ctx, tx, id)
		if err != nil {
			return err
		} else if _, err := tx.ExecContext(ctx, statement, append([]any{id}, args...)...); err != nil {
			return err
		}
		return team.Audit(ctx, tx, team.Alerting, action, a.Name)
	})
}

// Test posts a message that says it is a test, and notes how that went in [Alert.Reason]. A second
// test within a moment of the first is taken for a double click.
func (as Alerts) Test(ctx context.Context, id int64) error {
	const moment = 2 * time.Second
	var a Alert
	var repeated bool
	now := time.Now()
	if err := as.Store.Write(ctx, func(tx *store.Tx) (err error) {
		a, err = alertWith(ctx, tx, id)
		if repeated = now.Sub(a.Tried) < moment; err == nil && !repeated {
			_, err = tx.ExecContext(ctx, `UPDATE alerts SET tried = $2, reason = 'it has not answered yet' WHERE id = $1`, id, now.UnixMilli())
		}
		return err
	}); err != nil || repeated {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	item := webhook.Item{Heading: "A test of an alert in Tidemark", Subject: a.Name, URL: a.target.Site + "/dashboard/alerts"}
	failure := a.receiver().Post(ctx, a.message(fmt.Sprint("test-", now.UnixMilli()), []describedItem{{"test", 0, item}}, 1, ""))
	return as.Store.Write(ctx, func(tx *store.Tx) error {
		_, err := tx.ExecContext(ctx, `UPDATE alerts SET reason = $2 WHERE id = $1`, id, reasonOf(failure))
		return err
	})
}

func reasonOf(failure error) string {
	if failure == nil {
		return ""
	}
	return failure.Error()
}
