package explore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/expression"
)

// ExpressionError says which of a question's expressions is wrong.
type ExpressionError struct {
	Param string
	// Step counts a funnel's steps from 1, and is otherwise 0.
	Step   int
	Source string
	Cause  *expression.Error
}

func (e *ExpressionError) Error() string {
	name := e.Param
	if e.Step > 0 {
		name += " " + strconv.Itoa(e.Step)
	}
	return fmt.Sprintf("%s, at character %d: %v", name, e.Cause.From+1, e.Cause)
}

// IsFaulty reports whether an error is the fault of the question.
func IsFaulty(err error) bool {
	_, wrongParam := errors.AsType[*analytics.ParamError](err)
	_, wrongExpression := errors.AsType[*ExpressionError](err)
	return wrongParam || wrongExpression || errors.Is(err, expression.ErrTooMuchWork)
}

// ReadsState reports whether a sound question takes reruns. It reads no game.
func (q *Question) ReadsState() bool {
	p, err := compile(*q, fixedSchema())
	return err == nil && p.readsState()
}

// A plan is a question with its expressions compiled. Those that it lacks are nil.
type plan struct {
	Question
	where, groupBy *expression.Expression
	measure        measure
	steps          []*expression.Expression
}

func (p *plan) expressions() []*expression.Expression {
	return append([]*expression.Expression{p.where, p.groupBy, p.measure.value}, p.steps...)
}

func (p *plan) readsState() bool { return readsState(p.expressions()...) }

func (p *plan) readsEvents() bool {
	isClaim := func(path expression.Path) bool { return isOfEvent(path) || path.String() == "game.events" }
	return p.Count == Events || slices.ContainsFunc(p.expressions(), func(e *expression.Expression) bool { return e.Reads(isClaim) })
}

// readsOnlyGames reports whether it has expressions, and none is about a turn or an event.
func (p *plan) readsOnlyGames() bool {
	isOfGame := func(e *expression.Expression) bool { return e.Reads(func(expression.Path) bool { return true }) }
	return subjectOf(p.expressions()...) == Games && slices.ContainsFunc(p.expressions(), isOfGame)
}

// plan compiles a question against what its game's recordings hold.
func (e *Explorer) plan(ctx context.Context, q Question) (*plan, error) {
	s, err := e.newSchema(ctx, q.Selection)
	if err != nil {
		return nil, err
	}
	for {
		p, err := compile(q, s.root)
		wrong, ok := errors.AsType[*ExpressionError](err)
		if !ok || wrong.Cause.Missing == nil {
			return p, err
		}
		// Another build may have the field.
		if widened, err := s.widen(ctx, wrong.Cause.Missing); err != nil {
			return nil, err
		} else if !widened {
			s.explain(wrong.Cause)
			return nil, wrong
		}
	}
}

func compile(q Question, fields *expression.Field) (*plan, error) {
	p, c := &plan{Question: q}, compiler{fields: fields}
	p.where = c.compile(expression.CompileCondition, ExpressionError{Param: WhereParam, Source: q.Where})
	p.groupBy = c.compile(expression.Compile, ExpressionError{Param: GroupByParam, Source: q.GroupBy})
	p.measure = c.measure(q.Measure)
	if p.Count == "" && q.Kind == ChartKind && c.subject == Events {
		p.Count = Events
	} else if p.Count == "" {
		p.Count = q.Kind.Units()[0]
	}
	if q.Kind == ChartKind && p.Count != Games && c.subject != "" && c.subject != p.Count && c.err == nil {
		return nil, &analytics.ParamError{Name: CountParam, Value: string(p.Count), Want: string(c.subject) + " or games, since the question is about " + string(c.subject)}
	}
	for i, step := range q.Steps {
		c.subject = ""
		p.steps = append(p.steps, c.compile(expression.CompileCondition, ExpressionError{Param: StepParam, Step: i + 1, Source: step}))
	}
	if q.Kind == FunnelKind && len(q.Steps) == 0 {
		return nil, &ExpressionError{Param: StepParam, Step: 1, Cause: &expression.Error{Message: "a funnel needs a step"}}
	}
	return p, c.err
}

// A compiler keeps its first error.
type compiler struct {
	fields *expression.Field
	// subject is [Turns] or [Events] once an expression has been about either.
	subject Unit
	err     error
}

type compileFunc func(source string, fields *expression.Field) (*expression.Expression, error)

// compile is given all of an error but its cause. It returns nil for an empty source.
func (c *compiler) compile(compile compileFunc, at ExpressionError) *expression.Expression {
	if at.Source == "" || c.err != nil {
		return nil
	}
	e, err := compile(at.Source, c.fields)
	aboutTurns, aboutEvents := c.subject == Turns || e.Reads(isOfTurn), c.subject == Events || e.Reads(isOfEvent)
	switch {
	case errors.As(err, &at.Cause):
		c.err = &at
	case aboutTurns && aboutEvents:
		at.Cause = &expression.Error{To: utf8.RuneCountInString(at.Source),
			Message: `one question cannot be about both turns and events; test a turn's game with "NAME" in game.events, or make a funnel`}
		c.err = &at
	case aboutTurns:
		c.subject = Turns
	case aboutEvents:
		c.subject = Events
	}
	return e
}
