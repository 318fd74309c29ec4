package page

import (
	"errors"
	"io"

	"github.com/tidemark-replay/tidemark/replay"
)

// ErrOtherVisit says that a file goes on with a recording of another visit.
var ErrOtherVisit = errors.New("a recording of another visit starts here; expected only one visit")

// ReadVisit reads the games that follow one in a file, and returns them all in order. After an error
// it returns those that it has, with the whole lines of one that is cut off.
func ReadVisit(first *replay.Recording, file *replay.Reader) ([]*replay.Recording, error) {
	for games := []*replay.Recording{first}; ; {
		next, err := file.Recording()
		switch {
		case errors.Is(err, io.EOF):
			return games, nil
		case next != nil && Before(&next.Start) != games[len(games)-1].Start.ID:
			return games, &replay.LineError{Source: next.Start.Source, Cause: ErrOtherVisit}
		case next != nil:
			games = append(games, next)
		}
		if err != nil {
			return games, err
		}
	}
}

// WriteTo writes the visit's recordings in order, which is how a file holds a page game.
func (v *Visit) WriteTo(w io.Writer) (written int64, err error) {
	for i := 0; i < len(v.Recordings) && err == nil; i++ {
		var n int64
		n, err = v.Recordings[i].WriteTo(w)
		written += n
	}
	return written, err
}
