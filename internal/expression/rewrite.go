package expression

import (
	"slices"
	"strconv"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
)

// Functions lists those that an expression may call. The library's others are left out
// because they read the clock, or because their work has no bound.
var Functions = strings.Fields(`has len abs min max floor ceil round int float lower upper
	any all none one count sum mean median filter map find findIndex first last sort`)

// An access is one reading of a field, or of a member of some value.
type access struct {
	// path is empty for a member, whose object is then the call's second argument.
	path  Path
	names []name
	call  *ast.CallNode
	field *Field
	// lenient says that what is missing reads as nil, and not as unknown.
	lenient bool
	unknown *Unknown
}

type name struct {
	file.Location
	inBrackets bool
}

// A rewriter turns every access in a tree into a call, and has every loop count its steps.
type rewriter struct {
	tree     *parser.Tree
	source   []rune
	accesses map[ast.Node]*access
	// comparisons holds the uses of ==, != and in.
	comparisons []*ast.BinaryNode
	err         *Error
}

func rewrite(tree *parser.Tree, fields *Field) (*rewriter, error) {
	r := &rewriter{tree: tree, source: []rune(tree.Source.String()), accesses: map[ast.Node]*access{}}
	r.refuseSharedNodes()
	if r.err != nil {
		return nil, r.err
	}
	ast.Walk(&tree.Node, r)
	for _, a := range r.accessesIn(tree.Node) {
		a.unknown = &Unknown{Cause: a.path.String() + " is missing"}
		if a.path == nil {
			a.unknown.Cause = r.textOf(a.call) + " is missing"
		} else if r.err == nil {
			if a.field, r.err = fields.resolve(a); r.err != nil && r.isComparedWithText(a) && len(a.path) == 1 {
				r.err.Message, r.err.Suggestion = "a text needs quotes", Literal(a.path[0])
			}
		}
	}
	if r.err != nil {
		return nil, r.err
	}
	for _, comparison := range r.comparisons {
		if a := r.accesses[comparison.Left]; a != nil && a.path != nil && a.field.Digits {
			digitsAsText(&comparison.Right)
		}
	}
	return r, nil
}

// isComparedWithText reports whether an access stands to the right of a field that is a text.
func (r *rewriter) isComparedWithText(a *access) bool {
	return slices.ContainsFunc(r.comparisons, func(n *ast.BinaryNode) bool {
		left := r.accesses[n.Left]
		return r.accesses[n.Right] == a && left != nil && left.field != nil && left.field.Type == Text
	})
}

// refuseSharedNodes refuses the two forms for which the parser uses one node twice. Nested, they
// would double the work at each level, so each second use is cut off as it is found.
func (r *rewriter) refuseSharedNodes() {
	seen := map[ast.Node]bool{}
	ast.Walk(&r.tree.Node, visitor(func(node *ast.Node) {
		if seen[*node] {
			r.refuse(*node, "write 1 < x && x < 5 in place of 1 < x < 5, and x ?? y in place of x ?: y")
			*node = &ast.NilNode{}
		}
		seen[*node] = true
	}))
}

// Visit is called for each node after its children.
func (r *rewriter) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.IdentifierNode:
		if n.Value == "null" {
			ast.Patch(node, &ast.NilNode{})
		} else {
			r.read(node, "$field", &access{path: Path{n.Value}, names: []name{{Location: n.Location()}}})
		}
	case *ast.MemberNode:
		r.member(node, n)
	case *ast.ChainNode:
		*node = n.Node
		r.makeLenient(n.Node)
	case *ast.CallNode:
		r.call(node, n)
	case *ast.BuiltinNode:
		if !slices.Contains(Functions, n.Name) {
			r.noSuchFunction(n.Location(), n.Name)
		} else if n.Name == "floor" || n.Name == "ceil" || n.Name == "round" {
			ast.Patch(node, call("$whole", n))
		}
	case *ast.PredicateNode:
		n.Node = call("$step", &ast.IdentifierNode{Value: "$env"}, n.Node)
	case *ast.BinaryNode:
		r.binary(n)
	case *ast.ArrayNode:
		// A list that holds an item twice could double in size at each of a few steps.
		if ast.Find(n, func(inner ast.Node) bool { _, is := inner.(*ast.PointerNode); return is }) != nil {
			r.refuse(n, "a list in brackets may not hold a loop's item")
		}
	case *ast.VariableDeclaratorNode, *ast.SequenceNode, *ast.MapNode, *ast.BytesNode:
		r.refuse(n, "an expression may have no variables, semicolons, objects or bytes")
	}
}

func (r *rewriter) refuse(at ast.Node, message string) {
	if r.err == nil {
		r.err = &Error{From: at.Location().From, To: at.Location().To, Message: message}
	}
}

func (r *rewriter) noSuchFunction(at file.Location, typed string) {
	if r.err == nil {
		r.err = errorAt(at.From, at.To, "there is no function %s", typed)
		r.err.Suggestion = nearest(typed, Functions)
	}
}

func call(function string, args ...ast.Node) *ast.CallNode {
	return &ast.CallNode{Callee: &ast.IdentifierNode{Value: function}, Arguments: args}
}

// read replaces a node by the call that makes an access.
func (r *rewriter) read(node *ast.Node, function string, a *access, args ...ast.Node) {
	if args == nil {
		args = []ast.Node{&ast.IdentifierNode{Value: "$env"}}
	}
	a.call = call(function, append([]ast.Node{&ast.ConstantNode{Value: a}}, args...)...)
	ast.Patch(node, a.call)
	r.accesses[a.call] = a
}

// member makes a field's path longer, or else reads a member of any value.
func (r *rewriter) member(node *ast.Node, n *ast.MemberNode) {
	key, isText := n.Property.(*ast.StringNode)
	if a := r.accesses[n.Node]; isText && a != nil && a.path != nil {
		at := key.Location()
		a.path, a.names = append(a.path, key.Value), append(a.names, name{at, strings.ContainsRune("\"'`", r.source[at.From])})
		*node = n.Node
		return
	}
	r.read(node, "$member", &access{}, n.Node, n.Property)
}

func (r *rewriter) call(node *ast.Node, n *ast.CallNode) {
	callee := r.accesses[n.Callee]
	switch {
	case callee == nil || len(callee.path) != 1:
		r.refuse(n, "values have no methods; write len(x), for example, and not x.len()")
	case callee.path[0] != "has":
		r.noSuchFunction(callee.names[0].Location, callee.path[0])
	case len(n.Arguments) != 1 || r.accesses[n.Arguments[0]] == nil:
		r.refuse(n, "has takes one field, as in has(facts.danger)")
	default:
		r.makeLenient(n.Arguments[0])
		ast.Patch(node, &ast.BinaryNode{Operator: "!=", Left: n.Arguments[0], Right: &ast.NilNode{}})
	}
}

func (r *rewriter) binary(n *ast.BinaryNode) {
	switch n.Operator {
	case "??":
		r.makeLenient(n.Left)
	case "==", "!=", "in":
		r.comparisons = append(r.comparisons, n)
	case "matches":
		r.refuse(n, "there is no matches; use contains, startsWith or endsWith")
	}
}

func (r *rewriter) makeLenient(node ast.Node) {
	if a := r.accesses[node]; a != nil {
		a.lenient = true
		r.makeLenient(a.call.Arguments[1])
	}
}

// textOf writes an access for a message. An index that is worked out is shown as "…".
func (r *rewriter) textOf(node ast.Node) string {
	a := r.accesses[node]
	if a == nil {
		return "an item"
	} else if a.path != nil {
		return a.path.String()
	}
	object := r.textOf(a.call.Arguments[1])
	switch key := a.call.Arguments[2].(type) {
	case *ast.StringNode:
		return strings.Replace(Path{object, key.Value}.String(), "an item.", "an item's ", 1)
	case *ast.IntegerNode:
		return object + "[" + key.String() + "]"
	}
	return object + "[…]"
}

// declareTypes has each field read by a function of its own type, or all by one of no type.
func (r *rewriter) declareTypes(typed bool) {
	for _, a := range r.accessesIn(r.tree.Node) {
		if a.path == nil {
			continue
		}
		function := "$field"
		if typed && !a.lenient {
			function += string(a.field.Type)
		}
		a.call.Callee = &ast.IdentifierNode{Value: function}
		a.call.SetType(nil) // the checker would keep the type that it found before
	}
}

type visitor func(*ast.Node)

func (v visitor) Visit(node *ast.Node) { v(node) }

func (r *rewriter) accessesIn(root ast.Node) (found []*access) {
	ast.Walk(&root, visitor(func(node *ast.Node) {
		if a := r.accesses[*node]; a != nil {
			found = append(found, a)
		}
	}))
	return found
}

func (r *rewriter) pathsIn(root ast.Node) (paths []Path) {
	for _, a := range r.accessesIn(root) {
		if a.path != nil {
			paths = append(paths, a.path)
		}
	}
	return paths
}

// digitsAsText makes a text of a whole number, or of each in a list.
func digitsAsText(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.IntegerNode:
		ast.Patch(node, &ast.StringNode{Value: strconv.Itoa(n.Value)})
	case *ast.ArrayNode:
		for i := range n.Nodes {
			digitsAsText(&n.Nodes[i])
		}
	}
}
