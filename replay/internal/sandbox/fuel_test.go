package sandbox

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/tidemark-replay/tidemark/internal/testkit/exampletest"
)

const plenty = 1 << 30

func program(t *testing.T, fields string) *Program {
	t.Helper()
	p, err := Compile(t.Context(), exampletest.Text(t, "(module "+fields+")"), DiskCache{})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// start returns an instance for the caller to close.
func start(ctx context.Context, t *testing.T, p *Program) *Instance {
	t.Helper()
	in, err := p.Instantiate(ctx, plenty)
	if err != nil {
		t.Fatal(err)
	}
	return in
}

func call(t *testing.T, in *Instance, name string, param ...uint32) uint32 {
	t.Helper()
	result, err := in.Call(in.Function(name), plenty, param...)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return result
}

const prelude = `
	(import "wasi_snapshot_preview1" "random_get" (func $random (param i32 i32) (result i32)))
	(import "wasi_snapshot_preview1" "poll_oneoff" (func $poll (param i32 i32 i32 i32) (result i32)))
	(import "wasi_snapshot_preview1" "path_unlink_file" (func $unlink (param i32 i32 i32) (result i32)))
	(memory 16) (table 1000 funcref) (elem (i32.const 0) $run) `

// endless holds bodies of a function $run that never returns when it is given 60.
var endless = map[string]string{
	"br":                  `(loop (br 0))`,
	"br_if":               `(loop (br_if 0 (local.get 0)))`,
	"br_table":            `(block (loop (br_table 1 0 (local.get 0))))`,
	"dispatch":            `(loop (block (block (br_table 0 1 (local.get 0))) (local.set 0 (i32.const 1)) (br 1)) (local.set 0 (i32.const 0)) (br 0))`,
	"dispatch to itself":  `(loop (block (br_table 0 1 (local.get 0))) (local.set 0 (i32.const 1)) (br 0))`,
	"loop with a value":   `(i32.const 1) (loop (param i32) (br 0))`,
	"recursion":           `(if (local.get 0) (then (call $run (i32.sub (local.get 0) (i32.const 1))) (call $run (i32.sub (local.get 0) (i32.const 1)))))`,
	"recursion by table":  `(if (local.get 0) (then ` + strings.Repeat(`(call_indirect (param i32) (i32.sub (local.get 0) (i32.const 1)) (i32.const 0))`, 2) + `))`,
	"memory.fill":         `(loop (memory.fill (i32.const 0) (i32.const 1) (i32.const 1000000)) (br 0))`,
	"memory.copy":         `(loop (memory.copy (i32.const 0) (i32.const 9) (i32.mul (local.get 0) (i32.const 9000))) (br 0))`,
	"memory.grow":         `(loop (drop (memory.grow (i32.const 0))) (br 0))`,
	"table.fill":          `(loop (table.fill 0 (i32.const 1) (ref.func $run) (i32.const 999)) (br 0))`,
	"random bytes":        `(loop (drop (call $random (i32.const 0) (i32.const 1000000))) (br 0))`,
	"a long path":         `(loop (drop (call $unlink (i32.const 3) (i32.const 0) (i32.const 1000000))) (br 0))`,
	"sleeping for a year": `(i64.store (i32.const 24) (i64.const 31536000000000000)) (loop (drop (call $poll (i32.const 0) (i32.const 64) (i32.const 1) (i32.const 128))) (br 0))`,
}

// A body that paid too little for its work would keep this test running for hours.
func TestEndlessWorkRunsOutOfFuel(t *testing.T) {
	for name, body := range endless {
		t.Run(name, func(t *testing.T) {
			in := start(t.Context(), t, program(t, prelude+`(func $run (export "run") (param i32) `+body+`)`))
			defer in.Close()
			if _, err := in.Call(in.Function("run"), 50_000_000, 60); !errors.Is(err, ErrOutOfFuel) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestEndlessWorkYieldsToTheCollectorAndTheContext(t *testing.T) {
	for _, name := range []string{"br", "recursion", "random bytes"} {
		ctx, cancel := context.WithCancelCause(t.Context())
		in := start(ctx, t, program(t, prelude+`(func $run (export "run") (param i32) `+endless[name]+`)`))
		errEnough := errors.New("enough")
		go func() {
			for range 5 {
				runtime.GC()
			}
			cancel(errEnough)
		}()
		if _, err := in.Call(in.Function("run"), math.MaxInt64, 60); !errors.Is(err, errEnough) {
			t.Errorf("%s: got %v", name, err)
		}
		in.Close()
	}
}

func TestStartingIsMeteredToo(t *testing.T) {
	for _, fields := range []string{`(func $f (loop (br 0))) (start $f)`, `(func (export "_initialize") (loop (br 0)))`} {
		if _, err := program(t, `(memory 1)`+fields).Instantiate(t.Context(), 1000); !errors.Is(err, ErrOutOfFuel) {
			t.Errorf("%s: got %v", fields, err)
		}
	}
}

func TestFuelIsTheSameEachTimeAndGrowsWithTheWork(t *testing.T) {
	in := start(t.Context(), t, program(t, `(memory 1) (func (export "count") (param i32)
		(loop (br_if 0 (local.tee 0 (i32.sub (local.get 0) (i32.const 1))))))`))
	defer in.Close()
	spent := func(n uint32) int64 {
		call(t, in, "count", n)
		return plenty - in.fuelLeft()
	}
	one, each := spent(1), spent(2)-spent(1)
	if got, want := spent(1_000_001), one+1_000_000*each; got != want || each < 5 {
		t.Errorf("a million turns of %d each cost %d, want %d", each, got, want)
	}
	if _, err := in.Call(in.Function("count"), one+99*each, 100); err != nil {
		t.Errorf("with just enough fuel: %v", err)
	}
	if _, err := in.Call(in.Function("count"), one+99*each-1, 100); !errors.Is(err, ErrOutOfFuel) {
		t.Errorf("with one unit less: %v", err)
	}
}

// randomGotos returns a function of jumps between blocks, in the shape that Go's
// compiler gives them. Its result depends on every block that it passes through.
func randomGotos(dice *rand.Rand, name string) string {
	blocks := 1 + dice.IntN(6)
	var b strings.Builder
	fmt.Fprintf(&b, "(func (export %q) (param $next i32) (result i32) (local $sum i32) (local $steps i32) block $out loop $top ", name)
	b.WriteString(strings.Repeat("block ", blocks) + "local.get $next br_table ")
	for range blocks + 1 {
		fmt.Fprint(&b, []int{dice.IntN(blocks), dice.IntN(blocks), dice.IntN(blocks), blocks + 1}[dice.IntN(4)], " ")
	}
	for i := range blocks {
		fmt.Fprintf(&b, `end (br_if $out (i32.gt_u (local.tee $steps (i32.add (local.get $steps) (i32.const 1))) (i32.const 50)))
			(local.set $sum (call $mix (local.get $sum) (i32.add (local.get $next) (i32.const %d))))`, 10*i)
		target := fmt.Sprintf("(i32.const %d)", dice.IntN(blocks+3)-1)
		jump := fmt.Sprintf([]string{
			"(local.set $next %s) (br $top)", "(local.set $next %s) (br $top)", "(block (loop (local.set $next %s) (br $top)))",
			"(local.set $sum %s) (br $top)", "(local.set $next (i32.xor (local.get $steps) %s)) (br $top)",
		}[dice.IntN(5)], target)
		fmt.Fprintf(&b, []string{"%s", "(if (i32.and (local.get $sum) (i32.const 4)) (then %s))"}[dice.IntN(2)], jump)
	}
	return b.String() + "end end local.get $sum)"
}

func TestARewrittenModuleComputesTheSame(t *testing.T) {
	source := `(import "wasi_snapshot_preview1" "sched_yield" (func (result i32)))
		(memory 1) (data (i32.const 8) "active") (data $passive "passive")
		(table 3 funcref) (elem (i32.const 0) func $mix) (elem $later funcref (ref.func $mix))
		(global $g (mut i32) (i32.const 0)) (global $r funcref (ref.func $mix))
		(func $start (global.set $g (i32.load (i32.const 8)))) (start $start)
		(func $mix (param i32 i32) (result i32) (i32.add (i32.mul (local.get 0) (i32.const 31)) (local.get 1)))
		(func (export "tables") (param i32) (result i32)
			(table.set 0 (i32.const 1) (select (result funcref) (ref.func $mix) (global.get $r) (local.get 0)))
			(table.init $later (i32.const 2) (i32.const 0) (i32.const 1))
			(call_indirect (param i32 i32) (result i32) (global.get $g) (table.size 0) (i32.rem_u (local.get 0) (i32.const 3))))
		(func (export "bulk") (param i32) (result i32)
			(memory.init $passive (i32.const 9) (i32.const 0) (local.get 0))
			(memory.copy (i32.const 7) (i32.const 10) (local.get 0))
			(memory.fill (i32.const 9) (i32.trunc_sat_f64_s (f64.const 3.5)) (i32.const 1))
			(i32.load (i32.const 8)))
		(func (export "vectors") (param i32) (result i32)
			(v128.store16_lane 3 (i32.const 3) (i32x4.add (v128.load32_zero (i32.const 8)) (i32x4.splat (local.get 0))))
			(i32x4.extract_lane 3 (i8x16.shuffle 3 3 3 3 11 12 13 14 2 2 2 2 3 4 16 9
				(v128.load (i32.const 0)) (v128.const i32x4 0x0b0c4003 2 3 4))))`
	names := []string{"tables", "bulk", "vectors"}
	dice := rand.New(rand.NewPCG(15, 1))
	for i := range 200 {
		names = append(names, fmt.Sprint("gotos", i))
		source += randomGotos(dice, names[len(names)-1])
	}
	in := start(t.Context(), t, program(t, source))
	defer in.Close()

	r := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter())
	defer r.Close(t.Context())
	wasi_snapshot_preview1.MustInstantiate(t.Context(), r)
	plain, err := r.Instantiate(t.Context(), exampletest.Text(t, "(module "+source+")"))
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range names {
		for param := range uint32(7) {
			want, err := plain.ExportedFunction(name).Call(t.Context(), uint64(param))
			if got := call(t, in, name, param); err != nil || got != uint32(want[0]) {
				t.Fatalf("%s(%d) is %d, want %v, %v", name, param, got, want, err)
			}
		}
	}
}
