package viewer

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
)

// The choices of build, beside a stored build's name.
const (
	ownBuild     = ""
	currentBuild = "current"
	bothBuilds   = "both"
)

// unset stands for a number that was not given.
const unset = -1

// request is what the address asks to see.
type request struct {
	// report is a report's line number.
	tick, turn, report int64
	build              string
}

func readRequest(r *http.Request) (request, error) {
	numbers, err := readNumbers(r, "tick", "turn", "report")
	asked := request{numbers["tick"], numbers["turn"], numbers["report"], r.FormValue("build")}
	if asked.build == "own" {
		asked.build = ownBuild
	}
	if b := asked.build; b != ownBuild && b != currentBuild && b != bothBuilds && !buildName.MatchString(b) {
		return asked, ui.Refuse(http.StatusBadRequest, "The build must be “own”, “current”, “both” or a stored build’s SHA-256.")
	}
	return asked, err
}

func readNumbers(r *http.Request, names ...string) (map[string]int64, error) {
	numbers := map[string]int64{}
	for _, name := range names {
		numbers[name] = unset
		if text := strings.TrimSpace(r.FormValue(name)); text != "" {
			n, err := strconv.ParseUint(text, 10, 31)
			if err != nil {
				return nil, ui.Refuse(http.StatusBadRequest, "“%s” must be a whole number from 0 to 2147483647, but is “%s”.", name, ui.Clip(text, 30))
			}
			numbers[name] = int64(n)
		}
	}
	return numbers, nil
}
