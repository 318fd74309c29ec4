package replay

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// fieldNames lists every name that a line is searched for. It begins with those of
// lineFields, at the same indexes, and has at most 64.
var fieldNames = func() (names []string) {
	for _, f := range lineFields {
		names = append(names, f.name)
	}
	names = append(names, "type")
	for _, f := range startFields {
		names = append(names, f.name)
	}
	return append(names, "received", "text", "state", "spot", "capture")
}()

const typeIndex = len(lineFields)

// fieldIndex returns a name's index in fieldNames, whatever its case and surrounding
// spaces, or -1.
func fieldIndex(name string) int {
	return slices.Index(fieldNames, strings.ToLower(strings.TrimSpace(name)))
}

// checkRepeat returns the error of a field that is given twice, or nil if it may be.
func checkRepeat(index int) error {
	if i := index - typeIndex - 1; i >= 0 && i < len(startFields) && startFields[i].lenient {
		return nil
	}
	return fmt.Errorf("%q is given twice", fieldNames[index])
}

func errMissing(name string) error { return fmt.Errorf("%q is missing", name) }

// members holds the JSON text of each of fieldNames in a line, or "" if the line leaves it
// out. It is for looking up fields by name, as the start line and reports need.
type members []string

// split replaces the members with an object's, in the same memory. It does not validate the
// JSON. Its error says that a field is given twice.
func (m *members) split(object string) (err error) {
	*m = append((*m)[:0], make(members, len(fieldNames))...)
	gjson.Parse(object).ForEach(func(name, value gjson.Result) bool {
		if i := fieldIndex(name.Str); i >= 0 {
			if (*m)[i] != "" && err == nil {
				err = checkRepeat(i)
			}
			(*m)[i] = value.Raw
		}
		return true
	})
	return err
}

// get returns the member with one of the fieldNames.
func (m members) get(name string) member { return member{name, m[slices.Index(fieldNames, name)]} }

func (m members) lineType() (LineType, error) {
	v := m.get("type")
	if v.absent() {
		return "", errMissing(v.name)
	}
	name, err := v.lowerText()
	return LineType(name), err
}

// kind returns the kind of a line that follows a start line.
func (m members) kind(lineType LineType) (lineKinds, error) {
	if lineType == ExpectLine && m.get("turn").absent() {
		return kindExpectEnd, nil
	} else if lineType == ExpectLine {
		return kindExpectTurn, nil
	}
	for _, t := range lineTypes {
		if t.name == lineType {
			return t.kind, nil
		}
	}
	return 0, m.get("type").mustBe("start, input, turn, end, report, error, perf, event, identify, steps, level or expect")
}
