package replay

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
)

// The lines that open a recording.
const (
	metaLine  LineType = "meta"
	startLine LineType = "start"
)

func (m *members) lineType() LineType {
	m.require(keyType)
	return LineType(m.name(keyType))
}

func (m *members) meta() time.Time {
	m.require(keyReceived)
	received, err := time.Parse(time.RFC3339Nano, m.text(keyReceived))
	if err != nil {
		m.wrong(keyReceived, `a time such as "2030-01-31T12:00:00Z"`)
	}
	return received
}

func (m *members) start(raw string) Start {
	if format := m.int(keyFormat, 1); format > Format {
		m.fail(keyFormat, "is %d, but this release reads up to format %d; upgrade Tidemark", format, Format)
	}
	m.require(keyGame, keySeed)
	start := Start{
		ID:      m.hex(keyID, 32),
		Player:  m.hex(keyPlayer, 32),
		Build:   m.hex(keyBuild, 64),
		Game:    m.name(keyGame),
		Seed:    m.seed(),
		Level:   m.level(),
		Bot:     m.text(keyBot),
		Release: m.text(keyRelease),
		Sandbox: m.name(keySandbox),
		Parent:  m.hex(keyParent, 32),
		Raw:     raw,
	}
	if start.Game == "" {
		m.wrong(keyGame, "a game's name")
	}
	if m.has(keyClient) {
		start.Client = readClient(m.raw[keyClient])
	}
	return start
}

// readClient passes over any field of the wrong type.
func readClient(raw string) (c Client) {
	gjson.Parse(raw).ForEach(func(name, v gjson.Result) bool {
		switch strings.ToLower(name.Str) {
		case "browser":
			c.Browser = v.Str
		case "os":
			c.OS = v.Str
		case "device":
			c.Device = v.Str
		case "width":
			c.Width = wholeOrZero(v.Raw)
		case "height":
			c.Height = wholeOrZero(v.Raw)
		case "pixel_ratio":
			if !math.IsInf(v.Num, 0) {
				c.PixelRatio = v.Num
			}
		}
		return true
	})
	return c
}

func wholeOrZero(raw string) int {
	if n, err := strconv.Atoi(raw); err == nil {
		return n
	}
	return 0
}

func (m *members) seed() uint64 {
	digits := strings.TrimSpace(strings.Trim(m.raw[keySeed], `"`))
	if whole, fraction, _ := strings.Cut(digits, "."); strings.Trim(fraction, "0") == "" {
		if seed, err := strconv.ParseUint(whole, 10, 64); err == nil {
			return seed
		}
	}
	// A larger number with an exponent has been through a float and lost digits.
	seed, ok := wholeNumber(digits)
	if !ok || seed < 0 {
		m.wrong(keySeed, "a whole number from 0 to 18446744073709551615, written out in full")
	}
	return uint64(seed)
}

func (m *members) level() field.Value {
	if !m.has(keyLevel) {
		return field.Value{}
	}
	level, err := field.ParseJSON(m.raw[keyLevel])
	switch kind := level.Kind(); {
	case err != nil:
		m.fail(keyLevel, "cannot be read: in it, at %v", err)
	case kind != field.KindString && kind != field.KindObject:
		m.wrong(keyLevel, "a built-in level's name or a level object")
	case len(m.raw[keyLevel]) > MaxLevelBytes && len(level.String()) > MaxLevelBytes:
		m.failWith(errLevelSize)
	}
	return level
}

// line reads any line but the meta and start lines. A numbered line comes from
// a program, and must give every field of its type.
func (m *members) line(lineType LineType, raw string) Line {
	line := Line{Type: lineType, N: int(m.int(keyN, 1)), Tick: m.int(keyTick, 0), Raw: raw}
	if line.Tick > MaxTick {
		m.failWith(overLimit(`"tick" is past %d, which is 24 hours`, MaxTick))
	}
	switch lineType {
	case InputLine:
		m.require(keyTick, keyAction)
		line.Input = engine.Input{Action: m.name(keyAction), Args: ints[int64](m, keyArgs)}
	case TurnLine:
		m.require(keyTick, keyTurn, keyPiece, keyPopped, keyFallen, keyScore, keyHash)
		line.Claim = m.claim(turnFields)
		line.Claim.Has = turnFields
	case EndLine:
		m.require(keyTick)
		line.Claim = m.claim(endFields)
		if line.N > 0 && line.Claim.Outcome != engine.Crashed {
			m.require(keyOutcome, keyScore, keyHash)
		}
	case ExpectLine:
		if m.has(keyTurn) {
			m.int(keyTurn, 1)
			line.Claim = m.claim(turnFields)
		} else {
			m.require(keyOutcome)
			line.Claim = m.claim(endFields)
		}
	case ReportLine:
		if utf8.RuneCountInString(m.get(keyText).Str) > MaxReportRunes {
			m.failWith(overLimit("the report's text is longer than %d characters", MaxReportRunes))
		}
	case ErrorLine, PerfLine:
	default:
		m.wrong(keyType, "start, input, turn, end, report, error, perf or expect")
	}
	return line
}

// claim reads those of the wanted fields that the line gives. It takes any
// number, since a wrong one is for the rerun to find.
func (m *members) claim(wanted ClaimFields) (c Claim) {
	given := func(f ClaimFields, k key) bool {
		if wanted&f == 0 || !m.has(k) && (f != FieldLanded || m.raw[k] == "") {
			return false
		}
		c.Has |= f
		return true
	}
	number := func(f ClaimFields, k key) int64 {
		if !given(f, k) {
			return 0
		}
		return m.int(k, -maxSafeInt)
	}
	given(FieldTick, keyTick)
	c.Turn, c.Piece = int(number(FieldTurn, keyTurn)), int(number(FieldPiece, keyPiece))
	c.Popped, c.Fallen = int(number(FieldPopped, keyPopped)), int(number(FieldFallen, keyFallen))
	c.Score = number(FieldScore, keyScore)
	if given(FieldLanded, keyLanded) {
		c.Landed = ints[int](m, keyLanded)
	}
	if given(FieldHash, keyHash) {
		c.Hash, _ = strconv.ParseUint(m.hex(keyHash, 16), 16, 64) // hex has checked it
	}
	if given(FieldOutcome, keyOutcome) {
		switch c.Outcome = engine.Outcome(m.name(keyOutcome)); c.Outcome {
		case engine.Won, engine.Lost, engine.Quit, engine.Crashed:
		default:
			m.wrong(keyOutcome, "won, lost, quit or crashed")
		}
	}
	return c
}

// Order checks that a recording's lines come in a possible order. The zero
// Order is ready for the line after the start line.
type Order struct {
	// Tick is that of the last input or end line. The ticks of other lines are
	// claims, which a rerun judges.
	Tick int64
	// Ended says that the end line has come.
	Ended bool
}

// Add takes the next line, or says why it cannot come next.
func (o *Order) Add(line *Line) error {
	moves := line.Type == InputLine || line.Type == EndLine
	switch {
	case o.Ended && (moves || line.Type == TurnLine):
		return fmt.Errorf("a line of type %q cannot follow the end line", line.Type)
	case moves && line.Tick < o.Tick:
		return fmt.Errorf("tick %d is before the last input's tick, %d; ticks never go back", line.Tick, o.Tick)
	case moves:
		o.Tick, o.Ended = line.Tick, line.Type == EndLine
	}
	return nil
}
