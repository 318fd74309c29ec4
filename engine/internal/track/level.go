package track

import (
	"strconv"

	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/engine/internal/dice"
	"github.com/tidemark-replay/tidemark/engine/internal/fixed"
	"github.com/tidemark-replay/tidemark/engine/internal/level"
)

const (
	maxListed    = 10_000 // in "balls", "chain" or "queue"
	minDiameter  = 4 * Pixel
	maxDiameter  = 256 * Pixel
	maxSpeed     = 10_000 * Pixel
	minShotSpeed = 50 * Pixel
	maxShotSpeed = 100_000 * Pixel
	minRollSpeed = 1 * Pixel
	maxShotRange = 20_000 * Pixel

	certain = 1000 // chances are in thousandths
)

// Level is a checked track level. Speeds are lengths a second.
type Level struct {
	Track   *Track
	Shooter fixed.Point
	// Kinds is the size of the palette, and Balls the source's supply.
	Kinds, Balls int
	// Chain is laid at the start, head first. Queue is loaded first.
	Chain, Queue []int
	// Tail is the distance of the chain's last piece, and Gaps, front first,
	// are where its pieces do not touch.
	Tail int64
	Gaps []Gap

	Diameter, Speed                     int64
	ShotSpeed, ShotRange, RollbackSpeed int64

	rushSpeed, rushDistance, rushTicks int64
	clumping                           int
	low, high                          fixed.Point // the corners of the stage
}

// Gap is room in front of the piece at an index.
type Gap struct {
	Index  int
	Length int64
}

// Load reads a level for a game that has so many kinds of piece. A fed line has
// no gaps, and none of it lies in the source.
func Load(value field.Value, mostKinds int, fed bool) (*Level, error) {
	top := level.Open(value, "name", "track", "shooter", "balls", "kinds", "speed", "rush", "diameter",
		"shot_speed", "rollback_speed", "shot_range", "chain", "queue", "clumping", "tail", "gaps", "star_at")
	top.Name()
	top.Field("star_at").Int(0, 1, 99) // only the player's page uses it
	l := &Level{
		Track:         readTrack(top.Field("track")),
		Shooter:       readPoint(top.Field("shooter")),
		Kinds:         top.Field("kinds").Required().Int(1, 1, mostKinds),
		Speed:         top.Field("speed").Required().Scaled(Pixel, 0, 0, maxSpeed),
		Balls:         top.Field("balls").Int(0, 0, maxListed),
		Diameter:      top.Field("diameter").Scaled(Pixel, 32*Pixel, minDiameter, maxDiameter),
		ShotSpeed:     top.Field("shot_speed").Scaled(Pixel, 900*Pixel, minShotSpeed, maxShotSpeed),
		RollbackSpeed: top.Field("rollback_speed").Scaled(Pixel, 400*Pixel, minRollSpeed, maxSpeed),
		ShotRange:     top.Field("shot_range").Scaled(Pixel, 1500*Pixel, Pixel, maxShotRange),
		clumping:      int(top.Field("clumping").Scaled(certain, 0, 0, certain)),
	}
	l.Chain = top.Field("chain").Kinds(l.Kinds, maxListed)
	l.Queue = top.Field("queue").Kinds(l.Kinds, maxListed)
	if rush := top.Field("rush").Object("speed", "distance"); rush.Present() {
		l.rushSpeed = rush.Field("speed").Required().Scaled(Pixel, Pixel, Pixel, maxSpeed)
		l.rushDistance = rush.Field("distance").Required().Scaled(Pixel, 0, 0, maxTrackLength)
		l.rushTicks = TicksToCover(l.rushDistance, l.rushSpeed)
	}
	if l.Balls+len(l.Chain) == 0 {
		top.Field("balls").Fail(`the level has no pieces; give "balls", "chain" or both`)
	}
	l.readLayout(top, fed)
	if err := top.Err(); err != nil {
		return nil, err
	}
	l.frame()
	return l, nil
}

// readLayout reads where the chain lies.
func (l *Level) readLayout(top level.Node, fed bool) {
	low, high := -maxListed*maxDiameter, maxTrackLength
	if fed {
		low = 0
		if l.Balls > 0 {
			high = l.Diameter - 1
		}
	}
	l.Tail = top.Field("tail").Scaled(Pixel, 0, low, high)
	after := 0
	for _, node := range top.Field("gaps").Items(maxListed) {
		node.Object("before", "length")
		index := node.Field("before").Required().Int(0, after+1, max(len(l.Chain)-1, after+1))
		switch {
		case fed:
			node.Fail("this game's line never has a gap")
		case index < 1 || index >= len(l.Chain):
			node.Fail(`lies outside the "chain"`)
		case l.Chain[index-1] == l.Chain[index]:
			node.Fail("has the same kind on both sides, and so would close at once")
		}
		l.Gaps = append(l.Gaps, Gap{index, node.Field("length").Required().Scaled(Pixel, 1, 1, maxTrackLength)})
		after = index
	}
	// Only the rear part is pushed, so any other must start on the track.
	if rear := l.Tail + int64(max(len(l.Chain)-after-1, 0))*l.Diameter; rear < -l.Diameter {
		top.Field("tail").Fail("puts the chain too far into the source")
	}
	if head := l.Head(); head >= l.Track.Length {
		top.Field("chain").Fail("is longer than its track: the head of " + strconv.Itoa(len(l.Chain)) +
			" pieces would start at " + Pixels(head) + ", and the track ends at " + Pixels(l.Track.Length))
	}
}

// Head returns the distance at which the first piece starts.
func (l *Level) Head() int64 {
	head := l.Tail + int64(max(len(l.Chain)-1, 0))*l.Diameter
	for _, gap := range l.Gaps {
		head += gap.Length
	}
	return head
}

// frame fits the stage round the track and the shooter.
func (l *Level) frame() {
	low, high := l.Shooter, l.Shooter
	for _, c := range l.Track.corners {
		low = fixed.Point{X: min(low.X, c.at.X), Y: min(low.Y, c.at.Y)}
		high = fixed.Point{X: max(high.X, c.at.X), Y: max(high.Y, c.at.Y)}
	}
	margin := fixed.Point{X: l.Diameter * 5 / 4, Y: l.Diameter * 5 / 4}
	l.low, l.high = low.Sub(margin), high.Add(margin)
}

// OnStage returns how far a ray from the shooter goes before it leaves the stage
// or its range.
func (l *Level) OnStage(ray Ray) int64 {
	return min(l.ShotRange,
		toEdge(ray.Heading.X, l.Shooter.X-l.low.X, l.high.X-l.Shooter.X),
		toEdge(ray.Heading.Y, l.Shooter.Y-l.low.Y, l.high.Y-l.Shooter.Y))
}

func toEdge(heading, behind, ahead int64) int64 {
	if heading < 0 {
		heading, ahead = -heading, behind
	}
	return ahead * headingUnit / max(heading, 1)
}

// Deal returns the kind of the source's next piece, which follows a line.
func (l *Level) Deal(d *dice.Dice, line []uint8) int {
	if l.clumping > 0 && d.Roll(certain) < l.clumping && len(line) > 0 {
		return int(line[len(line)-1])
	}
	return d.Roll(l.Kinds)
}
