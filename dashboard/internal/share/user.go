package share

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// ErrRevealsUser says that a page game has read the studio's id for its player, so that its steps hold it.
var ErrRevealsUser = errors.New("the game has read the player's user id, from storage or an answer, so a link would reveal it")

// checkUser returns [ErrRevealsUser] if a link to a recording would show the user of any game of its visit.
func checkUser(ctx context.Context, s *store.Store, r *store.Summary) error {
	// A shorter id would be found among any numbers.
	const minUserBytes = 6
	visits, err := store.Visits(ctx, s.Reader(), []int64{r.Seq})
	seqs := []int64{r.Seq}
	for _, game := range slices.Concat(visits...) {
		seqs = append(seqs, game.Seq)
	}
	games, selectErr := store.Select(ctx, s.Reader(), store.Filter{Seqs: seqs})
	users := map[string]bool{}
	for _, game := range games {
		if quoted, _ := json.Marshal(game.User); len(game.User) >= minUserBytes {
			users[game.User], users[strings.Trim(string(quoted), `"`)] = true, true
		}
	}
	if err = errors.Join(err, selectErr); err != nil || len(users) == 0 {
		return err
	}
	for _, game := range games {
		if game.Seq > r.Seq {
			continue
		} else if err := checkGame(ctx, s, game.Seq, users); err != nil {
			return err
		}
	}
	return nil
}

func checkGame(ctx context.Context, s *store.Store, seq int64, users map[string]bool) error {
	stored, err := s.LoadSeq(ctx, seq)
	if err != nil {
		return err
	}
	start, lines, err := stored.Open()
	if err != nil || !page.Is(&start) {
		return err
	}
	holdsUser := func(text string) bool {
		return slices.ContainsFunc(slices.Collect(maps.Keys(users)), func(user string) bool { return strings.Contains(text, user) })
	}
	if holdsUser(page.Public(&replay.Recording{Start: start}).Start.Raw) {
		return ErrRevealsUser
	}
	for line, err := range lines {
		if err != nil {
			return err
		} else if (line.Type == replay.StepsLine || line.Type == replay.TurnLine) && holdsUser(line.Raw) {
			return ErrRevealsUser
		}
	}
	return nil
}
