package page

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// version is the latest "page.version" that the player reads.
const version = 1

// The limits of a visit. The script stops well within them.
const (
	maxGames      = 2000
	maxVisitBytes = 32 << 20
	maxSteps      = 5_000_000
)

var (
	// ErrIncomplete is matched by the error of a visit that lacks an earlier part, which may yet arrive.
	ErrIncomplete = errors.New("an earlier part of its visit is missing")
	// ErrUnplayable is matched by an error that another try would give again.
	ErrUnplayable = errors.New("it cannot be rerun")
)

// Unplayable returns an error that matches [ErrUnplayable].
func Unplayable(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrUnplayable, fmt.Sprintf(format, args...))
}

// Visit is a game with all that came before it since the page was loaded.
type Visit struct {
	// Recordings ends with the game itself.
	Recordings []*replay.Recording
	// payloads holds the steps as JSON.
	payloads []json.RawMessage
}

// A Finder returns the recording that has an id, or nil.
type Finder func(ctx context.Context, id string) (*replay.Recording, error)

// InStore finds stored recordings.
func InStore(db *store.Store) Finder {
	return func(ctx context.Context, id string) (*replay.Recording, error) {
		stored, err := db.Load(ctx, id)
		if errors.Is(err, store.ErrNotFound) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		return stored.Recording()
	}
}

// InList finds recordings in a list.
func InList(recordings []*replay.Recording) Finder {
	return func(_ context.Context, id string) (*replay.Recording, error) {
		if i := slices.IndexFunc(recordings, func(r *replay.Recording) bool { return r.Start.ID == id }); i >= 0 {
			return recordings[i], nil
		}
		return nil, nil
	}
}

// LoadVisit finds the games before one, and checks that no step is missing.
func LoadVisit(ctx context.Context, game *replay.Recording, find Finder) (*Visit, error) {
	if found := gjson.Get(game.Start.Raw, "page.version").Int(); found != version {
		return nil, Unplayable("its script is of version %d, and this release reads version %d; upgrade Tidemark", found, version)
	}
	v := &Visit{Recordings: []*replay.Recording{game}}
	for bytes, id := 0, Before(&game.Start); id != ""; {
		earlier, err := find(ctx, id)
		// The seed is known only to the player, so nobody else can put a game after theirs.
		if err != nil {
			return nil, err
		} else if earlier == nil || earlier.Start.Seed != game.Start.Seed || earlier.Start.Build != game.Start.Build || !hasEnded(earlier) {
			return nil, fmt.Errorf("%w: the game before it, %.8s", ErrIncomplete, id)
		}
		for i := range earlier.Lines {
			bytes += len(earlier.Lines[i].Raw)
		}
		if bytes > maxVisitBytes || len(v.Recordings) == maxGames {
			return nil, Unplayable("its visit has more than %d games or %d MB", maxGames, maxVisitBytes>>20)
		}
		v.Recordings, id = append(v.Recordings, earlier), Before(&earlier.Start)
	}
	slices.Reverse(v.Recordings)
	if path := v.page("path").Str; !fs.ValidPath(path) || !IsHTML(path) {
		return nil, Unplayable("its start line names no page")
	}
	return v, v.readSteps()
}

func hasEnded(recording *replay.Recording) bool {
	return slices.ContainsFunc(recording.Lines, func(line replay.Line) bool { return line.Type == replay.EndLine })
}

func (v *Visit) readSteps() error {
	var steps int64
	var parts strings.Builder
	for _, recording := range v.Recordings {
		for i := range recording.Lines {
			if recording.Lines[i].Type != replay.StepsLine {
				continue
			}
			payload := recording.Lines[i].Raw
			if part := gjson.Get(payload, "part"); part.Exists() {
				parts.WriteString(part.Str)
				if gjson.Get(payload, "more").Bool() {
					continue
				}
				payload = parts.String()
				parts.Reset()
			}
			count := gjson.Get(payload, "count").Int()
			switch from := gjson.Get(payload, "from").Int(); {
			case gjson.Get(payload, "from").Type != gjson.Number:
				return Unplayable(`"from" in its line %d is not a number`, recording.Lines[i].N)
			case !gjson.Valid(payload) || count < 0 || count > maxSteps-steps || from < steps:
				return Unplayable("the steps in its line %d are damaged", recording.Lines[i].N)
			case from > steps:
				return fmt.Errorf("%w: steps %d to %d", ErrIncomplete, steps+1, from)
			}
			steps, v.payloads = steps+count, append(v.payloads, json.RawMessage(payload))
		}
	}
	return nil
}

// Game returns the recording that the visit leads to.
func (v *Visit) Game() *replay.Recording { return v.Recordings[len(v.Recordings)-1] }

// page returns a field of the first start line's "page".
func (v *Visit) page(field string) gjson.Result {
	return gjson.Get(v.Recordings[0].Start.Raw, "page."+field)
}

// Page returns the name of the file that was played.
func (v *Visit) Page() string { return v.page("path").Str }

// Address returns the page's address within its build, with the part of its query that was recorded.
func (v *Visit) Address() string {
	address := url.URL{Path: v.Page()}
	if query, err := url.Parse(v.page("query").Str); err == nil {
		address.RawQuery, address.Fragment = query.RawQuery, query.Fragment
	}
	return address.String()
}

// Window returns the size of the player's window when the page was loaded.
func (v *Visit) Window() (width, height int) {
	const least, most = 100, 8192
	client := v.Recordings[0].Start.Client
	return min(max(client.Width, least), most), min(max(client.Height, least), most)
}

// Length returns about how long the visit had lasted by the end of the game's recording.
func (v *Visit) Length() time.Duration {
	const longest = 4 * time.Hour
	before := gjson.Get(v.Game().Start.Raw, "page.began").Int() - v.page("began").Int()
	own := time.Duration(LastTick(v.Game())) * time.Second / engine.TicksPerSecond
	return min(time.Duration(min(max(before, 0), longest.Milliseconds()))*time.Millisecond+own, longest)
}

// LastTick returns the latest tick that a recording has steps for, which may be after its end.
func LastTick(recording *replay.Recording) (tick int64) {
	for i := range recording.Lines {
		if line := &recording.Lines[i]; line.Type == replay.StepsLine {
			tick = max(tick, min(gjson.Get(line.Raw, "until").Int(), replay.MaxTick))
		} else if line.Type == replay.TurnLine || line.Type == replay.EndLine {
			tick = max(tick, line.Tick)
		}
	}
	return tick
}

// ForPlayer returns the visit as the player script takes it, to be run on a build.
func (v *Visit) ForPlayer(build string) map[string]any {
	game, claims := v.Game(), []json.RawMessage{}
	for i := range game.Lines {
		if line := &game.Lines[i]; line.Type == replay.TurnLine || line.Type == replay.EndLine || line.Type == replay.LevelLine {
			// A file may spell these in other ways, and the player compares them strictly.
			claim := withFields(line, map[string]any{"type": line.Type, "tick": line.Tick,
				"turn": line.Claim.Turn, "score": line.Claim.Score, "outcome": line.Claim.Outcome})
			claims = append(claims, claim)
		}
	}
	return map[string]any{
		"seed": strconv.FormatUint(game.Start.Seed, 10), "page": json.RawMessage(v.page("@this").Raw),
		"payloads": append([]json.RawMessage{}, v.payloads...), "claims": claims,
		"game": len(v.Recordings) - 1, "began": gjson.Get(game.Start.Raw, "page.began").Int(),
		"otherBuild": build != game.Start.Build,
	}
}
