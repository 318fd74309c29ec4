package alert

import (
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/internal/news"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/testkit/dbtest"
)

func TestANameIsTakenUnlessTheSameFormCameTwice(t *testing.T) {
	db, err := store.Open(t.Context(), dbtest.New(t))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	create := func(events ...news.Event) error {
		return Alerts{Store: db}.Create(t.Context(), "Chat", Rule{Events: events}, Target{Address: "https://chat.example/hook"})
	}
	for range 2 {
		if err := create(news.Report); err != nil {
			t.Fatal(err)
		}
	}
	if err := create(news.Spike); err == nil || !strings.Contains(err.Error(), "name already") {
		t.Errorf("other events under the same name gave %v", err)
	}
}
