package expression

import (
	"slices"

	"github.com/expr-lang/expr/ast"
)

// CutEquality finds `name == "text"` among the parts that a condition joins with &&. It returns the text and
// the condition without that part, which is empty if it had no other.
func CutEquality(source, name string) (text, rest string, found bool) {
	tree, err := parse(source)
	if err != nil {
		return "", source, false
	}
	parts := conjuncts(tree.Node)
	for i, part := range parts {
		if text, found := equalText(part, name); found {
			return text, conjunction(slices.Delete(parts, i, i+1)), true
		}
	}
	return "", source, false
}

func conjuncts(node ast.Node) []ast.Node {
	if n, ok := node.(*ast.BinaryNode); ok && operators[n.Operator] == and {
		return append(conjuncts(n.Left), conjuncts(n.Right)...)
	}
	return []ast.Node{node}
}

func conjunction(parts []ast.Node) string {
	if len(parts) == 0 {
		return ""
	}
	joined := parts[0]
	for _, part := range parts[1:] {
		joined = &ast.BinaryNode{Operator: "&&", Left: joined, Right: part}
	}
	return joined.String()
}

func equalText(node ast.Node, name string) (text string, found bool) {
	n, ok := node.(*ast.BinaryNode)
	if !ok || n.Operator != "==" {
		return "", false
	}
	for _, sides := range [][2]ast.Node{{n.Left, n.Right}, {n.Right, n.Left}} {
		if literal, ok := sides[1].(*ast.StringNode); ok && sides[0].String() == name {
			return literal.Value, true
		}
	}
	return "", false
}
