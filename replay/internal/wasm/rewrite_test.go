package wasm

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tetratelabs/wazero"

	"github.com/tidemark-replay/tidemark/internal/testkit/exampletest"
)

// sections returns a module of sections, each given as its id and body in hexadecimal.
func sections(t testing.TB, each ...string) []byte {
	t.Helper()
	wasm := []byte("\x00asm\x01\x00\x00\x00")
	for _, text := range each {
		section, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
		if err != nil {
			t.Fatal(err)
		}
		wasm = append(append(wasm, section[0], byte(len(section)-1)), section[1:]...)
	}
	return wasm
}

func rewrite(binary []byte) (*Module, error) { return Rewrite(binary, "a") }

func TestTablesAreCapped(t *testing.T) {
	for given, want := range map[string]string{"00 05": "01 05 808010", "01 05 ffff7f": "01 05 808010", "01 05 09": "01 05 09"} {
		if got, err := rewrite(sections(t, "04 01 70"+given)); err != nil || !bytes.Contains(got.Binary, sections(t, "04 01 70"+want)[8:]) {
			t.Errorf("the limits %s became %v, %v", given, got, err)
		}
	}
}

// everyForm returns a module that has each form of each section.
func everyForm(t testing.TB) []byte {
	return sections(t,
		"01 02 600000 60 07 7f7e7d7c7b706f 01 7f",
		"02 01 0161 0162 00 01",
		"03 01 00",
		"04 01 70 01 01 01",
		"05 01 00 01",
		"06 06 7f00417f0b 7e00 42 8080808080808080807f 0b 7d00 4300000000 0b 7c00 440000000000000000 0b 6f00 d06f 0b 7b00 fd0c"+strings.Repeat("ff", 16)+"0b",
		"07 01 0166 00 01",
		"08 01",
		"09 08 00 41000b 0101  01 00 0101  02 00 41000b 00 0101  03 00 0101  04 41000b 01d2010b  05 70 01d0700b  06 00 41000b 70 01d2010b  07 70 01d2010b",
		"0c 03",
		"0a 01 06 02 037f 017c 0b",
		"0b 03 00 41000b 01ff  01 01ff  02 00 41000b 01ff")
}

func TestEveryFormOfWASM2StaysValid(t *testing.T) {
	wasm := everyForm(t)
	r := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter())
	defer r.Close(t.Context())
	if _, err := r.CompileModule(t.Context(), wasm); err != nil {
		t.Fatal(err)
	}
	got, err := rewrite(wasm)
	if err == nil {
		_, err = r.CompileModule(t.Context(), got.Binary)
	}
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]Segment{{0, []byte{0xff}}, {0, []byte{0xff}}}, got.Data); diff != "" {
		t.Error(diff)
	}
}

func TestModulesThatClaimTooMuchAreRefused(t *testing.T) {
	const huge, damaged = "ffffffff0f", "damaged or cut off"
	for section, want := range map[string]string{
		"01 01 60" + huge:          damaged,
		"02" + huge:                damaged,
		"02 01" + huge:             damaged,
		"03" + huge:                damaged,
		"06" + huge:                damaged,
		"07" + huge:                damaged,
		"09" + huge:                damaged,
		"09 01 00 41000b" + huge:   damaged,
		"09 01 05 70" + huge:       damaged,
		"0a" + huge:                damaged,
		"0a 01" + huge:             damaged,
		"0b" + huge:                damaged,
		"0b 01 01" + huge:          damaged,
		"0a 01 05 00 230a 1a 0b":   damaged, // a global that it lacks
		"0a 01 06 00 4200 2400 0b": damaged, // the index that the fuel would have
		"07 01 0166 03 00":         damaged,
		"0a 01 04 00 0c01 0b":      damaged, // a branch out of the function
		"0a 01 05 00 0640 0b 0b":   "more than WASM 2.0",
		"0a 01 06 00 fd8003 40 0b": "more than WASM 2.0", // wazero would read a loop here
		"02 01 0d746964656d61726b3a686f7374 0672656675656c 00 00": `it imports "refuel" from "tidemark:host"`,
		"0a 01 08 01" + huge + "7f 0b":                            "more than 50000 locals",
		"04" + huge:                                               "4294967295 tables",
		"04 01 70 00 ffff7f":                                      "a table of 2097151 entries",
		"02 01 03656e76 066d656d6f7279 02 00 01":                  `it imports "memory" from "env"`,
		"0d 01 00 00":                                             "more than WASM 2.0",
	} {
		if _, err := rewrite(sections(t, section)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", section, err, want)
		}
	}
	code := append([]byte{100}, bytes.Repeat([]byte{6, 1, 0xd0, 0x86, 0x03, 0x7f, 0x0b}, 100)...)
	if _, err := rewrite(appendSized(append(sections(t), codeSection), code)); err == nil || !strings.Contains(err.Error(), "declares more than") {
		t.Errorf("100 functions of 50,000 locals: got %v", err)
	}
	names := sections(t, "00 04 6e616d65 01 05"+huge)
	if got, err := rewrite(names); err != nil || bytes.Contains(got.Binary, []byte("name")) {
		t.Errorf("a custom section was read or kept: %v, %v", got, err)
	}
}

func TestNoDamageToAModuleCostsMuchMemory(t *testing.T) {
	wasm := exampletest.Tally(t, "CORE_ONLY")
	// The interpreter shares the compiler's decoder and validator, and is quicker to start.
	r := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter())
	defer r.Close(t.Context())
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	const claim = "\xff\xff\xff\xff\x07"
	for at := 8; at < len(wasm)-len(claim); at++ {
		if got, err := rewrite(slices.Concat(wasm[:at], []byte(claim), wasm[at+len(claim):])); err == nil {
			_, _ = r.CompileModule(t.Context(), got.Binary) // it may well be refused
		}
	}
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 2<<30 {
		t.Errorf("%d damaged modules took %d MB", len(wasm), (after.TotalAlloc-before.TotalAlloc)>>20)
	}
}

// FuzzRewrite checks against wazero that a valid module stays valid, and keeps its exported functions.
func FuzzRewrite(f *testing.F) {
	withBody := func(body string) []byte {
		size := len(strings.ReplaceAll(body, " ", "")) / 2
		return sections(f, "01 01 60 017f 00", "03 01 00", "05 01 00 01", "07 01 0166 00 00", fmt.Sprintf("0a 01 %02x %s", size, body))
	}
	f.Add(everyForm(f))
	f.Add(withBody("00 0340 0240 0240 2000 0e010001 0b 4101 2100 0c01 0b 4100 2100 0c00 0b 0b")) // a dispatch loop
	f.Add(withBody("00 0340 4100 4101 2000 fc0b00 2000 1000 d200 1a 2000 0d00 0b 0b"))           // memory.fill, a call and ref.func
	f.Fuzz(func(t *testing.T, binary []byte) {
		got, err := rewrite(binary)
		if err != nil {
			return
		}
		r := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter())
		defer r.Close(t.Context())
		before, err := compileOrRecover(t, r, withoutCustomSections(binary))
		// A module that uses the names which a rewrite adds is refused later, for the clash.
		if err != nil || bytes.Contains(binary, []byte("tidemark:")) {
			return
		}
		after, err := r.CompileModule(t.Context(), got.Binary)
		if err != nil {
			t.Fatalf("% x became % x: %v", binary, got.Binary, err)
		}
		for name, want := range before.ExportedFunctions() {
			if f := after.ExportedFunctions()[name]; f == nil || !slices.Equal(f.ParamTypes(), want.ParamTypes()) || !slices.Equal(f.ResultTypes(), want.ResultTypes()) {
				t.Errorf("in % x, the export %q is lost or has another type", binary, name)
			}
		}
	})
}

// compileOrRecover takes a panic for a refusal, as package sandbox does.
func compileOrRecover(t *testing.T, r wazero.Runtime, binary []byte) (_ wazero.CompiledModule, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	return r.CompileModule(t.Context(), binary)
}

// withoutCustomSections leaves out what Rewrite does not check, and wazero could run out of memory on.
func withoutCustomSections(binary []byte) []byte {
	r := reader{rest: binary}
	kept := slices.Clone(r.bytes(8))
	for len(r.rest) > 0 {
		if id, body := r.byte(), r.sized(); id != customSection {
			kept = appendSized(append(kept, id), body)
		}
	}
	return kept
}
