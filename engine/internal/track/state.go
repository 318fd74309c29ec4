package track

import (
	"math"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
)

// No game gets near these. They keep a state from outside clear of overflow.
const (
	// MaxCount bounds any count of pieces.
	MaxCount  = 1 << 17
	maxIssued = 1 << 30
	maxScore  = 1 << 53
	maxLength = 4 * maxTrackLength
)

// Length visits a length in pixels, and refuses to read one below low or beyond
// any track.
func Length(c *field.Codec, name string, p *int64, low int64) {
	field.Hundredths(c, name, p)
	if c.Reading() && (*p < low || *p > maxLength) {
		c.Fail(name, "is outside "+Pixels(low)+" to "+Pixels(maxLength))
	}
}

// Distance is [Length] for a distance that may lie before the source.
func Distance(c *field.Codec, name string, p *int64) { Length(c, name, p, -maxLength) }

// Fields lists the shared state.
func (p *Play) Fields(c *field.Codec) {
	field.IntIn(c, "tick", &p.Tick, 0, math.MaxInt64)
	field.IntIn(c, "score", &p.Score, 0, maxScore)
	field.String(c, "outcome", &p.Outcome)
	if p.Outcome != "" && p.Outcome != engine.Won && p.Outcome != engine.Lost {
		c.Fail("outcome", `expected "", "won" or "lost"`)
	}
	field.IntIn(c, "danger", &p.danger, 0, 100)
	field.IntIn(c, "peak_danger", &p.peak, 0, 100)
	field.Bool(c, "warned", &p.warned)
	field.IntIn(c, "pieces_made", &p.issued, 0, maxIssued)
	field.IntIn(c, "pieces_gone", &p.gone, 0, maxIssued)
	field.Object(c, "line", p.lineFields)
	field.Object(c, "shooter", p.shooterFields)
	if c.Pose {
		field.Objects(c, "effects", &p.effects, func(e *effect, c *field.Codec) {
			field.Int(c, "id", &e.id)
			field.IntIn(c, "kind", &e.kind, 0, uint8(p.Level.Kinds-1))
			field.Bool(c, "popped", &e.popped)
			field.IntIn(c, "tick", &e.tick, 0, p.Tick)
			Distance(c, "distance", &e.distance)
		})
	}
}

func (p *Play) lineFields(c *field.Codec) {
	field.Ints(c, "kinds", &p.Line.Kinds)
	field.Ints(c, "ids", &p.Line.IDs)
	if !c.Reading() {
		return
	}
	if len(p.Line.IDs) != p.Line.Len() || p.Line.Len() > MaxCount {
		c.Fail("ids", "expected one for each piece, and no more than a track can hold")
	}
	for _, kind := range p.Line.Kinds {
		if int(kind) >= p.Level.Kinds {
			c.Fail("kinds", "has a kind that the level does not")
		}
	}
}

func (p *Play) shooterFields(c *field.Codec) {
	s := &p.Shooter
	field.IntIn(c, "loaded", &s.Loaded.Kind, 0, p.Level.Kinds-1)
	field.Bool(c, "loaded_from_queue", &s.Loaded.Queued)
	field.IntIn(c, "next", &s.Next.Kind, 0, p.Level.Kinds-1)
	field.Bool(c, "next_from_queue", &s.Next.Queued)
	field.IntIn(c, "queue_used", &s.dequeued, 0, len(s.queue))
	field.IntIn(c, "choices", &s.Choices, 0, p.Level.Kinds)
	field.Object(c, "dice", s.dice.Fields)
	if c.Pose {
		field.Int(c, "aim", &s.Aim)
	}
}

// ShotFields lists a shot's state.
func (p *Play) ShotFields(s *Shot, c *field.Codec) {
	field.IntIn(c, "id", &s.ID, 1, maxIssued)
	field.IntIn(c, "kind", &s.Kind, 0, p.Level.Kinds-1)
	field.IntIn(c, "began", &s.Began, 0, min(p.Tick, MaxTick))
	field.Int(c, "angle", &s.Angle)
	field.Bool(c, "flying", &s.Flying)
	Length(c, "flight", &s.Flight, 0)
	field.IntIn(c, "hit", &s.Hit, Miss, MaxCount)
	Distance(c, "hit_at", &s.HitAt)
	field.Bool(c, "in_front", &s.Front)
	field.IntIn(c, "landed", &s.Landed, Miss, MaxCount)
	field.IntIn(c, "popped", &s.Popped, 0, MaxCount)
	field.IntIn(c, "pops", &s.Pops, 0, MaxCount)
	if !c.Pose {
		return
	}
	Distance(c, "contact_x", &s.Contact.X)
	Distance(c, "contact_y", &s.Contact.Y)
	Distance(c, "landed_at", &s.landedAt)
	left := s.Popped
	field.Objects(c, "runs", &s.runs, func(r *poppedRun, c *field.Codec) {
		field.IntIn(c, "index", &r.index, 0, MaxCount)
		field.IntIn(c, "count", &r.count, 0, left)
		Distance(c, "distance", &r.distance)
		left -= r.count
	})
	field.Objects(c, "rolls", &s.rolls, func(r *roll, c *field.Codec) {
		Distance(c, "from", &r.from)
		Distance(c, "to", &r.to)
	})
}
