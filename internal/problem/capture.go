package problem

import (
	"bytes"
	"context"
	"encoding/base64"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"strings"

	"github.com/tidemark-replay/tidemark/internal/news"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// maxPicturePixels bounds a picture's side, since a small file can claim a size that
// would exhaust the browser that shows it.
const maxPicturePixels = 2048

// pictureTypes holds no type that can carry a script.
var pictureTypes = map[string]func(io.Reader) (image.Config, error){"image/jpeg": jpeg.DecodeConfig, "image/png": png.DecodeConfig}

// Picture is a report's capture, whose bytes have been seen to be of its type.
type Picture struct {
	Type string
	Data []byte
}

// ReadPicture returns no picture unless the data: URL holds a JPEG or a PNG of a
// modest size. The type that the URL claims counts for nothing.
func ReadPicture(dataURL string) Picture {
	_, encoded, _ := strings.Cut(dataURL, ";base64,")
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return Picture{}
	}
	for name, measure := range pictureTypes {
		if size, err := measure(bytes.NewReader(data)); err == nil && max(size.Width, size.Height) <= maxPicturePixels {
			return Picture{name, data}
		}
	}
	return Picture{}
}

// newReport is a report line as it is stored.
type newReport struct {
	// ordinal counts the recording's reports from 1.
	ordinal, line, turn int
	tick                int64
	text                string
	picture             Picture
}

func readReport(line *replay.Line, ordinal int) newReport {
	r := line.Report()
	return newReport{ordinal, line.N, min(max(r.Turn, 0), replay.MaxLines), line.Tick, plain(r.Text, replay.MaxReportRunes), ReadPicture(r.Capture)}
}

// insert stores the report unless it has been filed before.
func (r *newReport) insert(ctx context.Context, tx *store.Tx, recording *store.Summary) error {
	// Asking first keeps each filing from using up a report's number.
	var stored int
	err := tx.QueryRowContext(ctx, `SELECT COUNT(*) FROM reports WHERE recording = $1 AND ordinal = $2`, recording.Seq, r.ordinal).Scan(&stored)
	if err != nil || stored > 0 {
		return err
	}
	state, err := firstState(ctx, tx, recording.Client)
	if err != nil {
		return err
	}
	var id int64
	err = tx.QueryRowContext(ctx, `INSERT INTO reports (recording, ordinal, line, received, tick, turn, body, picture_type, picture, state, client, environment)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12) RETURNING id`, recording.Seq, r.ordinal, r.line, recording.Updated.UnixMilli(),
		r.tick, r.turn, r.text, r.picture.Type, r.picture.Data, string(state), int64(recording.Client), recording.Environment).Scan(&id)
	if err != nil || state == Excess || IsDemo(recording.Release) {
		return err
	}
	return news.Add(ctx, tx, news.Item{Event: news.Report, Environment: recording.Environment, Subject: id})
}

// firstState returns the state of a client's next report.
func firstState(ctx context.Context, tx *store.Tx, client store.Client) (State, error) {
	if client == store.Unlimited {
		return Unread, nil
	}
	var unread int
	err := tx.QueryRowContext(ctx, `SELECT COUNT(*) FROM reports WHERE state = 'unread' AND client = $1`, int64(client)).Scan(&unread)
	if unread >= MaxUnread {
		return Excess, err
	}
	return Unread, err
}
