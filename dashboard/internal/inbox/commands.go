package inbox

import "github.com/tidemark-replay/tidemark/internal/problem"

// A command is "tidemark VERB RECORDING FLAGS". No part of it is a client's text,
// since it will be pasted into a shell.
type command struct{ purpose, verb, flags string }

func commandsFor(kind problem.Kind, e *problem.Example) []command {
	atTick := command{"Print the game at that moment", "replay", " --tick " + digits(e.Tick)}
	switch {
	case e.Source == problem.FromRerun && kind == problem.Divergence:
		return []command{
			{"Reproduce it", "replay", ""},
			{"See whether your rules give what the player saw", "replay", " --engine native"},
			{"Shrink it, if the two builds disagree", "shrink", " --engine native"},
			{"Export it as a Go test that expects what the player saw", "test", ""},
		}
	case e.Source == problem.FromRerun:
		return []command{
			{"Reproduce it", "replay", ""},
			{"Shrink it to the inputs that matter", "shrink", ""},
			{"Export that as a Go test", "test", " --shrink"},
			{"Try your fix", "replay", " --engine native"},
		}
	case e.Turn > 0:
		return []command{atTick, {"Export a test, putting what should have popped for N", "test", " --shrink --turn " + digits(e.Turn) + " --popped N"}}
	case kind == problem.Load:
		return nil
	default:
		return []command{atTick, {"Export the game as a Go test", "test", ""}}
	}
}
