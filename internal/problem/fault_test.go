package problem

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// thrown returns a game in which a function of a file threw an error.
func (w *world) thrown(message, function, url string) *replay.Recording {
	stack := fmt.Sprintf("Error: %s\n    at %s (%s:1:90)", message, function, url)
	return withLine(w.play(sound), replay.ErrorLine, map[string]any{"message": message, "stack": stack})
}

// causes lists each problem's title, location and number of recordings.
func (w *world) causes() []string {
	return w.column(`SELECT title || ' / ' || place || ' / ' || recordings FROM problems ORDER BY id`)
}

func TestDeploysKeepAProblemAndStatusesMakeTheirOwn(t *testing.T) {
	w := newWorld(t)
	w.add(
		w.thrown("t.glow is not a function", "Ke", "https://a.test/assets/index-Dq3x_LmZ.js"),
		w.thrown("r.glow is not a function", "nt", "https://a.test/assets/index-C9-aWvTe.js"),
		w.thrown("saving got status 401", "save", "https://a.test/net.js"),
		w.thrown("saving got status 503", "save", "https://a.test/net.js"),
		w.thrown("no font", "draw", "https://a.test/game-minimaps.js"),
		w.thrown("no font", "draw", "https://a.test/game-settings.js"),
		w.thrown("Failed to fetch", "save", "https://a.test/net.js"),
		withError(w.play(sound), "script", "Load failed"),
	)
	equal(t, "problems", w.causes(), []string{
		"*.glow is not a function / index-N.js / 2",
		"saving got status 401 / save in net.js / 1", "saving got status 503 / save in net.js / 1",
		"no font / draw in game-minimaps.js / 1", "no font / draw in game-settings.js / 1",
		"A download or request failed /  / 2",
	})
}

func TestRepeatsAreCountedAndHideNoLaterError(t *testing.T) {
	w := newWorld(t)
	r := w.play(sound)
	for range 2 * maxDifferentErrors {
		withError(r, "script", "t.glow is not a function")
	}
	for _, count := range []any{1000, -5, "many"} {
		withLine(r, replay.ErrorLine, map[string]any{"message": "n.glow is not a function", "count": count})
	}
	w.add(withError(r, "script", "the save is damaged"))
	equal(t, "the repeated error", w.examples(1)[0].Errors, 2*maxDifferentErrors+1002)
	equal(t, "the later error", w.examples(2)[0].Sentence, "the save is damaged")
}

func TestExtensionsAndCrawlersOpenNoProblem(t *testing.T) {
	w := newWorld(t)
	noisy := w.play(sound)
	for i := range 2 * maxCauses {
		withLine(noisy, replay.ErrorLine, map[string]any{"message": word(i), "stack": "fill@moz-extension://0a1b/fill.js:1:2"})
	}
	w.add(withError(noisy, "script", "our own"))
	for agent, message := range map[string]string{
		"Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; Googlebot/2.1; +http://www.google.com/bot.html) Chrome/141.0.0.0 Safari/537.36": "no audio",
		"Mozilla/5.0 (Linux; Android 13; CUBOT KingKong 9) AppleWebKit/537.36 Chrome/141.0.0.0 Mobile Safari/537.36 SpiderSolitaire/2.0":                "our own",
		"Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) HeadlessChrome/141.0.0.0 Safari/537.36":                                 "our own",
	} {
		must(w.store.Append(t.Context(), store.Upload{Recording: withError(w.play(sound), "script", message), UserAgent: agent}))
	}
	w.drain()
	equal(t, "problems", w.causes(), []string{"our own /  / 3"})
	w.reindex()
	equal(t, "after a reindex", w.causes(), []string{"our own /  / 3"})
}

func TestAnyTextIsStoredReadably(t *testing.T) {
	w := newWorld(t)
	long := strings.Repeat("盤🎲", MaxTitleRunes)
	for _, raw := range []string{`"nul \u0000 here"`, `"half \ud83c a die"`, `"\u200fלא נמצא \u2068שלב\u2069"`, `"` + long + `a"`, `"` + long + `b"`} {
		r := withError(w.play(sound), "script", "TEXT")
		line := &r.Lines[len(r.Lines)-2]
		line.Raw = strings.Replace(line.Raw, `"TEXT"`, raw+`,"stack":`+raw, 1)
		r.Start.Release = "1.0\x00"
		w.add(r)
	}
	cut := string([]rune(long)[:MaxTitleRunes-1]) + "…"
	equal(t, "titles", w.column(`SELECT title FROM problems ORDER BY id`), []string{"nul \ufffd here", "half \ufffd a die", "לא נמצא שלב", cut, cut})
	equal(t, "the whole message", utf8.RuneCountInString(w.examples(4)[0].Sentence), 2*MaxTitleRunes+1)
}

func TestAProblemFollowsServedCodeThatMoves(t *testing.T) {
	w := newWorld(t)
	const before, after = "https://a.test/static/0123456789ab/", "https://a.test/static/ba9876543210/"
	check(w.store.SaveAssets(t.Context(), store.AssetTree{Folder: "web", Digest: "ba9876543210"}, []store.Asset{
		{Name: "play/controller.js", Digest: "1", Content: []byte("draw(){}")},
		{Name: "play/hud.js", Digest: "2", Content: []byte("draw(){} showScore(){}")},
		{Name: "play/menus.js", Digest: "3", Content: []byte("draw(){}")},
	}))
	w.add(w.thrown("no font", "draw", before+"play/table.js"), w.thrown("no score", "show", before+"play/hud.js"), w.thrown("no icon", "draw", before+"play/hud.js"))
	w.add(
		w.thrown("no font", "draw", after+"play/controller.js"),
		w.thrown("no score", "showScore", after+"play/hud.js"),
		w.thrown("no icon", "draw", after+"play/menus.js"),
		w.thrown("no font", "draw", before+"play/table.js"),
	)
	want := []string{
		"no font / draw in play/controller.js / 3", "no score / showScore in play/hud.js / 2",
		"no icon / draw in play/hud.js / 1", "no icon / draw in play/menus.js / 1",
	}
	equal(t, "problems", w.causes(), want)
	w.reindex()
	equal(t, "after a reindex", w.causes(), want)
}

// Package compat has a real database of the first release. This runs on PostgreSQL too.
func TestAProblemWithTheFirstReleasesFingerprintIsRegrouped(t *testing.T) {
	w := newWorld(t)
	old := w.thrown("t.glow is not a function", "Ke", "https://a.test/assets/index-Dq3x_LmZ.js")
	w.add(old)
	released := legacyCause(Script, old.Lines[len(old.Lines)-2].ClientError())
	w.exec(`UPDATE problems SET fingerprint = $1, title = $2, place = $3, regrouped = 0`, released.fingerprint(), released.Title, released.Location)
	w.add(w.thrown("r.glow is not a function", "nt", "https://a.test/assets/index-C9-aWvTe.js"))
	want := []string{"t.glow is not a function / Ke in index-Dq3x_LmZ.js / 2"}
	equal(t, "problems", w.causes(), want)
	w.reindex()
	equal(t, "after a reindex", w.causes(), want)
}
