package expression

import (
	"math"
	"slices"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/vm/runtime"
)

// guardOperators replaces the operators for which the library has an answer where there is none: it
// finds a text unequal to a number, and divides by zero. It comes after the check of the types.
func guardOperators(root *ast.Node) {
	ast.Walk(root, visitor(func(node *ast.Node) {
		n, ok := (*node).(*ast.BinaryNode)
		if !ok {
			return
		}
		switch n.Operator {
		case "==", "!=", "in":
			ast.Patch(node, call("$compare", &ast.StringNode{Value: n.Operator}, n.Left, n.Right))
		case "/", "**", "^":
			ast.Patch(node, call("$finite", n))
		}
	}))
}

// kindOf names a value's type for a message. Anything may be compared with nil, which has none.
func kindOf(value any) string {
	switch value.(type) {
	case nil:
		return ""
	case int, float64:
		return "a number"
	case string:
		return "a text"
	case bool:
		return "true or false"
	case map[string]any:
		return "an object"
	default:
		return "a list"
	}
}

func compare(args ...any) (any, error) {
	operator, left, right := args[0].(string), args[1], args[2]
	mismatches := func(other any) bool { return left != nil && other != nil && kindOf(left) != kindOf(other) }
	if operator != "in" {
		if mismatches(right) {
			return nil, &Unknown{operator + " cannot take " + kindOf(left) + " and " + kindOf(right)}
		}
		return runtime.Equal(left, right) == (operator == "=="), nil
	}
	items, _ := right.([]any)
	if len(items) > 0 && !slices.ContainsFunc(items, func(item any) bool { return !mismatches(item) }) {
		return nil, &Unknown{"in cannot take " + kindOf(left) + " and a list that has " + kindOf(items[0])}
	}
	return runtime.In(left, right), nil
}

var errNotFinite = &Unknown{"it divides by zero, or a number is out of range"}

func finite(args ...any) (any, error) {
	if x, _ := args[0].(float64); math.IsNaN(x) || math.IsInf(x, 0) {
		return nil, errNotFinite
	}
	return args[0], nil
}

// Whole makes an int of a whole float64, which an index and % need. It returns any other value as it is.
func Whole(value any) any {
	if x, ok := value.(float64); ok && math.Abs(x) < 1<<53 && x == math.Trunc(x) {
		return int(x)
	}
	return value
}
