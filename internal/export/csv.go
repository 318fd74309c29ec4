package export

import (
	"io"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// csvTable writes RFC 4180 by hand, so that each core can encode its own recording
// and encode the cells that its rows share only once.
type csvTable struct {
	out     io.Writer
	columns []column
}

func newCSV(out io.Writer, columns []column) (*csvTable, error) {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.name
	}
	_, err := io.WriteString(out, strings.Join(names, ",")+"\n")
	return &csvTable{out, columns}, err
}

func (t *csvTable) close() error { return nil }

func (t *csvTable) rows(shared []cell) rows {
	return &csvRows{out: t.out, shared: appendCSV(nil, t.columns, shared), columns: t.columns[len(shared):]}
}

type csvRows struct {
	out     io.Writer
	columns []column
	// shared begins each line, and own holds the rest of each, up to its place in ends.
	shared, own []byte
	ends        []int
}

func (r *csvRows) add(own []cell) {
	r.own = appendCSV(r.own, r.columns, own)
	r.own[len(r.own)-1] = '\n'
	r.ends = append(r.ends, len(r.own))
}

func (r *csvRows) write() error {
	line, from := r.shared, 0
	for _, end := range r.ends {
		line, from = append(line[:len(r.shared)], r.own[from:end]...), end
		if _, err := r.out.Write(line); err != nil {
			return err
		}
	}
	return nil
}

// appendCSV appends cells, each with a comma after it.
func appendCSV(b []byte, columns []column, cells []cell) []byte {
	for i, c := range cells {
		switch kind := columns[i].kind; {
		case !c.present:
		case kind == text:
			b = AppendCSVText(b, c.text)
		case kind == integer:
			b = strconv.AppendInt(b, c.number, 10)
		case kind == unsigned:
			b = strconv.AppendUint(b, uint64(c.number), 10)
		case kind == boolean:
			b = strconv.AppendBool(b, c.number != 0)
		case kind == moment:
			b = time.UnixMilli(c.number).UTC().AppendFormat(b, "2006-01-02T15:04:05.000Z")
		case kind == date:
			b = time.Unix(c.number*daySeconds, 0).UTC().AppendFormat(b, time.DateOnly)
		}
		b = append(b, ',')
	}
	return b
}

// formula finds where a spreadsheet could take text for a formula: at its start, or
// after anything that some spreadsheet splits cells on.
var formula = regexp.MustCompile(`(^|[,;\t\r\n])([\s\p{Z}"]*[=+\-@＝＋－＠])`)

// AppendCSVText appends a cell that a spreadsheet reads as text.
func AppendCSVText(b []byte, s string) []byte {
	if strings.ContainsAny(s, "=+-@＝＋－＠") {
		s = formula.ReplaceAllString(s, "$1'$2")
	}
	if !strings.ContainsAny(s, "\",;\t\r\n") {
		return append(b, s...)
	}
	return append(append(append(b, '"'), strings.ReplaceAll(s, `"`, `""`)...), '"')
}
