package grouping

import (
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestEveryEnginesStackGivesOneLocation(t *testing.T) {
	for want, stacks := range map[string][]string{
		"draw in game.js": {
			"Error: boom\n    at draw (https://a.test/game.js:1:2)\n    at tick (https://a.test/loop.js:1:2)",
			"Error: boom\n    at Array.map (<anonymous>)\n    at async Board.draw [as paint] (http://b.test:8080/v2/game.js?v=3#x:90:31)",
			"Error: boom\n    at async Promise.all (index 0)\n    at get draw [as draw] (https://a.test/(shop)/game.js:1:2)",
			"Error: boom\r\n    at new draw (file:///C:/My Games/game.js:1:2)\r\n",
			"Error: boom\n    at draw$1 (capacitor://localhost/game.js:1:2)",
			"Error: boom\n    at Module.draw (webpack-internal:///(app-pages-browser)/./src/game.js:3:9)",
			"Error: boom\n    at eval (eval at draw (https://a.test/game.js:1:2), <anonymous>:1:7)\n    at draw (https://a.test/game.js:1:2)",
			"Error: boom\n    at wasm://wasm/00a8e8e6:wasm-function[8519]:0x1d1d5d\n    at draw (https://a.test/game.js:1:2)",
			"draw@https://a.test/game.js:14:7\ntick@https://a.test/loop.js:1:1\n",
			"Board.prototype.draw@https://a.test/npm/@studio/kit@1.2.3/game.js:14:7",
			"start/</draw@https://a.test/game.js:14:7",
			"./src/game.js/draw@https://a.test/game.js:14:7",
			"setTimeout handler*draw@https://a.test/game.js:14:7",
			"@https://a.test/game.js line 2 > eval:1:7\ndraw@https://a.test/game.js:2:3",
			"@https://a.test/game.wasm:wasm-function[7]:0x2f1\ndraw@https://a.test/game.js:2:3",
			"eval code@\neval@[native code]\ndraw@https://a.test/game.js:2:3",
			"<?>.wasm-function[17]@[wasm code]\nwasm-stub@[wasm code]\ndraw@https://a.test/game.js:2:3",
			"draw@https://a.test/game.js:2:3\nwrapped@chrome-extension://abcdefgh/hook.js:1:1",
		},
		"game.js": {
			"Error: boom\n    at https://a.test/game.js:1:2",
			"Error: boom\n    at async https://a.test/game.js:1:2",
			"Error: boom\n    at HTMLCanvasElement.<anonymous> (https://a.test/game.js:1:2)",
			"Error: boom\n    at eval (webpack://app/./src/game.js?:1:2)",
			"Error: boom\n    at eval (eval at <anonymous> (eval at run (https://a.test/game.js:1:2)), <anonymous>:1:7)",
			"load/<@https://a.test/game.js:8:9", "@https://a.test/game.js:8:9", "https://a.test/npm/kit@1/game.js:8:9",
			"global code@https://a.test/game.js:8:9", "module code@https://a.test/game.js:8:9",
			"anonymous@https://a.test/game.js line 2 > Function:3:1",
			// Names that a minifier chose.
			"Xe@https://a.test/game.js:1:20", "$e@https://a.test/game.js:1:20", "Kte@https://a.test/game.js:1:20", "#t@https://a.test/game.js:1:20",
			"ote@https://a.test/game.js:7:20144", "_0x3fa2c1@https://a.test/game.js:1:20", "Error\n    at n.t [as run] (https://a.test/game.js:1:2)",
		},
		"pop in game.js": {"pop@https://a.test/game.js:10:3", "Error\n    at Xe.pop (https://a.test/game.js:1:9)"},
		"board::settle": {
			"RuntimeError: boom\n    at game.wasm.board::settle::h7466a2a6ac1d1e3a (wasm://wasm/game.wasm-0133c842:wasm-function[3874]:0x466e23)",
			"board::settle(int, float)@https://a.test/game.js line 5 > WebAssembly.instantiate:wasm-function[12]:0x34",
			"game.wasm.wasm-function[board::settle::h19e56b4cb73b36b1]@[wasm code]",
		},
		"work": {
			"Error\n    at work (blob:https://a.test/3fa85f64-5717-4562-b3fc-2c963f66afa6:1:2)", "work@blob:null/0a1b2c3d-1111-2222-3333-444455556666:1:2",
			"work@data:text/javascript,throw 1:1:2", "work@https://a.test/room/quiet-otter:9:1", "work@https://a.test/:9:1", "work@https://a.test/index.html?x=1:9:1",
		},
		"描画 in 盤面.js":             {"Error\n    at 描画 (https://a.test/%E7%9B%A4%E9%9D%A2.js:1:2)", "描画@https://a.test/盤面.js:1:2"},
		"draw in play/table.js":   {"draw@https://a.test/static/0123456789ab/play/table.js:1:2", "draw@http://b.test/x/1772366400/play/table.js:1:2"},
		"draw in page-N.js":       {"Error\n    at draw (https://a.test/_next/static/chunks/app/(game)/%5Bid%5D/page-0a1b2c3d4e5f6071.js?dpl=dpl_8sK:1:2)"},
		"draw in main.N.chunk.js": {"draw@https://a.test/static/js/main.5c1f0a.chunk.js:1:2", "draw@https://a.test/static/js/main.12345678.chunk.js:1:2"},
		"draw in N.js": {
			"draw@https://a.test/_next/static/chunks/4bd1b696-c023c6e3521b1417.js:1:2", "draw@https://a.test/_next/static/chunks/255-fe0a1b2c3d4e5f60.js:1:2",
			"draw@https://a.test/_nuxt/BxK9fQ2a.js:1:2", "draw@https://a.test/_app/immutable/nodes/2.C-m_TzLp.js:1:2",
		},
		"draw in game-renderer.js": {"draw@https://a.test/assets/game-renderer.js:1:2"},
		"draw in ui-GameOver.js":   {"draw@https://a.test/ui-GameOver.js:1:2"},
		"draw in HUDPanel.js":      {"draw@https://a.test/src/HUDPanel.js:1:2"},
		"":                         {"", "no frames", "write to help@studio.test", "Error: boom\n    at <anonymous>:1:2"},
	} {
		for _, stack := range stacks {
			if got := Script("boom", stack); got.Location != want || got.Foreign {
				t.Errorf("want %q, got %+v of\n%s", want, got, stack)
			}
		}
	}
}

func TestNearlyEveryHashIsKnownForOne(t *testing.T) {
	dice := rand.NewChaCha8([32]byte{})
	for file, hash := range map[string]func([]byte) string{
		"assets/index-#.js": base64.RawURLEncoding.EncodeToString,
		"index-#.js":        base64.RawURLEncoding.EncodeToString,
		"chunk-#.js":        base32.StdEncoding.EncodeToString,
		"index.#.js":        hex.EncodeToString,
	} {
		const deploys = 2000
		missed := 0
		for range deploys {
			bytes := make([]byte, 8)
			_, _ = dice.Read(bytes)
			if fileName("https://a.test/"+strings.Replace(file, "#", hash(bytes)[:8], 1)) != strings.Replace(afterLast(file, "/"), "#", "N", 1) {
				missed++
			}
		}
		t.Logf("%s: %d of %d hashes are taken for words", file, missed, deploys)
		if missed > deploys/100 {
			t.Fail()
		}
	}
}

func TestMessagesWithOneCauseHaveOneTitle(t *testing.T) {
	for want, messages := range map[string][]string{
		"Cannot read or set “kind” of undefined": {
			"Cannot read properties of undefined (reading 'kind')", "Uncaught TypeError: Cannot set properties of undefined (setting 'kind')",
			"Cannot read property 'kind' of undefined", `can't access property "kind", t.pieces[e] is undefined`,
			"undefined is not an object (evaluating 'scene.pieces[i].kind')", "undefined is not an object (evaluating 't.kind=e.other')",
		},
		"Cannot read or set “N” of null": {
			"Cannot read properties of null (reading '3')", "can't access property 0, rows is null", "null is not an object (evaluating 'this.rows[i]')",
		},
		"*.burst is not a function": {
			"t.burst is not a function", "Xe.burst is not a function", "(0 , n.burst) is not a function",
			"$e.burst is not a function. (In '$e.burst(1)', '$e.burst' is undefined)",
		},
		"this.*.go is not a function":        {"this.#t.go is not a function", "this.#e.go is not a function"},
		"piece.pop is not a function":        {"piece.pop is not a function"},
		"$board is not defined":              {"$board is not defined", "Can't find variable: $board"},
		"Sprite is not a constructor":        {"Sprite is not a constructor", "undefined is not a constructor (evaluating 'new Sprite(1)')"},
		"* is used before it is initialised": {"Cannot access 'Xe' before initialization", "can't access lexical declaration 'q' before initialization"},
		"Text that is not JSON was parsed as JSON": {
			`Unexpected token '<', "<!DOCTYPE "... is not valid JSON`, "JSON Parse error: Unrecognized token '<'",
			"JSON.parse: unexpected character at line 1 column 1 of the JSON data",
		},
		"A download or request failed": {"Failed to fetch", "NetworkError when attempting to fetch resource.", "Load failed", "TypeError: Load failed (api.test)"},
		"Failed to fetch the scores":   {"Failed to fetch the scores"},
		missingScript: {
			"Failed to fetch dynamically imported module: https://a.test/assets/Shop-BxK9fQ2a.js", "Importing a module script failed.",
			"error loading dynamically imported module: https://a.test/Shop.js", "Loading chunk 12 failed.\n(error: https://a.test/12.js)",
		},
		"no sheet at atlas-N.png, sorry": {
			"no sheet at https://a.test/assets/atlas-Cm_4TzLp.png?retry=2, sorry", "no sheet at /assets/atlas-D7wYhr-N.png, sorry", "no sheet at atlas-QX4RT3OW.png, sorry",
		},
		"GET /api/scores/N timed out": {"GET https://a.test/api/scores/12?token=abc timed out", "GET http://b.test/api/scores/7/ timed out"},
		"no piece N":                  {"no piece 3", "no piece 404", "no piece -1.5e3", "no piece 1,204", "no piece 1\u202f204", "no piece ٤٢", "no piece ４２", "no piece ३"},
		"room code N is unknown":      {"room code 4821 is unknown"},
		"N of player_N is stale at N": {
			"3fa85f64-5717-4562-b3fc-2c963f66afa6 of player_12 is stale at 2026-03-01T12:00:00.000Z", "k3Jx9qT2mB of player_8231 is stale at 0xc000a1f0",
			"ana@mail.test of player_1 is stale at Sun Mar 01 2026 12:00:00 GMT+0900 (日本標準時)",
		},
		"WebGL2RenderingContext lacks Uint8Array": {"WebGL2RenderingContext lacks Uint8Array"},
		"no path through [N, N]":                  {"no path through [1, 2]", "no path through [1, 2, 3, 4]"},
		"第N关无法加载level-N.json，请重试":                 {"第3关无法加载https://a.test/level-3.json?v=1，请重试", "第12关无法加载https://b.test/level-12.json，请重试"},
		"Rivière à sec":                           {"Rivière à sec", "Rivie\u0300re a\u0300 sec"},
		"":                                        {"", "Error"},
	} {
		for _, message := range messages {
			if got := Script(message, "").Title; got != want {
				t.Errorf("%q gives %q, want %q", message, got, want)
			}
		}
	}
}

func TestStatusAndErrorCodesStay(t *testing.T) {
	for _, message := range []string{
		"the score server answered with status 401", "Request failed with status code 503", "HTTP 404", "HTTP error! status: 500", "404 Not Found", "503",
		"the server responded with a 502", "save failed (413)", `{"code":7,"detail":"full"}`, `{"status":429}`, "socket closed with code 1006",
		"Minified React error #418", "Fehler 404", "Ошибка 503", "状态码：401", "ステータス 404", "404エラー", "código 403",
	} {
		if got := Script(message+" after 3 tries", "").Title; got != message+" after N tries" && Script(message, "").Title != message {
			t.Errorf("%q gives %q", message, got)
		}
	}
}

func TestARecursionHasOneLocationWhereverItOverflows(t *testing.T) {
	const flood, visit = "flood@https://a.test/game.js:4:3\n", "visit@https://a.test/game.js:9:3\n"
	want := Group{Title: "Too much recursion", Location: "flood in game.js"}
	for message, stack := range map[string]string{
		"Maximum call stack size exceeded.": "cellAt@https://a.test/game.js:1:3\n" + strings.Repeat(visit+flood, 50),
		"too much recursion":                strings.Repeat(flood+visit, 50),
	} {
		if got := Script(message, stack); got != want {
			t.Errorf("%s gives %+v", message, got)
		}
	}
}

func TestAStackQuotedInAMessageIsNotItsLocation(t *testing.T) {
	const message = "the worker said:\n    at crunch (https://a.test/worker.js:1:2)"
	if got := Script(message, "Error: "+message+"\n    at listen (https://a.test/game.js:1:2)").Location; got != "listen in game.js" {
		t.Errorf("got %q", got)
	}
}

func TestExtensionsErrorsAreForeign(t *testing.T) {
	const hook, page = "    at window.fetch (chrome-extension://abcdefgh/hook.js:1:2)\n", "    at load (https://a.test/game.js:1:2)\n"
	for _, c := range []struct {
		message, stack string
		foreign        bool
	}{
		{"no wallet", "Error: no wallet\n" + hook, true},
		{"no wallet", "Error: no wallet\n" + hook + page, true},
		{"no form", "fill@moz-extension://0a1b2c3d-1111-2222-3333-444455556666/fill.js:1:2", true},
		{"no form", "@safari-web-extension://0A1B/fill.js:1:2", true},
		{"no form", "@webkit-masked-url://hidden/:17:189527", true},
		{"no form", "Error\n    at eval (eval at run (chrome-extension://abcdefgh/a.js:1:2), <anonymous>:1:7)", true},
		{"ResizeObserver loop completed with undelivered notifications.", "", true},
		{"Object Not Found Matching Id:3, MethodName:update, ParamCount:4", "", true},
		{"Failed to fetch", hook, true},
		{"Failed to fetch", hook + page, false},
		{"no texture", page + hook, false},
		{"cannot reach chrome-extension://abcdefgh/a.js", "Error: cannot reach chrome-extension://abcdefgh/a.js\n" + page, false},
	} {
		if got := Script(c.message, c.stack); got.Foreign != c.foreign {
			t.Errorf("%q gives %+v of\n%s", c.message, got, c.stack)
		}
	}
}

func BenchmarkLargestError(b *testing.B) {
	message, stack := strings.Repeat("no piece 404 at a.b-c ", 45), strings.Repeat("    at Array.map (<anonymous>)\n", 250)
	for b.Loop() {
		Script(message, stack)
	}
}

// FuzzFrames checks that a stack's frames, written as V8 writes them and as the other engines do, read the same.
func FuzzFrames(f *testing.F) {
	f.Add("Cannot read properties of null (reading 'x')", "TypeError: a\n    at async Table.draw (https://a.test/assets/game-Bx7k2Qp1.js:1:2)\n    at https://a.test/b.js:3")
	f.Add("HTTP 404 from https://a.test/api/7?b=1", "draw/<@https://a.test/a.js:1:2\nm.wasm-function[go]@[wasm code]\nf@https://a.test/a.js line 2 > eval:1:1")
	plain := regexp.MustCompile(`^\w+ https://[\w./-]+$`)
	f.Fuzz(func(t *testing.T, message, stack string) {
		frames := Frames(message, stack)
		ScriptAt(message, frames)
		frames = slices.DeleteFunc(frames, func(f Frame) bool {
			return !plain.MatchString(f.Function+" "+f.URL) || bareName(f.Function) != f.Function
		})
		var v8, atSign strings.Builder
		for _, f := range frames[:min(len(frames), 10)] {
			fmt.Fprintf(&v8, "    at Object.%s (%s:%d:%d)\n", f.Function, f.URL, f.Line, f.Column)
			fmt.Fprintf(&atSign, "%s@%s:%d:%d\n", f.Function, f.URL, f.Line, f.Column)
		}
		for _, written := range []string{v8.String(), atSign.String()} {
			if got := Frames("", written); !slices.Equal(got, frames) {
				t.Errorf("%q gives %v, want %v", written, got, frames)
			}
		}
	})
}
