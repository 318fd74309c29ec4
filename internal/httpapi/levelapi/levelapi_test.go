package levelapi

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5"

	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/design/levels"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/testkit/dbtest"
	"github.com/tidemark-replay/tidemark/replay"
)

func TestAPageGameOfAnyNameGetsItsLevels(t *testing.T) {
	db, err := store.Open(t.Context(), dbtest.New(t))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	publisher, router := &levels.Publisher{Store: db, Builds: &replay.Builds{}}, chi.NewRouter()
	Routes(router, publisher)
	level := field.Value{}.With("name", field.StringValue("first"))
	for _, game := range []string{"dodge", "2048", strings.Repeat("a", 64)} {
		if _, err := db.AddPageBuild(t.Context(), []byte(game), game, nil, store.Origin{}); err != nil {
			t.Fatal(err)
		}
		if _, err := publisher.Publish(t.Context(), game, level, levels.Everyone, levels.AnyVersion); err != nil {
			t.Fatal(err)
		}
		answer := httptest.NewRecorder()
		router.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "/api/v1/levels/"+game, nil))
		if answer.Code != http.StatusOK || !strings.Contains(answer.Body.String(), `"name":"first"`) {
			t.Errorf("%s gets %d: %s", game, answer.Code, answer.Body)
		}
	}
}
