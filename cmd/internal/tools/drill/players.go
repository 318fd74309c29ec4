package main

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/tidemark-replay/tidemark/internal/store"
)

const gamesPlayed = 5

// play serves the faulty program, has its bots play and upload, and returns the
// games once the server has judged them all.
func (t *faultRun) play(ctx context.Context, faulty program) ([]store.Summary, error) {
	games := filepath.Join(t.dir, "games")
	if _, err := output(faulty.command(ctx, "playtest", "--game", t.game, "--level", t.level, "--bot", "casual",
		"--games", strconv.Itoa(gamesPlayed), "--out", games)); err != nil {
		return nil, err
	}
	ctx, stop := context.WithTimeout(ctx, 5*time.Minute)
	defer stop()
	server := faulty.command(ctx, "serve", "--addr", "127.0.0.1:0", "--db", t.database())
	printed, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		return nil, err
	}
	defer server.Wait() //nolint:errcheck // it is killed
	defer stop()
	address, err := firstAddress(printed)
	if err != nil {
		return nil, err
	}
	paths, err := filepath.Glob(filepath.Join(games, "*.jsonl"))
	for _, path := range paths {
		err = errors.Join(err, upload(ctx, address, path))
	}
	if err != nil {
		return nil, err
	}
	return awaitVerdicts(ctx, t.database())
}

var loopback = regexp.MustCompile(`http://127\.0\.0\.1:\d+`)

func firstAddress(printed io.Reader) (string, error) {
	for lines := bufio.NewScanner(printed); lines.Scan(); {
		if address := loopback.FindString(lines.Text()); address != "" {
			return address, nil
		}
	}
	return "", errors.New("the server stopped before it printed its address")
}

func upload(ctx context.Context, address, path string) error {
	body, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address+"/api/v1/recordings", bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("X-Recording-Key", rand.Text())
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if answer, _ := io.ReadAll(response.Body); response.StatusCode != http.StatusOK {
		return fmt.Errorf("upload %s: %s: %s", path, response.Status, answer)
	}
	return nil
}

// awaitVerdicts returns the games oldest first.
func awaitVerdicts(ctx context.Context, database string) ([]store.Summary, error) {
	db, err := store.OpenReadOnly(ctx, database)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	for ; ; time.Sleep(50 * time.Millisecond) {
		page, err := db.List(ctx, store.Filter{}, "", gamesPlayed)
		if err != nil || !slices.ContainsFunc(page.Recordings, func(s store.Summary) bool { return s.Verdict == store.Pending }) {
			slices.Reverse(page.Recordings)
			return page.Recordings, err
		}
	}
}
