package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/replay"
)

// recording returns the one recording that an argument names.
func (e *engines) recording(cmd *cobra.Command, name string) (*replay.Recording, error) {
	file, err := openFile(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	recording, err := replay.Read(file)
	if recording != nil && errors.Is(err, replay.ErrCutOff) {
		warn(cmd, "%v; the lines before it were used", inFile(name, err))
		return recording, nil
	}
	return recording, inFile(name, err)
}
