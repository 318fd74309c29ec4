package replay

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/tidemark-replay/tidemark/engine/field"
)

// key is a field of a line that this package reads.
type key uint8

const (
	keyType key = iota
	keyN
	keyTick
	keyAction
	keyArgs
	keyTurn
	keyPiece
	keyLanded
	keyPopped
	keyFallen
	keyScore
	keyHash
	keyOutcome
	keyText
	keyState
	keySpot
	keyCapture
	keyFormat
	keyID
	keyGame
	keySeed
	keyBuild
	keyPlayer
	keyLevel
	keyBot
	keyRelease
	keySandbox
	keyParent
	keyClient
	keyReceived
	keyCount
)

var keyNames = [keyCount]string{
	"type", "n", "tick", "action", "args", "turn", "piece", "landed", "popped", "fallen", "score", "hash", "outcome",
	"text", "state", "spot", "capture",
	"format", "id", "game", "seed", "build", "player", "level", "bot", "release", "sandbox", "parent", "client",
	"received",
}

var keysByName = func() map[string]key {
	keys := map[string]key{}
	for k, name := range keyNames {
		keys[name] = key(k)
	}
	return keys
}()

// maxSafeInt is the largest whole number that JavaScript holds exactly.
const maxSafeInt = 1<<53 - 1

// members is a line split into its known fields. Its methods keep the first
// fault in err, so that a reader goes straight through and checks once.
type members struct {
	raw [keyCount]string
	err error
}

// split takes a line that is known to be a JSON object.
func (m *members) split(line string) error {
	*m = members{}
	gjson.Parse(line).ForEach(func(name, value gjson.Result) bool {
		k, known := keysByName[name.Str]
		if !known {
			k, known = keysByName[tidy(name.Str)]
		}
		if known {
			if m.raw[k] != "" {
				m.fail(k, "is given twice")
			}
			m.raw[k] = value.Raw
		}
		return true
	})
	return m.err
}

// tidy returns a name without capitals or stray spaces.
func tidy(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

func (m *members) fail(k key, format string, args ...any) {
	m.failWith(fmt.Errorf("%q %s", keyNames[k], fmt.Sprintf(format, args...)))
}

func (m *members) failWith(err error) {
	if m.err == nil {
		m.err = err
	}
}

// wrong refuses a field's value, which it shows.
func (m *members) wrong(k key, want string) {
	const shown = 40
	found := m.raw[k]
	if utf8.RuneCountInString(found) > shown {
		found = string([]rune(found)[:shown]) + "…"
	}
	m.fail(k, "must be %s, but is %s", want, strings.Map(printable, found))
}

func printable(r rune) rune {
	if strconv.IsPrint(r) {
		return r
	}
	return utf8.RuneError
}

func (m *members) get(k key) gjson.Result { return gjson.Parse(m.raw[k]) }

func (m *members) has(k key) bool { return m.raw[k] != "" && m.raw[k] != "null" }

func (m *members) require(keys ...key) {
	for _, k := range keys {
		if !m.has(k) {
			m.fail(k, "is missing")
		}
	}
}

// text returns a short string without stray spaces, or "" if it is absent.
func (m *members) text(k key) string {
	const maxRunes = 128
	v := m.get(k)
	switch {
	case m.has(k) && v.Type != gjson.String:
		m.wrong(k, "text")
	case utf8.RuneCountInString(v.Str) > maxRunes:
		m.failWith(overLimit("%q is longer than %d characters", keyNames[k], maxRunes))
	}
	return strings.TrimSpace(v.Str)
}

func (m *members) name(k key) string { return strings.ToLower(m.text(k)) }

// hex returns a string of so many hexadecimal digits, or "" if it is absent.
func (m *members) hex(k key, digits int) string {
	s := m.name(k)
	if m.has(k) && (len(s) != digits || strings.Trim(s, "0123456789abcdef") != "") {
		m.wrong(k, fmt.Sprintf("%d hexadecimal digits", digits))
	}
	return s
}

// int returns a whole number that is at least low, or 0 if it is absent.
func (m *members) int(k key, low int64) int64 {
	if !m.has(k) {
		return 0
	}
	n, ok := wholeNumber(m.raw[k])
	if !ok {
		m.wrong(k, "a whole number within ±2^53")
	} else if n < low {
		m.wrong(k, fmt.Sprintf("at least %d", low))
	}
	return n
}

// wholeNumber reads 212, 212.0 or "212".
func wholeNumber(raw string) (n int64, ok bool) {
	n, err := strconv.ParseInt(raw, 10, 64)
	if ok = err == nil; !ok {
		v, _ := field.ParseJSON(strings.Trim(raw, `"`))
		n, ok = v.Int()
	}
	return n, ok && -maxSafeInt <= n && n <= maxSafeInt
}

// ints returns a short list of whole numbers, or nil if it is absent.
func ints[T int | int64](m *members, k key) (list []T) {
	const most = 16
	if !m.has(k) {
		return nil
	}
	v := m.get(k)
	ok := v.IsArray()
	v.ForEach(func(_, item gjson.Result) bool {
		n, whole := wholeNumber(item.Raw)
		list = append(list, T(n))
		ok = ok && whole && len(list) <= most
		return ok
	})
	if !ok {
		m.wrong(k, fmt.Sprintf("a list of up to %d whole numbers", most))
	}
	return list
}
