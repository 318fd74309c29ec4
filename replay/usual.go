package replay

import (
	"slices"
	"strings"
)

// Nearly every line is an input or a turn, spelt exactly as pages and bots spell it.
// usualLines reads those in one pass, and allocates for many at a time. It refuses
// nothing: any other text is left to the general reader, which gives the same lines.
type usualLines struct {
	// The lines' texts and lists are cut from these.
	texts  strings.Builder
	args   []int64
	places []int
	// actions holds the latest names.
	actions [4]string
}

// read takes a line that follows a newline, if the scanner has all of it at hand.
func (u *usualLines) read(s *scanner, line *Line) bool {
	text, _ := s.in.Peek(s.in.Buffered())
	c := cursor{text: text}
	if !c.skip("\n") || !u.line(&c, line) {
		return false
	}
	if u.texts.Cap()-u.texts.Len() < c.at {
		u.texts.Reset()
		u.texts.Grow(len(text))
	}
	from := u.texts.Len()
	u.texts.Write(text[1:c.at])
	s.line++
	line.Raw, line.Source = u.texts.String()[from:], s.line
	_, _ = s.in.Discard(c.at) // it is in the buffer
	return true
}

// line reads all of a line but its Raw and Source, if it is a usual one.
func (u *usualLines) line(c *cursor, line *Line) bool {
	switch {
	case c.skip(`{"type":"input","n":`):
		u.input(c, line)
	case c.skip(`{"type":"turn","n":`):
		u.turn(c, line)
	default:
		return false
	}
	return !c.want("}").failed && line.N >= 1 && 0 <= line.Tick && line.Tick <= MaxTick
}

// input and turn name each member in a call that is inlined, so that the compiler
// compares whole words with constants.
func (u *usualLines) input(c *cursor, line *Line) {
	*line = Line{Type: InputLine, N: int(c.number())}
	line.Tick = c.want(`,"tick":`).number()
	c.want(`,"action":`)
	line.Input.Action = u.action(c.word())
	if c.skip(`,"args":`) {
		line.Input.Args = numbers(c, &u.args)
	}
	if c.skip(`,"pointer":`) {
		c.flatObject()
	}
	if c.skip(`,"guide":`) {
		c.flatObject()
	}
}

// action returns a name as a string, which the few in use share.
func (u *usualLines) action(name []byte) string {
	for _, known := range u.actions {
		if known == string(name) {
			return known
		}
	}
	copy(u.actions[1:], u.actions[:])
	u.actions[0] = string(name)
	return u.actions[0]
}

func (u *usualLines) turn(c *cursor, line *Line) {
	*line = Line{Type: TurnLine, N: int(c.number())}
	line.Tick = c.want(`,"tick":`).number()
	claim := &line.Claim
	claim.Has = turnFields
	claim.Turn = int(c.want(`,"turn":`).number())
	claim.Piece = int(c.want(`,"piece":`).number())
	if c.want(`,"landed":`); !c.skip("null") {
		claim.Landed = numbers(c, &u.places)
	}
	claim.Popped = int(c.want(`,"popped":`).number())
	claim.Fallen = int(c.want(`,"fallen":`).number())
	claim.Score = c.want(`,"score":`).number()
	claim.Hash = c.want(`,"hash":"`).hash()
	c.want(`"`)
}

// cursor reads JSON that has no spaces, escapes or exponents. Once it has failed,
// what it returns means nothing.
type cursor struct {
	text   []byte
	at     int
	failed bool
}

// skip passes over some text if it comes next.
func (c *cursor) skip(s string) bool {
	if len(c.text)-c.at < len(s) || string(c.text[c.at:c.at+len(s)]) != s {
		return false
	}
	c.at += len(s)
	return true
}

func (c *cursor) want(s string) *cursor {
	if !c.skip(s) {
		c.failed = true
	}
	return c
}

func (c *cursor) number() int64 {
	negative, first := c.skip("-"), c.at
	n := c.digits()
	if c.at-first > 1 && c.text[first] == '0' {
		c.failed = true
	}
	if negative {
		return -n
	}
	return n
}

func (c *cursor) digits() (n int64) {
	const most = 9 // so that any int holds it
	end := c.at
	for ; end < len(c.text) && c.text[end]-'0' <= 9; end++ {
		n = 10*n + int64(c.text[end]-'0')
	}
	if end == c.at || end-c.at > most {
		c.failed = true
	}
	c.at = end
	return n
}

// numbers reads a short list, which it cuts from room. An empty one is nil.
func numbers[T int | int64](c *cursor, room *[]T) []T {
	const most = 4
	if c.want("["); c.skip("]") {
		return nil
	}
	if len(*room) < most {
		*room = make([]T, 8*most)
	}
	list := (*room)[:1]
	list[0] = T(c.number())
	for len(list) < most && c.skip(",") {
		list = append(list, T(c.number()))
	}
	c.want("]")
	*room = (*room)[len(list):]
	return slices.Clip(list)
}

// word reads a short string of small letters.
func (c *cursor) word() []byte {
	const most = 32
	c.want(`"`)
	from := c.at
	for end := min(c.at+most, len(c.text)); c.at < end && c.text[c.at]-'a' < 26; {
		c.at++
	}
	letters := c.text[from:c.at]
	c.want(`"`)
	return letters
}

// flatObject passes over an object of words, numbers and lists of numbers.
func (c *cursor) flatObject() {
	for c.want("{"); !c.failed; c.want(",") {
		c.word()
		switch c.want(":"); {
		case c.at < len(c.text) && c.text[c.at] == '"':
			c.word()
		case c.skip("[]"):
		case c.skip("["):
			for c.number(); c.skip(","); {
				c.number()
			}
			c.want("]")
		default:
			if c.number(); c.skip(".") {
				c.digits()
			}
		}
		if c.skip("}") {
			return
		}
	}
}

// hexValues holds the value of each small hexadecimal digit, and 0xff for any other
// byte. A hash's digits are random, so a table is much quicker than a branch.
var hexValues = func() (values [256]byte) {
	for b := range values {
		values[b] = byte(strings.IndexByte("0123456789abcdef", byte(b)))
	}
	return values
}()

func (c *cursor) hash() (n uint64) {
	const digits = 16
	if len(c.text)-c.at < digits {
		c.failed = true
		return 0
	}
	var all byte
	for _, b := range c.text[c.at : c.at+digits] {
		n, all = n<<4|uint64(hexValues[b]), all|hexValues[b]
	}
	c.at, c.failed = c.at+digits, c.failed || all > 0xf
	return n
}
