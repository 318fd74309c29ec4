package problem

import (
	"fmt"
	"time"

	"github.com/tidemark-replay/tidemark/internal/news"
	"github.com/tidemark-replay/tidemark/internal/webhook"
)

// messageProblem is what the webhook is told of a problem. It holds nothing about any player.
type messageProblem struct {
	ID         int64     `json:"id"`
	Kind       Kind      `json:"kind"`
	Title      string    `json:"title"`
	Game       string    `json:"game,omitempty"`
	Location   string    `json:"place,omitempty"`
	Recordings int64     `json:"recordings"`
	Players    int64     `json:"players"`
	FirstSeen  time.Time `json:"first_seen,omitzero"`
	URL        string    `json:"url,omitempty"`
}

func messageFor(n *notice, p *Problem, site string) *webhook.Message {
	item := p.Item(n.event, site)
	return &webhook.Message{Items: []webhook.Item{item}, Fields: map[string]any{
		// The id is the same in every attempt, so that a receiver can drop a repeat.
		"id":      fmt.Sprintf("%d-%s-%d", n.problem, n.event, n.created),
		"event":   n.event,
		"problem": messageProblem{p.ID, p.Kind, p.Title, p.Game, p.Location, p.Recordings, p.Players, p.FirstSeen, item.URL},
	}}
}

var headings = map[news.Event]string{news.NewProblem: "New", news.Reopened: "Reopened", news.Spike: "A spike of"}

// Item tells of an event of the problem, with a link if the site's address is not empty.
func (p *Problem) Item(event news.Event, site string) webhook.Item {
	return newItem(fmt.Sprintf("%s problem %d in Tidemark", headings[event], p.ID), p.Game, p.Title, site, "problems", p.ID)
}

// Item tells of the report, as [Problem.Item] does. It has the start of what the player wrote.
func (r *Report) Item(site string) webhook.Item {
	return newItem(fmt.Sprintf("Player’s report %d in Tidemark", r.ID), r.Recording.Game, clip(r.Text, MaxTitleRunes), site, "reports", r.ID)
}

func newItem(heading, game, text, site, section string, id int64) webhook.Item {
	item := webhook.Item{Heading: heading, Subject: text}
	if game != "" {
		item.Subject = oneLine(game, MaxTitleRunes) + ": " + text
	}
	if site != "" {
		item.URL = fmt.Sprintf("%s/dashboard/%s/%d", site, section, id)
	}
	return item
}
