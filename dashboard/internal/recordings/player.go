package recordings

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/httpapi/params"
	"github.com/tidemark-replay/tidemark/internal/problem"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/text/fold"
	"github.com/tidemark-replay/tidemark/replay"
)

const (
	// progressGames is how many of a player's newest recordings their progress is read from.
	progressGames = 2000
	// A client can invent ids and levels, so a page lists only so many of each.
	maxAliases = 10
	maxLevels  = 100
)

// playerView is the page of one browser's id, or of one of the studio's own.
type playerView struct {
	filter store.Filter
	// games has their newest recordings, and more says that there are older ones.
	games []store.Summary
	more  bool
	// aliases has the ids of the other kind that go with this one, the latest first.
	aliases  []string
	progress []*progress

	// page is the part of the history in view, with its reports and problems by [store.Summary.Seq].
	page     store.Page
	paged    bool
	reports  map[int64][]problem.Report
	problems map[int64][]problem.Problem
}

// progress is how a player has got on with a level, in games that no rerun has faulted.
type progress struct {
	game, level string
	games       int
	// tries counts the games up to the first win, which is nil if there is none.
	tries          int
	firstWin, best *store.Summary
	last           time.Time
}

func isPlayerID(text string) bool { return len(text) == idDigits && params.IsHex(text) }

func (s *Section) player(w http.ResponseWriter, r *http.Request) error {
	ctx, query := r.Context(), r.URL.Query()
	v := &playerView{filter: store.Filter{User: store.UserName(query.Get("user"))}, paged: query.Get("from") != ""}
	if v.filter.User == "" {
		if v.filter.Player = fold.Text(query.Get("player")); !isPlayerID(v.filter.Player) {
			return ui.Refuse(http.StatusBadRequest, "The address names no player. Search for your own id of them, or follow the link in one of their recordings.")
		}
	}
	newest, err := s.store.List(ctx, v.filter, "", progressGames)
	if err != nil {
		return err
	} else if len(newest.Recordings) == 0 {
		return ui.Refuse(http.StatusNotFound, "No recording is of that player. They may have been deleted.")
	}
	v.games, v.more = newest.Recordings, newest.Older != ""
	v.findAliases()
	v.findProgress()
	if v.page, err = s.store.List(ctx, v.filter, store.Cursor(query.Get("from")), pageSize); errors.Is(err, store.ErrBadCursor) {
		return ui.Refuse(http.StatusBadRequest, "The address names a page that this history does not have.")
	} else if err != nil {
		return err
	} else if err := v.readInbox(ctx, problem.NewInbox(s.store)); err != nil {
		return err
	}
	return ui.Render(w, r, playerPage(v))
}

func (v *playerView) findAliases() {
	for i := range v.games {
		alias := v.games[i].User
		if v.filter.User != "" {
			alias = v.games[i].Player
		}
		if alias != "" && len(v.aliases) < maxAliases && !slices.Contains(v.aliases, alias) {
			v.aliases = append(v.aliases, alias)
		}
	}
}

// findProgress lists the levels in the order in which the player came to them.
func (v *playerView) findProgress() {
	byLevel := map[[2]string]*progress{}
	for i := range slices.Backward(v.games) {
		g := &v.games[i]
		key := [2]string{g.Game, g.Level}
		if g.Sandbox != "" || g.Verdict.Failed() || g.Verdict == store.Pending || byLevel[key] == nil && len(byLevel) == maxLevels {
			continue
		} else if byLevel[key] == nil {
			byLevel[key] = &progress{game: g.Game, level: g.Level, best: g}
			v.progress = append(v.progress, byLevel[key])
		}
		p := byLevel[key]
		p.games, p.last = p.games+1, g.Received
		if g.Score > p.best.Score {
			p.best = g
		}
		if g.Outcome == engine.Won && p.firstWin == nil {
			p.firstWin, p.tries = g, p.games
		}
	}
}

func (v *playerView) readInbox(ctx context.Context, inbox *problem.Inbox) (err error) {
	var seqs []int64
	for i := range v.page.Recordings {
		seqs = append(seqs, v.page.Recordings[i].Seq)
	}
	if v.problems, err = inbox.OfRecordings(ctx, seqs); err != nil {
		return err
	}
	reports, err := inbox.ReportsOfAll(ctx, seqs)
	v.reports = map[int64][]problem.Report{}
	for _, report := range reports {
		v.reports[report.Recording.Seq] = append(v.reports[report.Recording.Seq], report)
	}
	return err
}

func (v *playerView) title() string {
	return cmp.Or(ui.Clip(v.filter.User, 60), "Player "+ui.Short(v.filter.Player))
}

func (v *playerView) link(ctx context.Context, path string, query ...string) string {
	return ui.URL(ctx, path, append(query, "user", v.filter.User, "player", v.filter.Player)...)
}

func (v *playerView) hasUnchecked() bool {
	return slices.ContainsFunc(v.games, func(g store.Summary) bool { return g.Verdict == replay.Unchecked })
}

// count writes a sum over the games that were read.
func (v *playerView) count(of func(*store.Summary) int) string {
	sum := 0
	for i := range v.games {
		sum += of(&v.games[i])
	}
	if v.more {
		return ui.Count(sum) + "+"
	}
	return ui.Count(sum)
}
