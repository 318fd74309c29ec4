package explore

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidemark-replay/tidemark/internal/expression"
	"github.com/tidemark-replay/tidemark/internal/text/fold"
)

// Statistic is what a chart shows for each group.
type Statistic string

// The statistics.
const (
	// CountOfRows counts the rows that meet the condition, and CountOfPlayers their players.
	CountOfRows    Statistic = "count"
	CountOfPlayers Statistic = "players"
	// Share is of all rows that meet the condition, or of those among them for which a value is true.
	Share      Statistic = "share"
	Mean       Statistic = "mean"
	Sum        Statistic = "sum"
	Min        Statistic = "min"
	Max        Statistic = "max"
	Percentile Statistic = "percentile"
)

type measure struct {
	statistic Statistic
	// percent is for [Percentile].
	percent int
	// value is what it is of, if anything, and source the text of that.
	value  *expression.Expression
	source string
}

// ofAllRows reports whether it needs the groups of the rows that do not meet the condition.
func (m *measure) ofAllRows() bool { return m.statistic == Share && m.value == nil }

var statisticCall = regexp.MustCompile(`(?is)^(share|mean|avg|average|sum|count|min|max|median|p[1-9]\d?)\s*\((.*)\)$`)

// statisticNamed reads a name that [statisticCall] takes.
func statisticNamed(name string) (_ Statistic, percent int) {
	switch name {
	case "avg", "average":
		return Mean, 0
	case "count":
		return Sum, 0
	case "median":
		return Percentile, 50
	}
	if percent, err := strconv.Atoi(strings.TrimPrefix(name, "p")); err == nil {
		return Percentile, percent
	}
	return Statistic(name), 0
}

// measure reads "count", "share", "players", a statistic of an expression, or an expression to take the mean of.
func (c *compiler) measure(source string) measure {
	word := Statistic(strings.ToLower(strings.TrimSuffix(source, "()")))
	if source == "" {
		word = CountOfRows
	}
	if slices.Contains([]Statistic{CountOfRows, CountOfPlayers, Share}, word) {
		return measure{statistic: word}
	}
	m, compile := measure{statistic: Mean, source: source}, compileFunc(expression.CompileNumber)
	if parts := statisticCall.FindStringSubmatchIndex(source); parts != nil && isOneArgument(source[parts[4]:parts[5]]) {
		name := fold.Text(source[parts[2]:parts[3]]) // the pattern also takes ſ for s
		m.source = strings.TrimSpace(source[parts[4]:parts[5]])
		m.statistic, m.percent = statisticNamed(name)
		compile = func(_ string, fields *expression.Field) (*expression.Expression, error) {
			// Spaces in place of the name keep an error's place right.
			argument := strings.Repeat(" ", utf8.RuneCountInString(source[:parts[4]])) + source[parts[4]:parts[5]]
			if name == "share" || name == "count" {
				return expression.CompileCondition(argument, fields)
			}
			return expression.CompileNumber(argument, fields)
		}
	}
	m.value = c.compile(compile, ExpressionError{Param: MeasureParam, Source: source})
	return m
}

var quoted = regexp.MustCompile(`"(\\.|[^"\\])*"|'(\\.|[^'\\])*'`)

// isOneArgument tells mean(x) from mean(x) + sum(y), and from sum(list, .field).
func isOneArgument(text string) bool {
	depth := 0
	for _, r := range quoted.ReplaceAllString(text, "") {
		switch r {
		case '(', '[':
			depth++
		case ')', ']':
			depth--
		}
		if depth < 0 || depth == 0 && r == ',' {
			return false
		}
	}
	return true
}
