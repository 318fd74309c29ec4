package play

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/chromedp/chromedp/kb"

	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

// dropLevel drops a level file on the page.
func dropLevel(p *browsertest.Page, text string) {
	p.Do(`{
		const dataTransfer = new DataTransfer();
		dataTransfer.items.add(new File([%s], "level.json"));
		dispatchEvent(new DragEvent("drop", {dataTransfer}));
	}`, text)
}

func TestABadAddressIsExplained(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, browsertest.Phone)
	for address, want := range map[string]string{
		"rail?seed=18446744073709551616":                         `"18446744073709551616" is not a whole number from 0 to 18446744073709551615`,
		"rail?seed=%3Cb%3E-1":                                    `The seed "<b>-1" is not`,
		"rail?level=nowhere":                                     `no level "nowhere"; it has spiral`,
		"rail?level=%7B":                                         "The level is not JSON",
		"marshfall?level=" + url.QueryEscape(`{"kinds":99}`):     "kinds",
		"marshfall?level=" + url.QueryEscape(`{"columns":1e30}`): "too large",
		"chimpchain#handoff=gone":                                "open it from the dashboard",
	} {
		w.open(address).WaitText("#fault-cause", want)
	}
	w.open("rail?level=none").Click(`#fault [data-do="anew"]`)
	w.page.WaitText("#banner", "Level 1")
	w.page.Keys("s")
	if recording := w.finish(0); len(linesOf(recording, replay.ErrorLine)) > 0 {
		t.Error("a mistyped address was reported as a fault")
	}
}

func TestALevelFileOpensHoweverItWasSaved(t *testing.T) {
	testenv.Slow(t)
	const level = "{\r\n \"name\": \"<i>Étang\",\r\n \"tide\": {\"first\": 7.0000000005, \"step\": 1e-1}\r\n}"
	wide := func(order binary.AppendByteOrder, text string) (data []byte) {
		for _, unit := range utf16.Encode([]rune(text)) {
			data = order.AppendUint16(data, unit)
		}
		return data
	}
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	_, _ = zipper.Write([]byte(level))
	zipper.Close()

	w := newWorld(t, browsertest.Phone)
	p := w.open("marshfall?seed=1")
	choose := func(data []byte) {
		path := filepath.Join(t.TempDir(), "mine.json")
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		p.Keys(kb.Escape)
		p.WaitVisible("#pause")
		p.Upload("#level-file", path)
	}
	for _, data := range [][]byte{
		[]byte("\ufeff" + level), []byte("[" + level + "]"), zipped.Bytes(),
		[]byte("// A \"pond\r\n" + strings.TrimSuffix(level, "}") + ", /* \"kinds\": 99 */ } // the end"),
		wide(binary.LittleEndian, "\ufeff"+level), wide(binary.BigEndian, "\ufeff"+level), wide(binary.LittleEndian, level),
	} {
		choose(data)
		p.Wait(`!document.querySelector("#pause").open`)
		p.WaitText("#banner", "<i>Étang")
	}
	p.Shoot(1)
	for text, want := range map[string]string{`{"colums": 8}`: "colums", strings.Repeat(" ", 2<<20): "over the limit"} {
		choose([]byte(text))
		p.WaitText("#level-error", "mine.json")
		p.WaitText("#level-error", want)
		resume(p, "#pause")
	}
	p.Shoot(1)
	recording := w.finish(0)
	wantTurns(t, recording, 2)
	if name := recording.Start.Level.Get("name").Text(); name != "<i>Étang" {
		t.Errorf("the level is called %q", name)
	}
}

func TestAHandedOverGameGoesOnAsASandbox(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, browsertest.Phone)
	p := w.open("marshfall?seed=18446744073709551615")
	p.Shoot(3)
	original := w.finish(0)
	var inputs []map[string]any
	for _, line := range moves(original) {
		inputs = append(inputs, map[string]any{"tick": line.Tick, "action": line.Input.Action, "args": line.Input.Args})
	}
	p.Do(`localStorage.setItem("tidemark.handoff.k1", %s)`, asJSON(t, map[string]any{
		"sandbox": "takeover", "parent": original.Start.ID, "seed": "18446744073709551615", "inputs": inputs, "tick": 450,
	}))

	w.open("marshfall#handoff=k1").WaitText("#resume-text", "after 2 shots")
	second(p)
	resume(p, "#resume")
	p.Shoot(1)
	p.Keys("r")
	fork := w.verified(1)
	if fork.Start.Sandbox != "takeover" || fork.Start.Parent != original.Start.ID || moves(fork)[2].Tick != 450 {
		t.Errorf("%s goes on with %s", fork.Start.Raw, moves(fork)[2].Raw)
	}
	if got, want := linesOf(fork, replay.TurnLine)[1], linesOf(original, replay.TurnLine)[1]; got.Claim.Hash != want.Claim.Hash {
		t.Errorf("the fork has %s for %s", got.Raw, want.Raw)
	}
}
