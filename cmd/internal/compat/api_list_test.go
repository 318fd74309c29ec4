package compat

import (
	"fmt"
	"go/types"
	"strings"
)

// apiList has a line for each thing that a package's callers can rely on, so a
// compatible change only adds lines. An interface has one line that names all its
// methods, since a further method would break those who implement it.
type apiList struct {
	pkg   *types.Package
	lines []string
}

func listAPI(pkg *types.Package) []string {
	l := &apiList{pkg: pkg}
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		if !object.Exported() {
			continue
		}
		switch object := object.(type) {
		case *types.Const:
			// A later release may raise a limit, or write a newer format.
			if strings.HasPrefix(name, "Max") || name == "Format" {
				l.add("const %s %s", name, l.text(object.Type()))
			} else {
				l.add("const %s %s = %s", name, l.text(object.Type()), object.Val().ExactString())
			}
		case *types.Var:
			l.add("var %s %s", name, l.text(object.Type()))
		case *types.Func:
			l.add("func %s%s%s", name, l.typeParams(object.Signature().TypeParams()), l.signature(object.Signature()))
		case *types.TypeName:
			l.addType(name, object.Type())
		}
	}
	return l.lines
}

func shortPath(pkg *types.Package) string {
	return strings.TrimPrefix(strings.TrimPrefix(pkg.Path(), "github.com/tidemark-replay/"), "tidemark/")
}

func (l *apiList) add(format string, args ...any) {
	l.lines = append(l.lines, shortPath(l.pkg)+": "+fmt.Sprintf(format, args...))
}

func (l *apiList) addType(name string, t types.Type) {
	named, ok := t.(*types.Named)
	if !ok {
		l.add("type %s = %s", name, l.text(types.Unalias(t)))
		return
	}
	shape := l.text(t.Underlying())
	switch underlying := t.Underlying().(type) {
	case *types.Struct:
		shape = "struct"
		l.addFields(name, underlying)
		if types.Comparable(t) {
			l.add("type %s is comparable", name)
		}
	case *types.Interface:
		if underlying.IsMethodSet() {
			var methods []string
			for method := range underlying.Methods() {
				methods = append(methods, method.Name())
			}
			shape = "interface{" + strings.Join(methods, ", ") + "}"
		}
	}
	l.add("type %s%s %s", name, l.typeParams(named.TypeParams()), shape)

	onValue := types.NewMethodSet(t)
	l.addMethods(name, onValue, new(types.MethodSet))
	l.addMethods("*"+name, types.NewMethodSet(types.NewPointer(t)), onValue)
}

func (l *apiList) addFields(owner string, s *types.Struct) {
	for i := range s.NumFields() {
		f := s.Field(i)
		if inner, ok := f.Type().Underlying().(*types.Struct); ok && f.Embedded() && !f.Exported() {
			l.addFields(owner, inner)
		} else if f.Exported() {
			line := l.text(f.Type())
			if f.Embedded() {
				line += ", embedded"
			}
			if s.Tag(i) != "" {
				line += " `" + s.Tag(i) + "`"
			}
			l.add("field %s.%s %s", owner, f.Name(), line)
		}
	}
}

func (l *apiList) addMethods(receiver string, methods, except *types.MethodSet) {
	for selection := range methods.Methods() {
		if method := selection.Obj().(*types.Func); method.Exported() && except.Lookup(nil, method.Name()) == nil {
			l.add("method (%s) %s%s", receiver, method.Name(), l.signature(method.Signature()))
		}
	}
}

func (l *apiList) typeParams(params *types.TypeParamList) string {
	if params.Len() == 0 {
		return ""
	}
	var parts []string
	for param := range params.TypeParams() {
		parts = append(parts, param.Obj().Name()+" "+l.text(param.Constraint()))
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

func (l *apiList) signature(s *types.Signature) string {
	return strings.TrimPrefix(l.text(s), "func")
}

func (l *apiList) text(t types.Type) string {
	return types.TypeString(unnamed(t), func(other *types.Package) string {
		if other == l.pkg {
			return ""
		}
		return shortPath(other)
	})
}

// unnamed takes the names off a function's parameters and results, which are free to change.
func unnamed(t types.Type) types.Type {
	s, ok := t.(*types.Signature)
	if !ok {
		return t
	}
	strip := func(tuple *types.Tuple) *types.Tuple {
		var bare []*types.Var
		for v := range tuple.Variables() {
			bare = append(bare, types.NewParam(0, nil, "", unnamed(v.Type())))
		}
		return types.NewTuple(bare...)
	}
	return types.NewSignatureType(nil, nil, nil, strip(s.Params()), strip(s.Results()), s.Variadic())
}
