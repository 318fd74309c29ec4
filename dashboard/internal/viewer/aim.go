package viewer

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/replay"
)

const (
	anglePerRadian = 10_000
	// slackRadians is more than rounding a pointer to a scene pixel can explain.
	slackRadians = 0.03
	// tapRadians is more than a thumb slips between two frames.
	tapRadians = 0.3
)

// reading is what the pointer and the guide of a turn's input say.
type reading struct {
	text string
	// odd says that the shot did not go where the player was led to expect.
	odd   bool
	marks []engine.Mark
}

// readAim compares the player's pointer and guide with where the shot went. lastAim is
// the angle of the shot before.
func readAim(r *run, t *turn, input *replay.Line, lastAim int64) (read reading) {
	var sentences []string
	say := func(odd bool, format string, args ...any) {
		sentences, read.odd = append(sentences, fmt.Sprintf(format, args...)), read.odd || odd
	}
	angle, arg := aimOf(r.info, input.Input)
	nouns := r.info.Nouns()
	move := nouns.Turn.Singular

	if pointer := input.Pointer(); pointer != nil {
		say(false, "Made by %s.", ui.Clip(pointer.Type, 12))
		if pointer.At != nil {
			read.marks = append(read.marks, engine.Mark{Role: markPointer, At: *pointer.At, Label: ui.Clip(pointer.Type, 12)})
			if off := offPointer(t, *pointer.At, angle, arg); off > slackRadians {
				say(true, "The %s left %s away from the pointer, so the page may map the screen wrongly.", move, degrees(off))
			}
		}
	}

	if guide := input.Guide(); guide != nil {
		same := slices.Equal(guide.Place, t.Landed)
		slip := angleBetween(radians(guide.Angle), radians(angle))
		tapped := arg != nil && slip > 0 && (slip > tapRadians || guide.Angle == lastAim)
		if guide.At != nil && !same && !tapped {
			read.marks = append(read.marks, engine.Mark{Role: markGuide, At: *guide.At, Radius: 12 * engine.Pixel, Place: guide.Place, Label: "guide"})
		}
		landed, _ := r.info.Measure(engine.MeasureLanded)
		shown := cmp.Or(landed.Empty, "a miss")
		if len(guide.Place) > 0 {
			shown = replay.PlaceName(guide.Place)
		}
		switch {
		case same:
			say(false, "It went where the guide showed.")
		case tapped:
			say(false, "It was too quick a tap for the guide to follow.")
		case r.newRowBetween(guide.Tick, t.Began):
			say(true, "The guide showed %s, but a new row came between the guide and the %s.", shown, move)
		case arg != nil && slip > 0:
			say(true, "The guide showed %s, but the aim slipped by %s before the release.", shown, degrees(slip))
		case guide.Tick == t.Began && (t.Tick == t.Began || len(t.Landed) > 1):
			// A cell stays put during a flight. A place in a chain need not.
			say(true, "The guide showed %s, with the same aim in the same tick.", shown)
		default:
			say(false, "The guide showed %s, and the %s moved on before the %s arrived.", shown, nouns.Piece.Plural, move)
		}
	}
	read.text = strings.Join(sentences, " ")
	return read
}

// aimOf returns an input's angle and that argument's description, or nil if it has
// no angle.
func aimOf(info *engine.Info, in engine.Input) (int64, *engine.Arg) {
	if action := info.Action(in.Action); action != nil {
		for i := range min(len(action.Args), len(in.Args)) {
			if action.Args[i].Angle {
				return in.Args[i], &action.Args[i]
			}
		}
	}
	return 0, nil
}

// offPointer returns the radians between a shot and the way to the pointer. It is 0
// where the two need not agree: at the limit of the aim, or right by the shooter.
func offPointer(t *turn, pointer engine.Point, angle int64, arg *engine.Arg) float64 {
	path := t.mark(engine.MarkPath)
	if arg == nil || angle <= arg.Min || angle >= arg.Max || path == nil || len(path.Path) == 0 {
		return 0
	}
	across, up := float64(pointer.X-path.Path[0].X), float64(path.Path[0].Y-pointer.Y)
	if math.Hypot(across, up) < float64(50*engine.Pixel) {
		return 0
	}
	return angleBetween(math.Atan2(across, up), radians(angle))
}

func radians(angle int64) float64 { return float64(angle) / anglePerRadian }

func angleBetween(a, b float64) float64 { return math.Abs(math.Remainder(a-b, 2*math.Pi)) }

func degrees(radians float64) string { return fmt.Sprintf("%.1f°", radians*180/math.Pi) }

// bearing gives an aim in words.
func bearing(angle int64) string {
	switch {
	case angle < 0:
		return degrees(-radians(angle)) + " left"
	case angle > 0:
		return degrees(radians(angle)) + " right"
	default:
		return "straight up"
	}
}
