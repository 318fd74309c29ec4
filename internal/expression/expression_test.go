package expression

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var fields = &Field{Members: map[string]*Field{
	"turn":  {Members: map[string]*Field{"popped": {Type: Number}, "landed": {}, "missed": {Type: Boolean}}},
	"facts": {Members: map[string]*Field{"template": {Type: Text}, "shot": {Type: Text}, "rams": {Type: Number}, "speed": {Type: Number}}},
	"game":  {Members: map[string]*Field{"seed": {Type: Text, Digits: true}}},
	"state": {Members: map[string]*Field{"rows": {Type: List}, "pieces": {Type: List}, "flying": {}, "tide": {Members: map[string]*Field{"rises": {Type: Number}, "shot": {}}}}},
}}

type object = map[string]any

// values lacks facts.shot, and has facts.rams as a text.
var values = scope{
	"turn":  object{"popped": 4, "landed": []any{6, 2}, "missed": false},
	"facts": object{"template": "Rail’s end", "rams": "many", "speed": 1.5, "odd name": 7},
	"game":  object{"seed": "42"},
	"state": object{"rows": []any{"ab", "cR"}, "pieces": []any{object{"kind": 1}, object{"kind": 2}}, "flying": nil, "tide": object{"rises": 3}},
}

type scope object

func (s scope) Lookup(path Path) (value any, found bool) {
	value = object(s)
	for _, name := range path {
		if value, found = Member(value, name); !found {
			break
		}
	}
	return value, found
}

func evaluate(ctx context.Context, source string) (any, error) {
	e, err := Compile(source, fields)
	if err != nil {
		return nil, err
	}
	return NewEvaluator(ctx, values).Value(e)
}

func TestValues(t *testing.T) {
	unknown := func(cause string) any { return &Unknown{cause} }
	noShot := unknown("facts.shot is missing")
	for source, want := range map[string]any{
		`turn.popped >= 4 && state.tide.rises > 2`:            true,
		`turn.popped * 2 - 1`:                                 7,
		`turn.popped / 8`:                                     0.5,
		`facts.speed == 1.5 and not turn.missed`:              true,
		`facts.speed == 1`:                                    false,
		`turn.landed == [6, 2] && turn.landed[-1] == 2`:       true,
		`turn.popped in 3..5 && turn.popped not in [1, 2]`:    true,
		`game.seed == 42 && game.seed in [7, 42]`:             true,
		`facts["odd name"]`:                                   7,
		`count(state.rows, # contains "R")`:                   1,
		`sum(state.pieces, .kind)`:                            3,
		`any(state.pieces, .kind == turn.landed[1])`:          true,
		`state.flying == nil && state.flying == null`:         true,
		`facts.template == "Rail’s end"`:                      true,
		"facts.template\u00a0startsWith “Rail”":               true,
		"turn.popped > 1\r\n&& turn.popped < 9":               true,
		`turn.popped > 3 ? "big" : facts.shot`:                "big",
		`facts.shot == "bank"`:                                noShot,
		`facts.shot != "bank"`:                                noShot,
		`!(facts.shot == "bank")`:                             noShot,
		`facts.shot not in ["bank"]`:                          noShot,
		`facts.shot == nil`:                                   noShot,
		`facts.shot == "bank" && turn.popped == 4`:            noShot,
		`facts.shot == "bank" || turn.popped == 5`:            noShot,
		`facts.shot == "bank" && turn.popped == 5`:            false,
		`turn.popped == 5 && facts.shot == "bank"`:            false,
		`facts.shot == "bank" || turn.popped == 4`:            true,
		`has(facts.shot) && facts.shot == "bank"`:             false,
		`has(turn.landed[1]) && !has(state.pieces[0].mass)`:   true,
		`facts.shot ?? "plain"`:                               "plain",
		`state.flying?.x == 3`:                                false,
		`state.flying.x == 3`:                                 unknown("state.flying.x is missing"),
		`turn.landed[2] == 0`:                                 unknown("turn.landed[2] is missing"),
		`any(state.pieces, .mass == 2)`:                       unknown("an item's mass is missing"),
		`facts.rams > 2`:                                      unknown("> cannot take a text and a number"),
		`facts.rams == 2`:                                     unknown("== cannot take a text and a number"),
		`facts.rams != 2`:                                     unknown("!= cannot take a text and a number"),
		`facts.rams not in [1, 2]`:                            unknown("in cannot take a text and a list that has a number"),
		`facts.rams not in [1, "few"] && state.flying != 1`:   true,
		`turn.popped / (turn.popped - 4) > 100`:               unknown("it divides by zero, or a number is out of range"),
		`state.rows[floor(facts.speed)] == state.rows[2 / 2]`: true,
		`round(facts.speed) % 2`:                              0,
		`facts.speed % 2`:                                     unknown("% takes whole numbers; use floor or round"),
		`state.flying || false`:                               unknown("its value is neither true nor false"),
	} {
		got, err := evaluate(t.Context(), source)
		if err != nil {
			got = err
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", source, diff)
		}
	}
}

func TestErrorsPointAtTheirPlace(t *testing.T) {
	// Each source has its fault between ‹ and ›.
	for marked, want := range map[string]string{
		`turn.popped > 1 && ‹facts.templte› == "x"`: "there is no field facts.templte; did you mean facts.template?",
		`"é" != "" && ‹state.tide.rizes› > 1`:       "there is no field state.tide.rizes; did you mean state.tide.rises?",
		`‹state.tyde›.rises > 1`:                    "there is no field state.tyde; did you mean state.tide?",
		`‹state.shot› > 1`:                          "there is no field state.shot; did you mean state.tide.shot?",
		`‹Turn›.popped > 1`:                         "there is no field Turn; did you mean turn?",
		`‹turn.pop› > 1`:                            "there is no field turn.pop; did you mean turn.popped?",
		`‹popped› > 1`:                              "there is no field popped; did you mean turn.popped?",
		`‹facts.popped› > 1`:                        "there is no field facts.popped; did you mean turn.popped?",
		`has(‹facts.shoot›)`:                        "there is no field facts.shoot; did you mean facts.shot?",
		`‹turn.colour› > 1`:                         "there is no field turn.colour; there are landed, missed, popped",
		`facts.template == ‹popped›`:                `a text needs quotes; did you mean "popped"?`,
		`turn.popped.‹x› > 1`:                       `turn.popped is a number, so it has no field "x"`,
		`turn.popped ‹=› 1`:                         `"=" cannot stand here; did you mean ==?`,
		`turn.missed ‹AND› true`:                    `"AND" cannot stand here; did you mean &&?`,
		`turn.popped ‹≥› 1`:                         `"≥" cannot stand here; did you mean >=?`,
		`turn.popped ‹==› "4"`:                      "== cannot take a number and a text",
		`turn.popped ‹>›`:                           "the expression stops short: a value or a closing bracket is missing",
		`facts.shot == "bank‹›`:                     "a text has no closing quote",
		`‹lenn›(state.rows) > 1`:                    "there is no function lenn; did you mean len?",
		`‹now›() > 1`:                               "there is no function now",
		`‹turn.popped + 1›`:                         "this is a value, and a condition must be true or false; compare it with something",
		`‹$env› != nil`:                             "there is no field $env; a text needs quotes, and a field begins with facts, game, state, turn",
		`‹›`:                                        "the expression is empty",
	} {
		source := strings.NewReplacer("‹", "", "›", "").Replace(marked)
		_, err := CompileCondition(source, fields)
		e, ok := errors.AsType[*Error](err)
		if !ok {
			t.Errorf("%s: got %v", source, err)
			continue
		}
		if before, at, after := e.Split(source); before+"‹"+at+"›"+after != marked || e.Error() != want {
			t.Errorf("got  %s‹%s›%s: %v\nwant %s: %s", before, at, after, e, marked, want)
		}
	}
}

func TestEnormousExpressionsAreRefused(t *testing.T) {
	for source, want := range map[string]string{
		strings.Repeat(" ", 1<<20) + "true":                             "may have 2000 characters",
		strings.Repeat("1+", 900) + "1":                                 "may have 500 parts",
		strings.Repeat("(1 < ", 70) + "1" + strings.Repeat(" < 1)", 70): "in place of 1 < x < 5",
		strings.Repeat("(", 99) + "1" + strings.Repeat(" ?: 1)", 99):    "in place of x ?: y",
		strings.Repeat("!", 1900) + "true":                              "may have 500 parts",
		`let a = [1, 1]; let b = [a, a]; b == b`:                        "no variables",
		`any(map(map([1], [#, #]), [#, #]), # == #)`:                    "may not hold a loop's item",
		`reduce(1..99, #acc + #acc, "x") == ""`:                         "no function reduce",
		`len(repeat("x", 999999999)) > 0`:                               "no function repeat",
		`facts.template matches "(x{1000}){1000}"`:                      "there is no matches",
		`facts.template.Len() > 0`:                                      "no methods",
		`any(state.rows, $step(nil, true)) || $field(1, 2) == true`:     "no function $step",
	} {
		if _, err := Compile(source, fields); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %q", source, err, want)
		}
	}
}

func TestEndlessExpressionsAreStopped(t *testing.T) {
	nested := "true"
	for range 24 {
		nested = fmt.Sprintf("all(state.rows, %s)", nested)
	}
	for _, source := range []string{
		nested,
		"facts.shot == '' || " + nested,
		`len(1..9999999999) > 0`,
		`all(1..9999, all(1..9999, # > 0))`,
		`len(map(1..9999, facts.template + "` + strings.Repeat("x", 1500) + `")) > 0`,
	} {
		if _, err := evaluate(t.Context(), source); !errors.Is(err, ErrTooMuchWork) {
			t.Errorf("%.60s: got %v", source, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := evaluate(ctx, `all(state.rows, true)`); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled loop gave %v", err)
	}
}

func TestManyUsesAreStoppedTogether(t *testing.T) {
	e, err := CompileCondition(`count(1..1000, state == state) > 0`, fields)
	ev, uses := NewEvaluator(t.Context(), values), 0
	for ; err == nil; uses++ {
		_, err = ev.Holds(e)
	}
	// A use takes 1,000 steps, and reads the state's 12 items twice at each.
	if !errors.Is(err, ErrTooMuchWork) || uses != maxWork/25_000+1 {
		t.Errorf("use %d gave %v", uses, err)
	}
	ev.Renew()
	if holds, err := ev.Holds(e); !holds {
		t.Errorf("afterwards it gave %v", err)
	}
}

func TestMayHoldReadsOnlyWhatItIsAllowed(t *testing.T) {
	isState := func(path Path) bool { return path[0] == "state" }
	for source, want := range map[string]bool{
		`state.tide.rises > 9 && turn.popped == 4`:    true,
		`state.tide.rises > 0 && turn.popped == 5`:    false,
		`!(state.tide.rises > 9 || turn.popped == 4)`: false,
		`has(state.flying)`:                           true,
		`facts.shot == "bank"`:                        true,
	} {
		e, err := CompileCondition(source, fields)
		if err != nil {
			t.Fatal(err)
		}
		if got := NewEvaluator(t.Context(), values).MayHold(e, isState); got != want {
			t.Errorf("%s: got %v", source, got)
		}
	}
}

func TestALiteralReadsBackAsItsValue(t *testing.T) {
	for _, value := range []any{"plain", `"a" \ <b>`, "line\nbreak\u2028\x00 🐸", -3, 0.25, true, nil} {
		if got, err := evaluate(t.Context(), Literal(value)); err != nil || got != value {
			t.Errorf("%s gave %v, %v", Literal(value), got, err)
		}
	}
}

func FuzzExpression(f *testing.F) {
	f.Add(`turn.popped >= 4 && facts["template"] == "wall bank" || !has(state.flying?.x)`)
	f.Add(`count(state.pieces[0:1], .kind in 1..3) > (facts.shot ?? 1) ? turn.landed[0] : -1`)
	f.Fuzz(func(t *testing.T, source string) {
		_, err := evaluate(t.Context(), source)
		if e, ok := errors.AsType[*Error](err); ok {
			if before, at, after := e.Split(source); before+at+after != string([]rune(source)) || strings.Contains(e.Message, "goroutine ") {
				t.Errorf("the error is %+v", e)
			}
		} else if err != nil && AsUnknown(err) == nil && !errors.Is(err, ErrTooMuchWork) {
			t.Errorf("the error is a %T: %v", err, err)
		}
	})
}
