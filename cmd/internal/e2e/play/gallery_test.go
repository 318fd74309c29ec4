package play

import (
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
)

// TestGallery takes the pictures by which a person judges the games' looks.
func TestGallery(t *testing.T) {
	if os.Getenv("TIDEMARK_SCREENSHOTS") == "" {
		t.Skip("set TIDEMARK_SCREENSHOTS to a folder for pictures of every game")
	}
	onEachScreen := func(w *world, look func(size string)) {
		for _, screen := range []browsertest.Screen{browsertest.Desktop, browsertest.Landscape, browsertest.Phone} {
			w.page.Resize(screen)
			look(fmt.Sprintf("%dx%d", screen.Width, screen.Height))
		}
	}
	for _, game := range allGames {
		t.Run(game, func(t *testing.T) {
			w := newWorld(t, browsertest.Phone)
			p, played := w.page, 0
			onEachScreen(w, func(size string) {
				w.openWithBot(game, 7, nil).Do(`bot.idle(1000)`)
				p.Screenshot(game + "-1-start-" + size)
				p.Do(`bot.play(({combo, type}) => combo > 0 || type === "fall", 125).then(() => bot.frame(125))`)
				p.Screenshot(game + "-2-combo-" + size)
				if size != "360x640" {
					w.finish(played)
					played++
				}
			})
			// The hex games go on for as long as the bot does.
			if game == "chimpchain" || game == "rail" {
				p.Do(`bot.play()`)
				p.Advance(1500*time.Millisecond, browsertest.LongFrame)
			}
			p.PlayToEnd()
			waitSettled(p)
			onEachScreen(w, func(size string) { p.Screenshot(game + "-3-over-" + size) })
		})
	}
	t.Run("puzzle", func(t *testing.T) {
		w := newWorld(t, browsertest.Phone)
		p := w.openWithBot("bubbletrouble", 7, "butterfly")
		onEachScreen(w, func(size string) { p.Screenshot("puzzle-1-start-" + size) })
		winWithBot(p)
		waitSettled(p)
		onEachScreen(w, func(size string) { p.Screenshot("puzzle-2-over-" + size) })
		p.Click("#over summary")
		p.Click(`#over [data-do="open-level"]`)
		onEachScreen(w, func(size string) { p.Screenshot("puzzle-3-levels-" + size) })
	})
	t.Run("levels", func(t *testing.T) {
		w := newWorld(t, browsertest.Phone)
		for _, game := range allGames[2:] {
			for i, level := range levelNames(game) {
				p := w.open(game + "?seed=7&level=" + level)
				p.Advance(4*time.Second, browsertest.LongFrame)
				p.Do(`document.querySelector("#hint").hidden = document.querySelector("#banner").hidden = true`)
				p.Screenshot(fmt.Sprintf("level-%s-%02d", game, i+1))
			}
		}
	})
	t.Run("home", func(t *testing.T) {
		w := newWorld(t, browsertest.Phone)
		w.page.HoldClock()
		w.page.Go(w.URL + "/")
		waitForPreviews(w.page)
		second(w.page)
		onEachScreen(w, func(size string) { w.page.Screenshot("home-" + size) })
	})
}
