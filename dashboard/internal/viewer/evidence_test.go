package viewer

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/png"
	"testing"

	"github.com/tidemark-replay/tidemark/replay"
)

func TestAPictureOfAHugeSizeIsNotShown(t *testing.T) {
	for width, shown := range map[int]bool{640: true, 30_000: false} {
		var data bytes.Buffer
		if err := png.Encode(&data, image.NewGray(image.Rect(0, 0, width, 1))); err != nil {
			t.Fatal(err)
		}
		r := report{Report: replay.Report{Capture: "data:image/png;base64," + base64.StdEncoding.EncodeToString(data.Bytes())}}
		if got := string(r.picture()) == r.Capture; got != shown {
			t.Errorf("a picture %d wide: shown is %v", width, got)
		}
	}
}
