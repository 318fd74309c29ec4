// Package problem owns the inbox: it groups the crashes, broken invariants and
// divergences of recordings by cause, keeps players' reports, remembers what
// people decide about both, and tells a webhook what is new.
//
// [Filer] fills the tables from clients' reports and errors, and [Deriver] from reruns.
// [Inbox] reads and changes them, and [Webhook] empties the outbox.
package problem

import (
	"time"

	"github.com/tidemark-replay/tidemark/internal/problem/sourcemaps"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// The limits that keep what clients invent from growing the inbox.
const (
	// MaxOpen is how many problems may be open that clients told of, and how many
	// that reruns found. Each has its own allowance, so that invented errors cannot
	// crowd out a proven fault. Each client has a share of both. Further causes go to the
	// [Overflow] problem.
	MaxOpen = 200
	// MaxUnread is how many unread reports one client may have. Further ones are [Excess].
	MaxUnread = 50
	// maxCauses and maxReports are per recording, and maxLabels per facet of a problem.
	maxCauses  = 10
	maxReports = 20
	maxLabels  = 100

	// MaxTitleRunes and MaxNoteRunes also bound what people write.
	MaxTitleRunes = 200
	MaxNoteRunes  = 4000
)

// The releases of the games that "serve --demo" makes.
const (
	DemoRelease        = "demo"
	EarlierDemoRelease = "demo (earlier)"
)

// IsDemo reports whether a release is one of the demo's.
func IsDemo(release string) bool { return release == DemoRelease || release == EarlierDemoRelease }

// Kind is the way in which a problem shows.
type Kind string

// The kinds of problem.
const (
	Script     Kind = "script"
	Load       Kind = "load"
	Panic      Kind = "panic"
	Invariant  Kind = "invariant"
	Divergence Kind = "divergence"
	// Watched is a condition that a person has said must never hold.
	Watched Kind = "watch"
	// Reported is a problem that a person started from a player's report.
	Reported Kind = "report"
	// Overflow is the one problem that holds the causes which found no room.
	Overflow Kind = "overflow"
)

// Kinds lists them.
var Kinds = []Kind{Panic, Script, Load, Invariant, Watched, Divergence, Reported, Overflow}

// Status is what people have decided about a problem.
type Status string

// The statuses.
const (
	Open     Status = "open"
	Resolved Status = "resolved"
	Ignored  Status = "ignored"
)

// Statuses lists them.
var Statuses = []Status{Open, Resolved, Ignored}

// Source is what says that a recording has a problem.
type Source string

// The sources.
const (
	FromRerun  Source = "rerun"
	FromClient Source = "client"
	FromReport Source = "report"
	FromWatch  Source = "watch"
)

// Problem is one cause, with the counts of the recordings that have it.
type Problem struct {
	ID int64
	Cause
	Status Status
	// Assignee is the id of the person who has taken it on, or 0.
	Assignee int64
	// Reopened says that it came back after it was resolved.
	Reopened bool
	// FixedAfter is the Seq of the last release without a resolved problem's fix,
	// and Newest that of the newest release that has had it.
	FixedAfter, Newest int64

	Recordings, Players int64
	// Demo says that it has been seen in demo games alone.
	Demo bool
	// FirstSeen and LastSeen are zero if none of its recordings is left.
	FirstSeen, LastSeen time.Time
}

// Inbox reads problems and reports, and makes the changes that people ask for.
// Its methods return [store.ErrNotFound] for an id that names nothing.
type Inbox struct {
	store *store.Store
	maps  sourcemaps.Cache
}

// NewInbox returns the inbox of a database.
func NewInbox(s *store.Store) *Inbox { return &Inbox{store: s} }

// Refusal is a change that cannot be made, in words fit for whoever asked.
type Refusal string

func (r Refusal) Error() string { return string(r) }
