package demo

import (
	"archive/zip"
	"bytes"
	"context"
	_ "embed"
	"io/fs"
	"path"
	"time"

	"github.com/tidemark-replay/tidemark/internal/catalog"
	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// starfall holds a page build of examples/starfall and a bot's games of it. They are recorded
// beforehand, since playing them takes a browser and a minute. TestRecordStarfall writes the file.
//
//go:embed starfall.zip
var starfall []byte

const pageGame = "starfall"

// addPageGame stores the page build, and returns its games in the order of play.
func addPageGame(ctx context.Context, w *world) (uploads []store.Upload, _ error) {
	archive, err := zip.NewReader(bytes.NewReader(starfall), int64(len(starfall)))
	if err != nil {
		return nil, err
	}
	manifest := &page.Manifest{Game: pageGame, Files: store.Manifest{}}
	for _, file := range archive.File {
		content, err := fs.ReadFile(archive, file.Name)
		if err != nil {
			return nil, err
		}
		if folder, name := path.Split(file.Name); folder == "build/" {
			manifest.Files[name] = store.FileDigest(content)
			if err := w.Store.AddFileContent(ctx, content); err != nil {
				return nil, err
			}
			continue
		}
		recording, err := replay.Read(bytes.NewReader(content))
		if err != nil {
			return nil, err
		}
		recording.Start.Received = w.now.Add(-3*time.Hour + time.Duration(len(uploads))*time.Minute)
		uploads = append(uploads, store.Upload{Recording: recording, Prompt: true})
	}
	_, err = catalog.AddPageBuild(ctx, w.Store, manifest, store.Origin{})
	return uploads, err
}
