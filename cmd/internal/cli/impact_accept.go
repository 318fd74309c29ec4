package cli

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/internal/debug/impact"
	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/replay"
)

// acceptChanges writes some files anew, and returns how many it had to leave as they were.
func acceptChanges(cmd *cobra.Command, engines *engines, paths []string) (left int, _ error) {
	for _, path := range paths {
		recordings, err := accepted(cmd, engines, path)
		if errors.Is(err, errNoBuildYet) || cmd.Context().Err() != nil {
			return left, err
		} else if err != nil {
			warn(cmd, "%v; the file is left as it was", err)
			left++
			continue
		}
		if err := writeWhole(path, func(w io.Writer) (err error) {
			for i := 0; i < len(recordings) && err == nil; i++ {
				_, err = recordings[i].WriteTo(w)
			}
			return err
		}); err != nil {
			return left, err
		}
	}
	cmd.PrintErrf("wrote %s anew\n", count(len(paths)-left, "file"))
	return left, nil
}

var errNoBuildYet = errors.New(`--accept: a recording names its build, and the edited rules are in none yet; run "go generate ./web" first`)

// accepted returns a file's recordings as the changed rules play them.
func accepted(cmd *cobra.Command, engines *engines, path string) (recordings []*replay.Recording, _ error) {
	for l := range readRecordings(path, nil) {
		switch {
		case l.err != nil:
			return nil, l.err
		case l.recording.IsScript():
			return nil, inFile(path, errors.New("a script says what must be, so only you can change it"))
		case page.Is(&l.recording.Start):
			return nil, inFile(path, errors.New("a page game can only be played again in a browser"))
		}
		e, build, err := engines.forGame(cmd.Context(), l.recording.Start.Game)
		switch {
		case err != nil, replay.Describe(e, l.recording.Start.Game) == nil:
		case build == "":
			return nil, errNoBuildYet
		default:
			was := impact.Outcome(l.recording)
			if l.recording, err = impact.Accept(cmd.Context(), e, build, l.recording); err == nil && impact.Outcome(l.recording) != was {
				warn(cmd, "%s: the outcome was %q and is now %q", path, was, impact.Outcome(l.recording))
			}
		}
		if err != nil {
			return nil, inFile(path, err)
		}
		recordings = append(recordings, l.recording)
	}
	return recordings, nil
}
