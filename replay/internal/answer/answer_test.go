package answer

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
)

// fill sets every field to something random, so a field that the engine's types
// gain, and this package lacks, fails the tests.
func fill(dice *rand.Rand, v reflect.Value) {
	switch v.Kind() {
	case reflect.Struct:
		for _, member := range v.Fields() {
			fill(dice, member)
		}
	case reflect.Slice:
		for range dice.IntN(4) {
			item := reflect.New(v.Type().Elem()).Elem()
			fill(dice, item)
			v.Set(reflect.Append(v, item))
		}
	case reflect.String:
		v.SetString(strings.Repeat("é", dice.IntN(3)))
	case reflect.Bool:
		v.SetBool(dice.IntN(2) == 0)
	case reflect.Int, reflect.Int64:
		v.SetInt(int64(dice.Int32()-1<<30) >> dice.IntN(31))
	}
}

func (p *Progress) fields(c *field.Codec) {
	field.Object(c, "status", p.Status.Fields)
	field.Objects(c, "events", &p.Events, (*engine.Event).Fields)
	field.Objects(c, "turns", &p.Turns, (*engine.Turn).Fields)
}

// agree checks that fast reads random values, and that whenever it accepts a
// damaged one, package field reads the same from it.
func agree[T any](t *testing.T, fields func(*T, *field.Codec), fast func([]byte) (T, error)) {
	t.Helper()
	dice, codec, accepted := rand.New(rand.NewPCG(1, 2)), field.Codec{Lenient: true}, 0
	unknown, _ := field.ParseJSON(`{"a":[1.5,null,true,"b",{}]}`)
	for range 100 {
		var value T
		fill(dice, reflect.ValueOf(&value).Elem())
		body := slices.Clone(codec.Write(func(c *field.Codec) {
			field.Any(c, "unknown", &unknown)
			fields(&value, c)
		}))
		if got, err := fast(body); err != nil || !reflect.DeepEqual(got, value) {
			t.Fatalf("%v\n%s", err, cmp.Diff(value, got))
		}
		for range 100 {
			damaged := slices.Clone(body)
			damaged[dice.IntN(len(body))] = byte(dice.UintN([]uint{9, 256}[dice.IntN(2)]))
			if agreeOn(t, damaged, fields, fast) {
				accepted++
			}
		}
	}
	if accepted < 1000 {
		t.Errorf("only %d damaged answers were compared", accepted)
	}
}

// agreeOn reports whether fast accepts a body, and if so checks that package field reads the same from it.
func agreeOn[T any](t *testing.T, body []byte, fields func(*T, *field.Codec), fast func([]byte) (T, error)) (accepted bool) {
	t.Helper()
	got, err := fast(body)
	if err != nil {
		return false
	}
	var want T
	tree, err := field.Decode(body)
	if err == nil {
		codec := field.Codec{Lenient: true}
		err = codec.Read(tree, func(c *field.Codec) { fields(&want, c) })
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("% x: %v\n%s", body, err, cmp.Diff(want, got))
	}
	return true
}

func moveList(moves *[]engine.Move, c *field.Codec) {
	field.Objects(c, "moves", moves, (*engine.Move).Fields)
}

func TestTheFastPathAgreesWithPackageField(t *testing.T) {
	var r Reader
	agree(t, (*Progress).fields, r.Progress)
	agree(t, moveList, r.Moves)
}

func TestABatchMayMixRowsAndObjects(t *testing.T) {
	encode := func(text string) []byte {
		value, err := field.ParseJSON(text)
		if err != nil {
			t.Fatal(err)
		}
		return value.Append(nil)
	}
	var r Reader
	got, err := r.Batch(nil, encode(`{"calls":[
		[[90,5,1,2,true,"won","from a later version"],[[90,80,5,null,3,4,[6,7],[["angle",-8]],[["path",1.5,2,0,null,[[3,4.25]]]]]],-1],
		{"status":[91],"events":[{"type":"pop"}]}]}`))
	want := []Progress{{
		Status: engine.Status{Tick: 90, Score: 5, Danger: 1, PeakDanger: 2, Busy: true, Outcome: engine.Won},
		Turns: []engine.Turn{{
			Tick: 90, Began: 80, Score: 5, Popped: 3, Fallen: 4, Landed: []int{6, 7}, Facts: []engine.Fact{{Name: "angle", Value: -8}},
			Marks: []engine.Mark{{Role: "path", At: engine.Point{X: 150, Y: 200}, Path: []engine.Point{{X: 300, Y: 425}}}},
		}},
		Hash: 1<<64 - 1,
	}, {Status: engine.Status{Tick: 91}, Events: []engine.Event{{Type: "pop"}}}}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
	if _, err := r.Progress(encode(`{"status":[91]}`)); err == nil {
		t.Error("a single call's answer may not have rows")
	}
	if _, err := r.Progress(encode(`{"status":{},"turns":7}`)); err == nil {
		t.Error("a number was read as a list")
	}
}

func FuzzReader(f *testing.F) {
	for _, text := range []string{
		`{"status":{"tick":9,"busy":true},"turns":[{"landed":[6,7],"facts":[{"name":"a","text":"b"}],"marks":[{"x":1.5,"path":[{"y":2}]}],"board":["ab"]}]}`,
		`{"events":[{"type":"pop","x":0.25}],"unknown":[null,{}]}`,
		`{"moves":[{"inputs":[{"action":"fire","args":[-3]}],"worth":1}]}`,
		`{"calls":[[[90,5],[[90,80,5,null,3,4,[6,7]]],-1]]}`,
	} {
		value, err := field.ParseJSON(text)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(value.Append(nil))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		var r Reader
		agreeOn(t, body, moveList, r.Moves)
		agreeOn(t, body, (*Progress).fields, func(body []byte) (Progress, error) {
			p, err := r.Progress(body)
			p.Hash = 0 // it counts only in a batch
			return p, err
		})
		// Package field knows no rows, so of a batch it can say only that it is well formed.
		if _, err := r.Batch(nil, body); err == nil {
			if _, err := field.Decode(body); err != nil {
				t.Errorf("% x is accepted as a batch: %v", body, err)
			}
		}
	})
}
