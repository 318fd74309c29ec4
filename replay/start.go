package replay

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tidemark-replay/tidemark/engine/field"
)

// The lines that open a recording.
const (
	metaLine  LineType = "meta"
	startLine LineType = "start"
)

// decodeMeta returns the time in a meta line.
func decodeMeta(line members) (received time.Time, err error) {
	m := line.get("received")
	if m.absent() {
		return received, errMissing(m.name)
	}
	text, err := m.text()
	if err != nil {
		return received, err
	}
	received, err = time.Parse(time.RFC3339Nano, text)
	if err != nil {
		return received, m.mustBe(`a time such as "2030-01-31T12:00:00Z"`)
	}
	return received, nil
}

// decodeStart returns all of a start line but its Raw and Source.
func decodeStart(line members) (start Start, _ error) {
	for _, f := range startFields {
		if m := line.get(f.name); !m.absent() {
			if err := f.read(&start, m); err != nil {
				return Start{}, err
			}
		} else if f.required {
			return Start{}, errMissing(f.name)
		}
	}
	return start, nil
}

// startField says how one field of a [Start] is read and written, as a [lineField] does.
type startField struct {
	name     string
	required bool
	// lenient fields are never refused, since stored lines may have anything under their names.
	lenient bool
	read    func(*Start, member) error
	value   func([]byte, *Start) []byte
}

// startFields is in the order of writing. The format is first, so that a later one
// is refused with advice to upgrade whatever else has changed in it.
var startFields = [...]startField{
	{name: "format", read: readFormat, value: appendFormat},
	stringField("id", hexDigits(32), func(s *Start) *string { return &s.ID }),
	{name: "game", required: true, read: readGame, value: func(b []byte, s *Start) []byte { return appendNonEmpty(b, s.Game) }},
	{name: "seed", required: true, read: readSeed, value: appendSeed},
	{name: "level", read: readStartLevel, value: appendLevel},
	{name: "saved_state", read: readSavedState, value: appendSavedState},
	stringField("build", hexDigits(64), func(s *Start) *string { return &s.Build }),
	stringField("player", hexDigits(32), func(s *Start) *string { return &s.Player }),
	stringField("bot", member.text, func(s *Start) *string { return &s.Bot }),
	stringField("release", member.text, func(s *Start) *string { return &s.Release }),
	stringField("sandbox", member.lowerText, func(s *Start) *string { return &s.Sandbox }),
	stringField("parent", hexDigits(32), func(s *Start) *string { return &s.Parent }),
	{name: "client", read: readClient, value: appendClient},
	lenientField("user", func(s *Start) *string { return &s.User }),
	lenientField("environment", func(s *Start) *string { return &s.Environment }),
}

func lenientField(name string, in func(*Start) *string) startField {
	f := stringField(name, func(m member) (string, error) { return textOrNumber(gjson.Parse(m.raw)), nil }, in)
	f.lenient = true
	return f
}

// stringField returns an optional field that is left out when it is empty.
func stringField(name string, convert func(member) (string, error), in func(*Start) *string) startField {
	return startField{
		name:  name,
		read:  func(s *Start, m member) (err error) { *in(s), err = convert(m); return err },
		value: func(b []byte, s *Start) []byte { return appendNonEmpty(b, *in(s)) },
	}
}

func hexDigits(digits int) func(member) (string, error) {
	return func(m member) (string, error) { return m.hex(digits) }
}

func readFormat(_ *Start, m member) error {
	format, err := m.int(1)
	if format > Format {
		return fmt.Errorf(`"format" is %d, but this release reads up to format %d; upgrade Tidemark`, format, Format)
	}
	return err
}

func appendFormat(b []byte, s *Start) []byte {
	if s.ID == "" {
		return b // a script needs none
	}
	return appendNumber(b, Format)
}

func readGame(s *Start, m member) (err error) {
	s.Game, err = m.lowerText()
	if err == nil && s.Game == "" {
		return m.mustBe("a game's name")
	}
	return err
}

func readSeed(s *Start, m member) error {
	digits := strings.TrimSpace(strings.Trim(m.raw, `"`))
	if whole, fraction, _ := strings.Cut(digits, "."); strings.Trim(fraction, "0") == "" {
		if seed, err := strconv.ParseUint(whole, 10, 64); err == nil {
			s.Seed = seed
			return nil
		}
	}
	// A larger number with an exponent has been through a float and lost digits.
	seed, ok := wholeNumber(digits)
	if !ok || seed < 0 {
		return m.mustBe("a whole number from 0 to 18446744073709551615, written out in full")
	}
	s.Seed = uint64(seed)
	return nil
}

func appendSeed(b []byte, s *Start) []byte { return appendString(b, strconv.FormatUint(s.Seed, 10)) }

func readStartLevel(s *Start, m member) (err error) {
	s.Level, err = field.ParseJSON(m.raw)
	switch kind := s.Level.Kind(); {
	case err != nil:
		return fmt.Errorf(`"level" cannot be read: in it, at %w`, err)
	case kind != field.KindString && kind != field.KindObject:
		return m.mustBe("a built-in level's name or a level object")
	case len(m.raw) > MaxLevelBytes && len(s.Level.String()) > MaxLevelBytes:
		return errLevelSize
	}
	return nil
}

func appendLevel(b []byte, s *Start) []byte {
	if s.Level.IsZero() {
		return b
	}
	return append(b, s.Level.String()...)
}

// readClient skips any field of the wrong type.
func readClient(s *Start, m member) error {
	_ = json.Unmarshal([]byte(m.raw), &s.Client) // fills what it can
	return nil
}

func appendClient(b []byte, s *Start) []byte {
	client, err := json.Marshal(s.Client)
	if err != nil || s.ID == "" {
		return b
	}
	return append(b, client...)
}
