package health

import (
	"cmp"
	"context"
	"time"

	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// Adoption is which release each of a game's latest players was last on.
type Adoption struct {
	// Players counts them by release, and Total includes those on none that is known.
	Players map[string]int
	Total   int
	// From and To are when the games that were read began.
	From, To time.Time
}

// Adoption reads the day up to a game's newest recording, or as much of it as [sampleGames] covers.
func (h Reader) Adoption(ctx context.Context, game string) (Adoption, error) {
	games, _, err := h.newest(ctx, store.Filter{Game: game})
	a, seen := Adoption{Players: map[string]int{}}, map[int64]bool{}
	for i := range games {
		g := &games[i]
		if a.To = cmp.Or(a.To, g.Received); a.To.Sub(g.Received) > 24*time.Hour {
			break
		}
		a.From = g.Received
		if player := analytics.PlayerHash(g); !seen[player] {
			seen[player] = true
			a.Players[g.Release]++
		}
	}
	a.Total = len(seen)
	return a, err
}
