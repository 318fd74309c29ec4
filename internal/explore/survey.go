package explore

import (
	"maps"
	"reflect"
	"slices"

	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/expression"
)

// A survey is what has been seen of a field in some games: its types, its values and its members.
type survey struct {
	types map[expression.Type]bool
	// values holds the first of its numbers, texts and truth values. For a list they are its items.
	values  map[any]bool
	members map[string]*survey
	// changes counts the times that it differed from what it was before.
	changes int
}

// Clients choose the properties of events, so a survey is bounded.
const (
	maxSurveyValues  = 2000
	maxSurveyMembers = 200
)

func newSurvey() *survey { return &survey{types: map[expression.Type]bool{}, values: map[any]bool{}} }

// add takes in a value. Before is what it was a turn earlier, or nil.
func (s *survey) add(before, value any) {
	typ, scalars := expression.Any, []any{value}
	switch v := value.(type) {
	case int, float64:
		typ = expression.Number
	case string:
		typ = expression.Text
	case bool:
		typ = expression.Boolean
	case []any:
		typ, scalars = expression.List, v
	case map[string]any:
		s.addMembers(before, v)
	}
	s.types[typ] = true
	if before != nil && typ != expression.Any && !reflect.DeepEqual(before, value) {
		s.changes++
	}
	for _, scalar := range scalars {
		switch scalar.(type) {
		case int, float64, string, bool:
			if len(s.values) < maxSurveyValues {
				s.values[scalar] = true
			}
		}
	}
}

func (s *survey) addMembers(before any, members map[string]any) {
	if s.members == nil {
		s.members = map[string]*survey{}
	}
	for name, value := range members {
		if s.members[name] == nil && len(s.members) < maxSurveyMembers {
			s.members[name] = newSurvey()
		}
		if member := s.members[name]; member != nil {
			was, _ := expression.Member(before, name)
			member.add(was, value)
		}
	}
}

// member returns an empty survey for one that has not been seen.
func (s *survey) member(name string) *survey {
	if member := s.members[name]; member != nil {
		return member
	}
	return newSurvey()
}

// typ is the one type that it has had, apart from nil, or else [expression.Any].
func (s *survey) typ() expression.Type {
	types := slices.DeleteFunc(slices.Collect(maps.Keys(s.types)), func(t expression.Type) bool { return t == expression.Any })
	if len(types) != 1 {
		return expression.Any
	}
	return types[0]
}

func (s *survey) field() *expression.Field {
	f := &expression.Field{}
	if len(s.types) == 1 {
		f.Type = s.typ()
	}
	// An object with very many members is probably a map, whose keys vary.
	if s.members != nil && len(s.members) < maxSurveyMembers {
		f.Members = map[string]*expression.Field{}
		for name, member := range s.members {
			f.Members[name] = member.field()
		}
	}
	return f
}

// choices returns values to offer, in order. If there are many, they are spread over those seen.
func (s *survey) choices() []any {
	const most = 40
	var numbers []float64
	var others []any
	for value := range s.values {
		switch v := value.(type) {
		case int, float64:
			number, _ := numberOf(v)
			numbers = append(numbers, number)
		case string:
			if len(v) <= maxTextRunes {
				others = append(others, v)
			}
		default:
			others = append(others, v)
		}
	}
	slices.SortFunc(others, func(a, b any) int { return analytics.CompareNames(labelOf(a), labelOf(b)) })
	var all []any
	for _, number := range spread(numbers, most) {
		all = append(all, number)
	}
	return append(all, others[:min(len(others), maxTexts)]...)
}

// spread returns up to so many round numbers that span some others. Small whole numbers come with none left out.
func spread(numbers []float64, most int) (chosen []float64) {
	if len(numbers) == 0 {
		return nil
	}
	slices.Sort(numbers)
	least, greatest := numbers[0], numbers[len(numbers)-1]
	isDecimal := func(x float64) bool { return x != float64(int64(x)) }
	switch {
	case greatest-least < float64(most) && !slices.ContainsFunc(numbers, isDecimal):
		for step := range int(greatest-least) + 1 {
			chosen = append(chosen, least+float64(step))
		}
	case len(numbers) <= most:
		chosen = numbers
	default:
		for i := range most {
			chosen = append(chosen, threeDigits(numbers[i*(len(numbers)-1)/(most-1)]))
		}
	}
	return slices.Compact(chosen)
}
