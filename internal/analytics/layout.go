package analytics

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/replay"
)

// Shape is the way in which a level is divided into the spots of a heatmap.
type Shape string

// The shapes. A level has the first that its opening scene allows.
const (
	// Board has a spot for each cell.
	Board Shape = "board"
	// Track has a spot for each piece's width of its track.
	Track Shape = "track"
	// Area has a grid of spots over its stage.
	Area Shape = "area"
	// Places has no picture, and a spot for each place where a turn can land.
	Places Shape = "places"
)

// layout numbers a level's spots.
type layout struct {
	shape Shape
	// scene holds only the stage and the shooter. It is nil for Places.
	scene *engine.Scene
	// centres and radius are for a track or an area.
	centres []engine.Point
	radius  engine.Length
}

const (
	noSpot = -1
	// A place has a spot if it is one number below maxSpots, or two below placeSide.
	placeSide = 64
	maxSpots  = placeSide * placeSide
	pairSpots = maxSpots
	maxStops  = 240
	areaSide  = 12
)

func layoutOf(ctx context.Context, e replay.Engine, start *replay.Start) (*layout, error) {
	// One seed for all, so that a level has one layout.
	frame, err := replay.Seek(ctx, e, &replay.Recording{Start: replay.Start{Game: start.Game, Level: start.Level}}, 0)
	if _, panicked := errors.AsType[*engine.PanicError](err); err != nil && !panicked {
		return nil, err
	}
	if frame.Scene == nil || frame.Scene.Stage == nil {
		return &layout{shape: Places}, nil
	}
	stage := frame.Scene.Stage
	l := &layout{shape: Board, scene: &engine.Scene{Stage: stage, Shooter: frame.Scene.Shooter}}
	track := slices.IndexFunc(stage.Lines, func(line engine.Line) bool { return line.Role == engine.LineTrack && len(line.Path) > 1 })
	switch {
	case len(stage.Cells) > 0:
	case track >= 0:
		l.followTrack(stage.Lines[track])
	case stage.Max.X > stage.Min.X && stage.Max.Y > stage.Min.Y:
		l.coverArea(stage)
	default:
		return &layout{shape: Places}, nil
	}
	return l, nil
}

func (l *layout) followTrack(line engine.Line) {
	lengths, total := make([]float64, len(line.Path)-1), 0.0
	for i := range lengths {
		lengths[i] = math.Sqrt(float64(squaredDistance(line.Path[i], line.Path[i+1])))
		total += lengths[i]
	}
	stride := max(float64(line.Width), total/maxStops, 1)
	l.shape, l.radius = Track, engine.Length(stride/2)
	along := stride / 2
	for i, length := range lengths {
		from, to := line.Path[i], line.Path[i+1]
		for ; along < length && len(l.centres) < maxStops; along += stride {
			share := along / length
			l.centres = append(l.centres, engine.Point{
				X: from.X + engine.Length(share*float64(to.X-from.X)), Y: from.Y + engine.Length(share*float64(to.Y-from.Y))})
		}
		along -= length
	}
}

func (l *layout) coverArea(stage *engine.Stage) {
	side := max(stage.Max.X-stage.Min.X, stage.Max.Y-stage.Min.Y)/areaSide + 1
	l.shape, l.radius = Area, side/2
	for i := range engine.Length(areaSide * areaSide) {
		if corner := (engine.Point{X: stage.Min.X + i%areaSide*side, Y: stage.Min.Y + i/areaSide*side}); corner.X < stage.Max.X && corner.Y < stage.Max.Y {
			l.centres = append(l.centres, engine.Point{X: corner.X + l.radius, Y: corner.Y + l.radius})
		}
	}
}

func squaredDistance(a, b engine.Point) int64 {
	dx, dy := int64(a.X-b.X), int64(a.Y-b.Y)
	return dx*dx + dy*dy
}

func (l *layout) byPlace() bool { return l.shape == Board || l.shape == Places }

func (l *layout) spotOf(mark *engine.Mark) int {
	if l.byPlace() {
		return spotAt(mark.Place)
	}
	spot, least := noSpot, int64(math.MaxInt64)
	for i, centre := range l.centres {
		if d := squaredDistance(centre, mark.At); d < least {
			spot, least = i, d
		}
	}
	return spot
}

func spotAt(place []int) int {
	switch {
	case len(place) == 1 && uint(place[0]) < maxSpots:
		return place[0]
	case len(place) == 2 && uint(place[0]) < placeSide && uint(place[1]) < placeSide:
		return pairSpots + place[0]*placeSide + place[1]
	}
	return noSpot
}

func placeAt(spot int) []int {
	if spot < pairSpots {
		return []int{spot}
	}
	return []int{(spot - pairSpots) / placeSide, (spot - pairSpots) % placeSide}
}

// name says where a spot is.
func (l *layout) name(spot int) string {
	switch {
	case l.byPlace():
		return replay.PlaceName(placeAt(spot))
	case spot >= len(l.centres):
		return "off the stage"
	case l.shape == Track:
		return fmt.Sprintf("%d%% along the track", (200*spot+100)/(2*len(l.centres)))
	}
	return fmt.Sprintf("near x %d, y %d", l.centres[spot].X/engine.Pixel, l.centres[spot].Y/engine.Pixel)
}

// circle returns where to draw a spot. Its radius is 0 if there is nowhere.
func (l *layout) circle(spot int) (at engine.Point, radius engine.Length) {
	if spot < len(l.centres) {
		return l.centres[spot], l.radius
	} else if l.shape != Board {
		return at, 0
	}
	for _, cell := range l.scene.Stage.Cells {
		switch spotAt(cell.Place) {
		case spot:
			return cell.At, cell.Radius
		case spot - 1:
			// A board that shifts has rows that are short at the opening and long
			// later. Their extra cell gets the half-cell at the row's end.
			at, radius = engine.Point{X: cell.At.X + cell.Radius*3/2, Y: cell.At.Y}, cell.Radius/2
		}
	}
	return at, radius
}
