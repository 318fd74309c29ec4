package expression

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/conf"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/vm"
)

// Scope gives fields their values, which are nil, bool, int, float64, string, []any or map[string]any.
type Scope interface {
	Lookup(Path) (value any, found bool)
}

// Unknown is the error of an expression that has no value in one scope, and may have one in another.
type Unknown struct {
	// Cause is a clause: "facts.shot is missing".
	Cause string
}

func (u *Unknown) Error() string { return u.Cause }

// ErrTooMuchWork says that an evaluation was stopped.
var ErrTooMuchWork = fmt.Errorf("an expression was stopped, since each use of one may take %d steps and make %d items, "+
	"and all uses for one game may come to %d steps and items read", maxSteps, maxItems, maxWork)

var errNotBoolean = &Unknown{"its value is neither true nor false"}

// Evaluator works out expressions in a scope. It is not safe for concurrent use.
type Evaluator struct {
	ctx     context.Context
	scope   Scope
	machine vm.VM
	// steps counts for one use, and work for all since [Evaluator.Renew].
	steps, work int
}

// NewEvaluator returns an evaluator whose loops stop when ctx ends.
func NewEvaluator(ctx context.Context, scope Scope) *Evaluator {
	return &Evaluator{ctx: ctx, scope: scope, machine: vm.VM{MemoryBudget: maxItems}}
}

// Renew restores the work that all uses together may take. It is for the start of each game.
func (ev *Evaluator) Renew() { ev.work = 0 }

// Value returns an expression's value. Its error is an [*Unknown], [ErrTooMuchWork] or the context's cause.
func (ev *Evaluator) Value(e *Expression) (any, error) {
	ev.steps = 0
	if e.root.operator == none {
		return ev.run(e.root.program)
	}
	return ev.truth(e.root, nil)
}

// Holds is [Evaluator.Value] for a condition. A nil one always holds.
func (ev *Evaluator) Holds(e *Expression) (bool, error) { return ev.holds(e, nil) }

// MayHold reports whether a condition could be anything but false, whatever the values of some
// fields. It does not read those.
func (ev *Evaluator) MayHold(e *Expression, unread func(Path) bool) bool {
	holds, err := ev.holds(e, unread)
	return holds || err != nil
}

func (ev *Evaluator) holds(e *Expression, unread func(Path) bool) (bool, error) {
	if e == nil {
		return true, nil
	}
	ev.steps = 0
	return ev.truth(e.root, unread)
}

var errUnread = &Unknown{"a field was not read"}

// truth applies three-valued logic: an operand that decides the result outweighs one that is unknown.
func (ev *Evaluator) truth(t *term, unread func(Path) bool) (bool, error) {
	switch t.operator {
	case none:
		if unread != nil && slices.ContainsFunc(t.paths, unread) {
			return false, errUnread
		}
		value, err := ev.run(t.program)
		holds, isBoolean := value.(bool)
		if err == nil && !isBoolean {
			err = errNotBoolean
		}
		return holds, err
	case not:
		holds, err := ev.truth(t.left, unread)
		return !holds && err == nil, err
	}
	decisive := t.operator == or
	var unknown error
	for _, operand := range [...]*term{t.left, t.right} {
		switch holds, err := ev.truth(operand, unread); {
		case err == nil && holds == decisive:
			return decisive, nil
		case err != nil && AsUnknown(err) == nil:
			return false, err
		case unknown == nil:
			unknown = err
		}
	}
	return !decisive && unknown == nil, unknown
}

// AsUnknown returns nil unless an evaluator's error says that the value is unknown.
func AsUnknown(err error) *Unknown {
	unknown, _ := errors.AsType[*Unknown](err)
	return unknown
}

func (ev *Evaluator) run(program *vm.Program) (any, error) {
	value, err := ev.machine.Run(program, ev)
	failure, failed := errors.AsType[*file.Error](err)
	switch {
	case !failed:
		return value, err
	case AsUnknown(err) != nil:
		return nil, AsUnknown(err)
	case ev.ctx.Err() != nil:
		return nil, context.Cause(ev.ctx)
	case errors.Is(err, ErrTooMuchWork) || failure.Message == "memory budget exceeded":
		return nil, ErrTooMuchWork
	}
	// A field may have another type in another build, or in a client's line.
	return nil, &Unknown{plainWords(failure.Message)}
}

// newConfig declares the functions that the rewriter calls.
func newConfig() *conf.Config {
	config := conf.CreateNew()
	config.MaxNodes = maxNodes
	for _, declare := range []expr.Option{
		expr.Function("$field", readField),
		expr.Function("$field"+string(Number), readField, new(func(any, any) int)),
		expr.Function("$field"+string(Text), readField, new(func(any, any) string)),
		expr.Function("$field"+string(Boolean), readField, new(func(any, any) bool)),
		expr.Function("$field"+string(List), readField, new(func(any, any) []any)),
		expr.Function("$member", readMember),
		expr.Function("$step", countStep),
		expr.Function("$compare", compare),
		expr.Function("$finite", finite),
		expr.Function("$whole", func(args ...any) (any, error) { return Whole(args[0]), nil }, new(func(any) int)),
	} {
		declare(config)
	}
	return config
}

func (a *access) result(value any, found bool) (any, error) {
	if !found && !a.lenient {
		return nil, a.unknown
	}
	return value, nil
}

func readField(args ...any) (any, error) {
	a, ev := args[0].(*access), args[1].(*Evaluator)
	value, found := ev.scope.Lookup(a.path)
	if ev.work += sizeOf(value); ev.work > maxWork {
		return nil, ErrTooMuchWork
	}
	return a.result(value, found)
}

// sizeOf counts a value and all that it holds.
func sizeOf(value any) int {
	size := 1
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			size += sizeOf(item)
		}
	case map[string]any:
		for _, member := range v {
			size += sizeOf(member)
		}
	}
	return size
}

func readMember(args ...any) (any, error) { return args[0].(*access).result(Member(args[1], args[2])) }

// Member returns an object's field or a list's item. A negative index counts from the end.
func Member(of, key any) (value any, found bool) {
	switch key := Whole(key).(type) {
	case string:
		object, _ := of.(map[string]any)
		value, found = object[key]
	case int:
		list, _ := of.([]any)
		if key < 0 {
			key += len(list)
		}
		if found = 0 <= key && key < len(list); found {
			value = list[key]
		}
	}
	return value, found
}

// countStep passes on the value of a loop's body.
func countStep(args ...any) (any, error) {
	ev := args[0].(*Evaluator)
	ev.steps++
	ev.work++
	if ev.steps > maxSteps || ev.work > maxWork {
		return nil, ErrTooMuchWork
	}
	return args[1], ev.ctx.Err()
}
