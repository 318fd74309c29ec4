package tune

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/design/playtest"
	"github.com/tidemark-replay/tidemark/replay"
)

// A knob is the number in a level that is being tuned.
type knob struct {
	level field.Value
	path  string
	own   float64
	whole bool
	// above and below have the values to try, from its own outwards, as far as the game accepts them.
	above, below []float64
}

// Fields lists the numbers of a level that can be tuned: those that the game describes, or else those that the level has.
func Fields(info *engine.Info, level field.Value) (fields []engine.LevelField) {
	for _, f := range info.LevelFields {
		if (f.Type == engine.TypeNumber || f.Type == engine.TypeInteger) && len(f.Choices) == 0 {
			fields = append(fields, f)
		}
	}
	if len(info.LevelFields) == 0 {
		fields = numbersIn(level, "")
	}
	return fields
}

func numbersIn(object field.Value, prefix string) (fields []engine.LevelField) {
	for _, f := range object.Fields() {
		if _, whole := f.Value.Int(); whole {
			fields = append(fields, engine.LevelField{Path: prefix + f.Name, Type: engine.TypeInteger})
		} else if f.Value.Kind() == field.KindNumber {
			fields = append(fields, engine.LevelField{Path: prefix + f.Name, Type: engine.TypeNumber})
		}
		fields = append(fields, numbersIn(f.Value, prefix+f.Name+".")...)
	}
	return fields
}

func newKnob(ctx context.Context, e replay.Engine, info *engine.Info, level field.Value, path string) (*knob, error) {
	fields := Fields(info, level)
	i := slices.IndexFunc(fields, func(f engine.LevelField) bool { return strings.EqualFold(f.Path, strings.TrimSpace(path)) })
	if i < 0 {
		paths := []string{}
		for _, f := range fields {
			paths = append(paths, f.Path)
		}
		return nil, PlanError(fmt.Sprintf("%.40q is not a number in a level of %s; those are: %s", path, info.Title, cmp.Or(strings.Join(paths, ", "), "none")))
	}
	f := fields[i]
	k := &knob{level: level, path: f.Path, whole: f.Type == engine.TypeInteger}
	k.own = floatOf(playtest.ValueAt(level, f.Path), floatOf(f.Default, math.NaN()))
	if math.IsNaN(k.own) {
		return nil, PlanError("the level has no " + f.Path + " to start from; give it a value first")
	}
	machine, err := e.Machine(ctx)
	if err != nil {
		return nil, err
	}
	defer machine.Close()
	refusal := func(value float64) error {
		_, err := machine.Start(info.Name, 0, k.with(value))
		return err
	}
	if err := refusal(k.own); err != nil {
		return nil, cmp.Or(context.Cause(ctx), error(PlanError(err.Error())))
	}
	accepts := func(value float64) bool { return refusal(value) == nil }
	k.above, k.below = k.ladder(floatOf(f.Max, math.Inf(1)), accepts), k.ladder(floatOf(f.Min, math.Inf(-1)), accepts)
	return k, context.Cause(ctx)
}

// ladder returns values from the knob's own towards a bound, in growing steps. A value that the game refuses ends
// it, at the last one before that it accepts.
func (k *knob) ladder(bound float64, accepts func(float64) bool) []float64 {
	values := []float64{k.own}
	scale := cmp.Or(math.Abs(k.own), min(math.Abs(bound)/4, 10))
	for _, factor := range []float64{1.25, 1.6, 2.5, 4, 10, 30, 100, 1000} {
		value := min(k.own+scale*(factor-1), bound)
		if bound < k.own && k.own > 0 {
			value = max(k.own/factor, bound)
		} else if bound < k.own {
			value = max(k.own-scale*(factor-1), bound)
		}
		last := values[len(values)-1]
		if value = k.round(value); value == last {
			continue
		} else if !accepts(value) {
			return slices.Compact(append(values, k.edge(last, value, accepts)))
		}
		values = append(values, value)
	}
	return values
}

// edge returns the accepted value that is nearest a refused one.
func (k *knob) edge(accepted, refused float64, accepts func(float64) bool) float64 {
	for range 12 {
		if middle := k.round((accepted + refused) / 2); accepts(middle) {
			accepted = middle
		} else {
			refused = middle
		}
	}
	return accepted
}

// round keeps four significant digits and at most six decimals, which is finer than the games played can tell.
func (k *knob) round(value float64) float64 {
	if k.whole {
		return math.Round(value)
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(math.Round(value*1e6)/1e6, 'g', 4, 64), 64)
	return rounded
}

// Format writes a value as a level does.
func Format(value float64) string { return strconv.FormatFloat(value+0, 'f', -1, 64) }

// with returns the level with the knob at a value, or as it was if the path leads through no object.
func (k *knob) with(value float64) field.Value {
	number, _ := field.ParseJSON(Format(value)) // null if it has too many digits, which the game then judges
	variants, err := playtest.Variants(k.level, []playtest.Variation{{Path: k.path, Values: []field.Value{number}}})
	if err != nil {
		return k.level
	}
	return variants[0].Level
}

func floatOf(value field.Value, fallback float64) float64 {
	if number, err := strconv.ParseFloat(value.String(), 64); err == nil {
		return number
	}
	return fallback
}
