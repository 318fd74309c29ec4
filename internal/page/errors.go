package page

import (
	"slices"

	"github.com/tidemark-replay/tidemark/internal/text/excerpt"
	"github.com/tidemark-replay/tidemark/replay"
)

// Fate is what a rerun does with an error that the player's page had.
type Fate string

// The fates.
const (
	// Remains says that the rerun has the error too.
	Remains Fate = "remains"
	// Gone says that another build goes as the player's did up to the error, and does not have it.
	Gone Fate = "gone"
	// Unreached says that the rerun differs before the error, and so may only have missed its cause.
	Unreached Fate = "unreached"
	// Unrepeated says that the player's own build does not have the error in a rerun.
	Unrepeated Fate = "unrepeated"
)

// RecordedError is an uncaught error or a failed invariant that a recording tells of.
type RecordedError struct {
	Tick      int64  `json:"tick"`
	Message   string `json:"message"`
	Invariant bool   `json:"invariant,omitempty"`
	// Fate is set by [Result.Review].
	Fate Fate `json:"fate,omitempty"`
}

// RecordedErrors returns the first occurrence of each of a recording's errors, up to as many as a rerun keeps.
func RecordedErrors(recording *replay.Recording) (all []RecordedError) {
	for i := range recording.Lines {
		line := &recording.Lines[i]
		if line.Type != replay.ErrorLine || len(all) == maxNotes {
			continue
		}
		told := line.ClientError()
		e := RecordedError{Tick: line.Tick, Message: excerpt.Of(told.Message, maxWhatRunes), Invariant: told.Kind == "invariant"}
		if !slices.ContainsFunc(all, func(other RecordedError) bool { return other.Message == e.Message }) {
			all = append(all, e)
		}
	}
	return all
}

// is reports whether a rerun's error is this one. Browsers word one error differently, so the tick counts too.
func (e *RecordedError) is(thrown replay.Finding) bool {
	return !e.Invariant && (thrown.What == e.Message || thrown.Tick == e.Tick)
}

// Review sets a rerun's errors against its recording's. dashboard/static/pagegame/outcome.js follows the same rules.
type Review struct {
	Recorded []RecordedError
	// New holds the rerun's errors that the recording lacks.
	New []replay.Finding
	// Mended says that an error is gone and no new fault has come. The game then differs from the
	// player's only from that error on, as it must.
	Mended bool
	// Confirmed says that the player's own build was rerun too, so an error that is gone was that build's.
	Confirmed bool
}

// Review gives the fate of each error that a recording has up to a tick. If one seems gone it calls rerunOwn,
// which reruns the player's own build, and may fail for want of it. An error that this lacks too is not gone.
func (r *Result) Review(recording *replay.Recording, until int64, rerunOwn func() (*Result, error)) Review {
	review := r.review(recording, until, nil)
	if !review.Has(Gone) {
		return review
	}
	own, err := rerunOwn()
	if err != nil {
		return review
	}
	return r.review(recording, until, own)
}

func (r *Result) has(e *RecordedError) bool {
	return slices.ContainsFunc(r.Errors, e.is) || e.Invariant && r.Broken != nil
}

// review takes the rerun on the player's own build, or nil.
func (r *Result) review(recording *replay.Recording, until int64, own *Result) Review {
	review := Review{Confirmed: own != nil}
	recorded := RecordedErrors(recording)
	for _, thrown := range r.Errors {
		if !slices.ContainsFunc(recorded, func(e RecordedError) bool { return e.is(thrown) }) {
			review.New = append(review.New, thrown)
		}
	}
	for _, e := range recorded {
		switch {
		case r.has(&e):
			e.Fate = Remains
		case e.Tick > until:
			continue
		case r.Build == recording.Start.Build, own != nil && !own.has(&e):
			e.Fate = Unrepeated
		case r.Visible != nil && r.Visible.Tick < e.Tick && !review.Has(Gone):
			e.Fate = Unreached
		default:
			e.Fate = Gone
		}
		review.Recorded = append(review.Recorded, e)
	}
	review.Mended = review.Has(Gone) && len(review.New) == 0 && r.Broken == nil
	return review
}

// Has reports whether some recorded error has a fate.
func (r *Review) Has(fate Fate) bool {
	return slices.ContainsFunc(r.Recorded, func(e RecordedError) bool { return e.Fate == fate })
}
