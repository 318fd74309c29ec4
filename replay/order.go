package replay

import "fmt"

// Order checks that a recording's lines come in a possible order. The zero
// Order is ready for the line after the start line.
type Order struct {
	// Tick is that of the last input, steps or end line. The ticks of other lines are
	// claims, which a rerun judges.
	Tick int64
	// Ended says that the end line has come.
	Ended bool
}

// Add takes the next line, or says why it cannot come next.
func (o *Order) Add(line *Line) error {
	moves := line.Type == InputLine || line.Type == EndLine
	switch {
	case o.Ended && (moves || line.Type == TurnLine):
		return fmt.Errorf("a line of type %q cannot follow the end line", line.Type)
	case moves && line.Tick < o.Tick:
		return fmt.Errorf("tick %d is before the last input's tick, %d; ticks never go back", line.Tick, o.Tick)
	case moves:
		o.Tick, o.Ended = line.Tick, line.Type == EndLine
	case line.Type == StepsLine && !o.Ended:
		o.Tick = max(o.Tick, line.Tick)
	}
	return nil
}
