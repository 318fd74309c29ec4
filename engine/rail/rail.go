// Package rail owns the rules of Rail: a chain of balls is pushed along a track
// towards a hole, and the player shoots more into it to pop runs of three.
//
// The package draws nothing and keeps no clock. [Definition] gives the game to
// the platform, and [Game] is the same game for use alone. Lengths are
// [engine.Length] and time is in ticks, [engine.TicksPerSecond] to the second.
package rail

import (
	"errors"
	"strings"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/engine/internal/fixed"
	"github.com/tidemark-replay/tidemark/engine/internal/track"
)

// Game is a game of Rail. The same level, seed and calls always give the same
// game. It is not safe for concurrent use.
type Game struct {
	level field.Value
	rules *game
	log   engine.Log
}

// View is what there is to draw.
type View struct {
	engine.Status
	// Balls are those on the track, front ball first. A ball's Kind is its colour.
	Balls   []engine.Piece
	Shots   []engine.Shot
	Shooter engine.Shooter
	// Progress is how far the front ball has come, from 0 to 100 at the hole.
	Progress int
}

// New starts a game. The level is a built-in level's name, a level as JSON, or
// "" for the first built-in level.
func New(level string, seed uint64) (*Game, error) {
	var ref field.Value
	if text := strings.TrimSpace(level); strings.HasPrefix(text, "{") {
		var err error
		if ref, err = field.ParseJSON(level); err != nil {
			return nil, errors.New("level: " + err.Error())
		}
	} else if text != "" {
		ref = field.StringValue(text)
	}
	return start(ref, seed)
}

func start(ref field.Value, seed uint64) (*Game, error) {
	value, err := Definition().Level(ref)
	if err != nil {
		return nil, err
	}
	l, err := track.Load(value, len(kinds), false)
	if err != nil {
		return nil, errors.New("level: " + err.Error())
	}
	return &Game{level: value, rules: checkedLevel{l}.start(seed)}, nil
}

// Aim turns the shooter to an angle in ten-thousandths of a radian, 0 straight
// up and positive to the right.
func (g *Game) Aim(angle int64) { g.input(track.ActionAim, angle) }

// AimAt turns the shooter towards a point.
func (g *Game) AimAt(p engine.Point) {
	const far = 1 << 31 // the most that Angle takes
	for p.X > far || p.X < -far || p.Y > far || p.Y < -far {
		p.X, p.Y = p.X/2, p.Y/2
	}
	g.Aim(fixed.Point{X: int64(p.X), Y: int64(p.Y)}.Sub(g.rules.Level.Shooter).Angle())
}

// Shoot fires the loaded ball where the shooter is aiming.
func (g *Game) Shoot() { g.input(track.ActionFire, g.rules.Shooter.Aim) }

// Swap exchanges the loaded ball and the next.
func (g *Game) Swap() { g.input(track.ActionSwap) }

func (g *Game) input(action string, args ...int64) {
	g.rules.Input(engine.Input{Action: action, Args: args}, &g.log)
}

// Autopilot takes the shot that makes the longest run, and reports whether it
// found one to take.
func (g *Game) Autopilot() bool {
	moves := g.rules.Moves()
	if len(moves) == 0 {
		return false
	}
	for _, in := range engine.BestMove(moves).Inputs {
		g.rules.Input(in, &g.log)
	}
	return true
}

// Step lets so many ticks pass, or fewer if the game ends. It returns the events
// since the last Step, those of shots and swaps included.
func (g *Game) Step(ticks int64) []engine.Event {
	r := g.rules
	for to := r.Tick + min(ticks, track.MaxTick); r.Tick < to && r.Outcome == ""; {
		r.Advance(to, &g.log)
	}
	events := g.log.Events
	g.log = engine.Log{}
	return events
}

// View returns the game as it stands.
func (g *Game) View() View {
	scene, status := g.rules.Scene(engine.View{}), g.rules.Status()
	return View{Status: status, Balls: scene.Pieces, Shots: scene.Shots, Shooter: *scene.Shooter, Progress: status.Danger}
}

// Track returns the centre line, from the source to the hole.
func (g *Game) Track() []engine.Point {
	return g.rules.Scene(engine.View{Stage: true}).Stage.Lines[0].Path
}

// Snapshot returns the whole game, level included, as JSON.
func (g *Game) Snapshot() []byte {
	c := field.Codec{Pose: true}
	snapshot, _ := field.Decode(c.Write(func(c *field.Codec) { // what was just encoded decodes
		field.Any(c, "level", &g.level)
		field.Object(c, "state", g.rules.Fields)
	}))
	return []byte(snapshot.String())
}

// Restore returns the game of which [Game.Snapshot] took a snapshot. If the
// snapshot is damaged, the error names the field.
func Restore(snapshot []byte) (*Game, error) {
	g, err := restore(string(snapshot))
	if err != nil {
		return nil, errors.New("snapshot: " + err.Error())
	}
	return g, nil
}

func restore(text string) (*Game, error) {
	snapshot, err := field.ParseJSON(text)
	if err != nil {
		return nil, err
	}
	if snapshot.Get("level").Kind() != field.KindObject {
		return nil, errors.New("level: missing; expected an object")
	}
	g, err := start(snapshot.Get("level"), 0)
	if err != nil {
		return nil, err
	}
	c := field.Codec{Pose: true}
	return g, c.Read(snapshot, func(c *field.Codec) { field.Object(c, "state", g.rules.Fields) })
}
