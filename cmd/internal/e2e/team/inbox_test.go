package team

import (
	"net/http"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/replay"
)

func TestEachChangeCarriesItsAuthor(t *testing.T) {
	s := start(t)
	developer, designer := s.join("The developer <dev@example.com>", "developer"), s.join("The designer <design@example.com>", "designer")
	game := s.game(replay.Start{}, failure("first"), failure("second"))
	s.add(game)

	s.send(developer, 303, "/dashboard/problems/1/assignee", "assignee", "1")
	s.send(developer, 303, "/dashboard/problems/1/notes", "text", "Looking")
	has(t, "mine", s.as(developer, "/dashboard?assignee=me").Body, ">first<", "!>second<")
	has(t, "another's mine", s.as(designer, "/dashboard?assignee=me").Body, "!>first<")
	has(t, "a token's mine", s.Do(http.MethodGet, "/dashboard?assignee=me", s.Token, "").Body, "A token has no problems")
	equal(t, "in the API", s.list("problems", "assignee=1")[0].Assignee.Name, "The developer")
	has(t, "to a stranger", s.send(developer, 400, "/dashboard/problems/2/assignee", "assignee", "9").Body, "not in the team")

	token := shownSecret.FindStringSubmatch(s.send("", 200, "/dashboard/tokens", "name", "ci", "role", "developer").Body)[1]
	equal(t, "resolving", s.Do(http.MethodPatch, "/api/v1/problems/1", token, `{"status":"Resolved"}`).Status, 200)
	has(t, "its page", s.Get("/dashboard/problems/1"), "Assigned to</b> The developer", `Looking</p>`, `"author">The developer`, `"author">the token “ci”`)

	s.send("", 303, "/dashboard/people/remove", "email", "dev@example.com")
	equal(t, "unassigned, once they have left", len(s.list("problems", "assignee=none&status=resolved")), 1)

	s.send(designer, 303, "/dashboard/recordings/"+game.Start.ID+"/notes", "text", "Here", "tick", "5")
	has(t, "a pinned note", s.Get("/dashboard/recordings/"+game.Start.ID), "by The designer")
	s.send(designer, 303, "/dashboard/levels/publish", "game", "bubbletrouble", "level", `{"name":"mine"}`)
	s.send("", 303, "/dashboard/levels/rollback", "game", "bubbletrouble", "name", "mine")
	has(t, "published levels", s.Get("/dashboard/levels?game=bubbletrouble"), "by The designer", "!by the full")
	equal(t, "deleting", s.Do(http.MethodDelete, "/api/v1/recordings/"+game.Start.ID, s.Token, "").Status, 204)
	has(t, "the log", s.Get("/dashboard/audit"), "design@example.com</b> published revision", "the full token</b> rolled back the level “mine”", "deleted 1 recording with the reference 00000001")
	has(t, "one topic", s.Get("/dashboard/audit?topic=deletion"), "deleted 1", "!published revision")
}

func TestATicketKeepsAClientsTextInCode(t *testing.T) {
	s := start(t)
	s.add(s.game(replay.Start{Release: "`x` @team"}, failure("``` @everyone [a](b)\n# heading")))
	ticket := s.Get("/dashboard/problems/1/ticket.md")
	for _, want := range []string{"# ```` ``` @everyone", "\n````\n``` @everyone [a](b)\n# heading\n````\n", "`` `x` @team `` (1)", "](" + s.URL + "/dashboard/problems/1)"} {
		if !strings.Contains(ticket, want) {
			t.Errorf("want %q in:\n%s", want, ticket)
		}
	}
}

func TestALoneDeveloperSeesNothingOfTeams(t *testing.T) {
	s := start(t)
	s.add(s.game(replay.Start{}, failure("it broke")))
	s.send("", 303, "/dashboard/problems/1/notes", "text", "Looking")
	for _, path := range []string{"", "/problems/1", "/recordings", "/reports", "/analytics", "/releases"} {
		has(t, path, s.Get("/dashboard"+path), "!Assigned", "!Environment", `!"author"`)
	}
}
