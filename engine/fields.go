package engine

import "github.com/tidemark-replay/tidemark/engine/field"

// These methods give the contract's types their encoding at a module's
// boundary, and so their shape in JavaScript. docs/abi.md describes it.

// Fields lists the description's fields.
func (info *Info) Fields(c *field.Codec) {
	field.String(c, "name", &info.Name)
	field.String(c, "title", &info.Title)
	field.Bool(c, "endless", &info.Endless)
	field.Objects(c, "actions", &info.Actions, func(a *Action, c *field.Codec) {
		field.String(c, "name", &a.Name)
		field.Objects(c, "args", &a.Args, (*Arg).fields)
		field.Bool(c, "pose", &a.Pose)
	})
	field.Objects(c, "kinds", &info.Kinds, func(k *Kind, c *field.Codec) {
		field.String(c, "name", &k.Name)
		field.String(c, "symbol", &k.Symbol)
	})
	field.Objects(c, "facts", &info.Facts, func(f *FactInfo, c *field.Codec) {
		field.String(c, "name", &f.Name)
		field.String(c, "title", &f.Title)
		field.String(c, "unit", &f.Unit)
		field.Int(c, "step", &f.Step)
		optionally(c, func() { field.Int(c, "edition", &f.Edition) })
	})
	field.List(c, "levels", &info.Levels, field.Any)
	optionally(c, func() {
		field.Object(c, "words", func(c *field.Codec) {
			field.Object(c, "turn", info.Words.Turn.fields)
			field.Object(c, "piece", info.Words.Piece.fields)
		})
		field.Objects(c, "measures", &info.Measures, func(m *Measure, c *field.Codec) {
			field.String(c, "name", &m.Name)
			field.String(c, "title", &m.Title)
			field.String(c, "empty", &m.Empty)
		})
		field.Objects(c, "level_fields", &info.LevelFields, (*LevelField).fields)
		field.Objects(c, "fact_labels", &info.FactLabels, (*FactLabel).fields)
		field.Objects(c, "invitations", &info.Invitations, (*Invitation).fields)
		field.String(c, "goal_field", &info.GoalField)
	})
}

// optionally visits fields that older encodings lack, so even a strict codec
// reads them leniently.
func optionally(c *field.Codec, visit func()) {
	lenient := c.Lenient
	c.Lenient = true
	visit()
	c.Lenient = lenient
}

func (n *Noun) fields(c *field.Codec) {
	field.String(c, "singular", &n.Singular)
	field.String(c, "plural", &n.Plural)
}

func (f *LevelField) fields(c *field.Codec) {
	field.String(c, "path", &f.Path)
	field.String(c, "title", &f.Title)
	field.String(c, "help", &f.Help)
	field.String(c, "type", &f.Type)
	field.String(c, "unit", &f.Unit)
	field.Bool(c, "required", &f.Required)
	field.Any(c, "default", &f.Default)
	field.Any(c, "min", &f.Min)
	field.Any(c, "max", &f.Max)
	field.String(c, "at_most", &f.AtMost)
	field.List(c, "choices", &f.Choices, field.Any)
	optionally(c, func() {
		field.List(c, "cells", &f.Cells, field.String)
		field.String(c, "kind_count", &f.KindCount)
	})
}

func (a *Arg) fields(c *field.Codec) {
	field.String(c, "name", &a.Name)
	field.Int(c, "min", &a.Min)
	field.Int(c, "max", &a.Max)
	field.Bool(c, "angle", &a.Angle)
}

// Fields lists the input's fields.
func (in *Input) Fields(c *field.Codec) {
	field.String(c, "action", &in.Action)
	field.Ints(c, "args", &in.Args)
}

// Fields lists the status's fields.
func (s *Status) Fields(c *field.Codec) {
	field.Int(c, "tick", &s.Tick)
	field.Int(c, "score", &s.Score)
	field.String(c, "outcome", &s.Outcome)
	field.Bool(c, "busy", &s.Busy)
	field.Int(c, "danger", &s.Danger)
	field.Int(c, "peak_danger", &s.PeakDanger)
}

// Fields lists the event's fields.
func (e *Event) Fields(c *field.Codec) {
	field.Int(c, "tick", &e.Tick)
	field.String(c, "type", &e.Type)
	e.At.fields(c)
	field.Int(c, "kind", &e.Kind)
	field.Int(c, "count", &e.Count)
	field.Int(c, "combo", &e.Combo)
	field.Int(c, "points", &e.Points)
}

// Fields lists the turn's fields.
func (t *Turn) Fields(c *field.Codec) {
	field.Int(c, "began", &t.Began)
	field.Int(c, "tick", &t.Tick)
	field.Int(c, "piece", &t.Piece)
	field.Ints(c, "landed", &t.Landed)
	field.Int(c, "popped", &t.Popped)
	field.Int(c, "fallen", &t.Fallen)
	field.Int(c, "score", &t.Score)
	field.Objects(c, "facts", &t.Facts, func(f *Fact, c *field.Codec) {
		field.String(c, "name", &f.Name)
		field.Int(c, "value", &f.Value)
		field.String(c, "text", &f.Text)
	})
	field.Objects(c, "marks", &t.Marks, (*Mark).Fields)
	field.List(c, "board", &t.Board, field.String)
}

// Fields lists the mark's fields.
func (m *Mark) Fields(c *field.Codec) {
	field.String(c, "role", &m.Role)
	m.At.fields(c)
	field.Hundredths(c, "radius", &m.Radius)
	path(c, &m.Path)
	field.Ints(c, "place", &m.Place)
	field.String(c, "label", &m.Label)
}

// Fields lists the violation's fields.
func (v *Violation) Fields(c *field.Codec) {
	field.String(c, "invariant", &v.Invariant)
	field.String(c, "message", &v.Message)
	field.Objects(c, "marks", &v.Marks, (*Mark).Fields)
}

// Fields lists the move's fields.
func (m *Move) Fields(c *field.Codec) {
	field.Objects(c, "inputs", &m.Inputs, (*Input).Fields)
	field.Int(c, "worth", &m.Worth)
	field.Int(c, "points", &m.Points)
	path(c, &m.Path)
}

// Fields lists the view's fields.
func (v *View) Fields(c *field.Codec) {
	field.Bool(c, "stage", &v.Stage)
	field.Bool(c, "aiming", &v.Aiming)
	field.Int(c, "aim", &v.Aim)
}

// Fields lists the scene's fields.
func (s *Scene) Fields(c *field.Codec) {
	field.Objects(c, "pieces", &s.Pieces, (*Piece).fields)
	field.Objects(c, "shots", &s.Shots, func(s *Shot, c *field.Codec) {
		s.fields(c)
		field.Pointer(c, "course", &s.Course, (*Course).fields)
	})
	field.Objects(c, "effects", &s.Effects, func(e *Effect, c *field.Codec) {
		e.fields(c)
		field.String(c, "type", &e.Type)
		field.Int(c, "progress", &e.Progress)
	})
	field.Pointer(c, "shooter", &s.Shooter, (*Shooter).fields)
	field.Pointer(c, "guide", &s.Guide, (*Course).fields)
	field.Objects(c, "gauges", &s.Gauges, func(g *Gauge, c *field.Codec) {
		field.String(c, "name", &g.Name)
		field.Int(c, "value", &g.Value)
		field.Int(c, "max", &g.Max)
	})
	field.Pointer(c, "stage", &s.Stage, (*Stage).fields)
	if len(s.Shapes) > 0 || c.Reading() { // most scenes have none, and one is written for every frame
		shapes(c, &s.Shapes)
	}
}

func shapes(c *field.Codec, list *[]Shape) {
	optionally(c, func() { field.Objects(c, "shapes", list, (*Shape).fields) })
}

func (s *Shape) fields(c *field.Codec) {
	s.At.fields(c)
	field.Hundredths(c, "width", &s.Width)
	field.Hundredths(c, "height", &s.Height)
	field.Hundredths(c, "corner", &s.Corner)
	field.String(c, "fill", &s.Fill)
	field.String(c, "text", &s.Text)
	field.Hundredths(c, "text_size", &s.TextSize)
	field.String(c, "text_fill", &s.TextFill)
}

func (s *Stage) fields(c *field.Codec) {
	field.Object(c, "min", s.Min.fields)
	field.Object(c, "max", s.Max.fields)
	field.Objects(c, "lines", &s.Lines, func(l *Line, c *field.Codec) {
		field.String(c, "role", &l.Role)
		path(c, &l.Path)
		field.Hundredths(c, "width", &l.Width)
	})
	field.Objects(c, "cells", &s.Cells, func(cell *Cell, c *field.Codec) {
		field.Ints(c, "place", &cell.Place)
		cell.At.fields(c)
		field.Hundredths(c, "radius", &cell.Radius)
		if cell.Square || c.Reading() {
			optionally(c, func() { field.Bool(c, "square", &cell.Square) })
		}
	})
	field.List(c, "text", &s.Text, field.String)
	shapes(c, &s.Shapes)
}

func (p *Piece) fields(c *field.Codec) {
	field.Int(c, "id", &p.ID)
	field.Int(c, "kind", &p.Kind)
	p.At.fields(c)
	field.Hundredths(c, "radius", &p.Radius)
	field.Ints(c, "place", &p.Place)
	field.Int(c, "angle", &p.Angle)
	field.Hundredths(c, "distance", &p.Distance)
}

func (s *Shooter) fields(c *field.Codec) {
	s.At.fields(c)
	field.Hundredths(c, "radius", &s.Radius)
	field.Int(c, "angle", &s.Angle)
	field.Int(c, "loaded", &s.Loaded)
	field.Int(c, "next", &s.Next)
}

func (course *Course) fields(c *field.Codec) {
	path(c, &course.Path)
	field.Ints(c, "place", &course.Place)
	course.At.fields(c)
}

func (p *Point) fields(c *field.Codec) {
	field.Hundredths(c, "x", &p.X)
	field.Hundredths(c, "y", &p.Y)
}

func path(c *field.Codec, points *[]Point) { field.Objects(c, "path", points, (*Point).fields) }
