package track

import "github.com/tidemark-replay/tidemark/engine"

// MaxTick is when everything stops but the clock, 145 years in, so that no
// speed times a tick can overflow.
const MaxTick int64 = 1 << 40

// Covered returns how far something goes in so many ticks.
func Covered(speed, ticks int64) int64 { return speed * min(ticks, MaxTick) / engine.TicksPerSecond }

// TicksToCover returns the fewest ticks in which something covers a length.
func TicksToCover(length, speed int64) int64 {
	return (length*engine.TicksPerSecond + speed - 1) / speed
}

// TicksWithin returns a number of ticks in which something no faster than speed
// is sure to cover less than a length.
func TicksWithin(length, speed int64) int64 {
	const rounding = 4 // a motion is the sum of up to three rounded terms
	switch {
	case length <= 0:
		return 0
	case speed == 0:
		return MaxTick
	}
	return (length - rounding) * engine.TicksPerSecond / speed
}

// Pushed returns how far the level's rush and then its pace have pushed by a
// tick.
func (l *Level) Pushed(tick int64) int64 {
	if tick < l.rushTicks {
		return Covered(l.rushSpeed, tick)
	}
	return l.rushDistance + Covered(l.Speed, min(tick, MaxTick)-l.rushTicks)
}

// TopSpeed returns the fastest that the level pushes after a tick.
func (l *Level) TopSpeed(tick int64) int64 {
	if tick < l.rushTicks {
		return max(l.rushSpeed, l.Speed)
	}
	return l.Speed
}
