package levels

import (
	"testing"

	"github.com/tidemark-replay/tidemark/engine/field"
)

func FuzzFormat(f *testing.F) {
	f.Add(`{"name":"a \"b\"","board":["R G B","- - Y"],"tide":{"first":6.5,"none":null,"empty":[]},"path":[[1,2],[3,4]]}`)
	f.Add(`[1000000,2000000,3000000,"a",4000000,5000000,6000000,7000000,8000000,9000000,{}]`)
	f.Fuzz(func(t *testing.T, text string) {
		level, err := field.ParseJSON(text)
		if err != nil {
			return
		}
		if again, err := field.ParseJSON(Format(level)); err != nil || again.String() != level.String() {
			t.Errorf("%s is written as %s: %v", level, Format(level), err)
		}
	})
}
