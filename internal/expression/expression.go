// Package expression owns the language in which people write conditions and values. It is
// that of expr-lang/expr, with two changes: its work is bounded, and a field that is missing
// makes a value unknown, as NULL does in SQL. It knows no field itself.
package expression

import (
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/checker"
	"github.com/expr-lang/expr/compiler"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/vm"
)

// The limits of an expression, and of one evaluation of it.
const (
	maxRunes = 2000
	maxNodes = 500
	// maxSteps counts the turns of all its loops, and maxItems what it puts in lists and texts.
	maxSteps = 20_000
	maxItems = 20_000
	// maxWork counts the steps of many uses, and the items of the fields that they read.
	maxWork = 5_000_000
)

// Expression is a compiled expression. It is safe for concurrent use.
type Expression struct {
	root *term
}

// A term is a logical operator with its operands, or else a program. The library has no unknown
// value, so the operators outside all brackets are applied here.
type term struct {
	operator    operator
	left, right *term

	program *vm.Program
	// paths are the fields that it and its operands read.
	paths []Path
}

type operator int

const (
	none operator = iota
	and
	or
	not
)

var operators = map[string]operator{"&&": and, "and": and, "||": or, "or": or, "!": not, "not": not}

// Path names a field, as in state.tide.rises.
type Path []string

// Compile compiles an expression of any type, which may read the members of fields. Its
// error is an [*Error].
func Compile(source string, fields *Field) (*Expression, error) {
	return compile(source, fields, "")
}

// CompileCondition is [Compile] for an expression that must be true or false.
func CompileCondition(source string, fields *Field) (*Expression, error) {
	return compile(source, fields, "this is a value, and a condition must be true or false; compare it with something", reflect.Bool)
}

// CompileNumber is [Compile] for an expression that must be a number, or true or false.
func CompileNumber(source string, fields *Field) (*Expression, error) {
	return compile(source, fields, "this must be a number, or true or false", reflect.Int, reflect.Float64, reflect.Bool)
}

// compile refuses a result that is known to be of none of some kinds, if any are given.
func compile(source string, fields *Field, refusal string, kinds ...reflect.Kind) (*Expression, error) {
	tree, err := parse(source)
	if err != nil {
		return nil, err
	}
	r, err := rewrite(tree, fields)
	if err != nil {
		return nil, err
	}
	// Types are only checked. A program that relied on them would fail for a decimal.
	r.declareTypes(true)
	result, err := checker.Check(tree, newConfig())
	if err != nil {
		return nil, fromLibrary(err, source)
	} else if kind := result.Kind(); kinds != nil && kind != reflect.Interface && !slices.Contains(kinds, kind) {
		return nil, &Error{To: utf8.RuneCountInString(source), Message: refusal}
	}
	r.declareTypes(false)
	guardOperators(&tree.Node)
	root, err := r.term(tree.Node)
	if err != nil {
		return nil, fromLibrary(err, source)
	}
	return &Expression{root}, nil
}

// plainPunctuation undoes what phones and word processors do to typed text. Each character
// stays in its place.
var plainPunctuation = strings.NewReplacer("“", `"`, "”", `"`, "„", `"`, "‘", "'", "’", "'", "−", "-", "–", "-", "\ufeff", " ")

func parse(source string) (*parser.Tree, error) {
	switch runes := utf8.RuneCountInString(source); {
	case strings.TrimSpace(source) == "":
		return nil, &Error{Message: "the expression is empty"}
	case runes > maxRunes:
		return nil, errorAt(maxRunes, runes, "an expression may have %d characters, and this has %d", maxRunes, runes)
	}
	tree, err := parser.ParseWithConfig(source, newConfig())
	if err != nil {
		// Inside proper quotes, such punctuation is meant. So it is kept unless it is in the way.
		tree, err = parser.ParseWithConfig(plainPunctuation.Replace(source), newConfig())
	}
	if err != nil {
		return nil, fromLibrary(err, source)
	}
	return tree, nil
}

func (r *rewriter) term(node ast.Node) (t *term, err error) {
	t = &term{paths: r.pathsIn(node)}
	switch n := node.(type) {
	case *ast.UnaryNode:
		if t.operator = operators[n.Operator]; t.operator != none {
			t.left, err = r.term(n.Node)
			return t, err
		}
	case *ast.BinaryNode:
		if t.operator = operators[n.Operator]; t.operator != none {
			if t.left, err = r.term(n.Left); err == nil {
				t.right, err = r.term(n.Right)
			}
			return t, err
		}
	}
	tree, config := &parser.Tree{Node: node, Source: r.tree.Source}, newConfig()
	if _, err = checker.Check(tree, config); err == nil {
		t.program, err = compiler.Compile(tree, config)
	}
	return t, err
}

// Reads reports whether the expression reads any field that meets a test. It may be called on nil.
func (e *Expression) Reads(test func(Path) bool) bool {
	return e != nil && slices.ContainsFunc(e.root.paths, test)
}
