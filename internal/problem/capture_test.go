package problem

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"testing"
)

func TestOnlyRealPicturesAreKept(t *testing.T) {
	var asPNG, asJPEG, asGIF, huge bytes.Buffer
	small := image.NewGray(image.Rect(0, 0, 4, 4))
	check(png.Encode(&asPNG, small))
	check(jpeg.Encode(&asJPEG, small, nil))
	check(gif.Encode(&asGIF, small, nil))
	check(png.Encode(&huge, image.NewGray(image.Rect(0, 0, maxPicturePixels+1, 1))))
	dataURL := func(claimed string, data []byte) string {
		return "data:" + claimed + ";base64," + base64.StdEncoding.EncodeToString(data)
	}
	for capture, want := range map[string]Picture{
		dataURL("image/jpeg", asJPEG.Bytes()):                 {"image/jpeg", asJPEG.Bytes()},
		dataURL("text/html", asPNG.Bytes()):                   {"image/png", asPNG.Bytes()},
		dataURL("image/png", []byte("<script>1</script>")):    {},
		dataURL("image/svg+xml", []byte(`<svg onload="1"/>`)): {},
		dataURL("image/gif", asGIF.Bytes()):                   {},
		dataURL("image/png", huge.Bytes()):                    {},
		"data:image/png;base64,???":                           {},
		"https://a.test/picture.png":                          {},
		"":                                                    {},
	} {
		equal(t, capture, ReadPicture(capture), want)
	}
}
