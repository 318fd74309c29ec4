package main

import (
	"bytes"
	"context"
	"errors"
	"regexp"

	"github.com/tidemark-replay/tidemark/cmd/internal/builtin"
	"github.com/tidemark-replay/tidemark/replay"
)

var scriptLine = regexp.MustCompile(`\{"type":"(start|input)".*\}`)

// piecesIn counts those on the board at the last input of an exported test's script, by the sound rules.
func piecesIn(ctx context.Context, test []byte) (int, error) {
	script, err := replay.NewReader(bytes.NewReader(bytes.Join(scriptLine.FindAll(test, -1), []byte("\n")))).Recording()
	if err != nil {
		return 0, err
	}
	var tick int64
	if last := len(script.Lines) - 1; last >= 0 {
		tick = script.Lines[last].Tick
	}
	frame, err := replay.Seek(ctx, builtin.Native(), script, tick)
	if err != nil || frame.Scene == nil {
		return 0, errors.Join(errors.New("the test's script has no scene"), err)
	}
	return len(frame.Scene.Pieces), nil
}
