package store

import "github.com/tidemark-replay/tidemark/replay"

// About how many bytes the database spends on each, in rows and indexes, besides the lines.
const (
	recordingFootprint = 1536
	chunkFootprint     = 24
	turnFootprint      = 32
	inboxFootprint     = 2048
)

// footprint estimates what a part adds to the database, with what is derived from it. Its
// first lines may be repeated ones, and created says that it begins a recording.
func (p *part) footprint(repeated int, created bool) (bytes int) {
	if created {
		bytes = recordingFootprint + len(p.packedStart) + 2*min(len(p.Start.User), maxUserBytes)
	}
	for _, c := range p.chunks {
		bytes += chunkFootprint + len(c.packed)
	}
	for i := repeated; i < len(p.Lines); i++ {
		switch p.Lines[i].Type {
		case replay.TurnLine:
			bytes += turnFootprint
		case replay.IdentifyLine:
			bytes += 2 * maxUserBytes
		case replay.ReportLine, replay.ErrorLine:
			// The inbox keeps its own copy of a picture or a stack.
			bytes += inboxFootprint + len(p.texts[i])
		default:
		}
	}
	return bytes
}
