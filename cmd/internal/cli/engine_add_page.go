package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/tidemark-replay/tidemark/internal/httpapi/buildapi"
	"github.com/tidemark-replay/tidemark/internal/page/instrument"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// readPageBuild reads an instrumented folder, as both the build and its files.
func (a *buildAdder) readPageBuild(ctx context.Context, dir string) (err error) {
	if a.dir != "" || a.files.Release != "" {
		return errors.New(`--files and --release go with a module; a page build is its own files, and "tidemark instrument" names its release`)
	}
	if a.folder, err = readGameFolder(dir, a.home.dbPath); err != nil {
		return err
	}
	made, named, err := instrument.Open(ctx, a.folder.files())
	if err != nil {
		return inFile(dir, err)
	}
	if a.page = made.Manifest(); a.page.ID() != named {
		return fmt.Errorf(`%s: a file has been added, changed or removed since "tidemark instrument" wrote it, so it is not the build that its pages name; instrument it again`, dir)
	}
	a.sending = made.Files
	return nil
}

// addPage asks for a page build to be added, and sends the contents that are missing.
func (a *buildAdder) addPage(ctx context.Context, ask func() (buildapi.Addition, error), send sender) error {
	return a.sendMissing(ctx, send, func() (missing []string, err error) {
		a.result.Addition, err = ask()
		return a.result.Missing, err
	})
}

func (a *buildAdder) addPageToDatabase(ctx context.Context, db *store.Store, send sender) error {
	return a.addPage(ctx, func() (buildapi.Addition, error) { return buildapi.AddPage(ctx, db, a.page, a.origin) }, send)
}

func (a *buildAdder) addPageToServer(ctx context.Context, send sender) error {
	err := a.addPage(ctx, func() (answer buildapi.Addition, err error) {
		err = a.home.call(ctx, http.MethodPost, "builds", a.originQuery(), bytes.NewReader(a.page.Encode()), &answer)
		return answer, err
	}, send)
	if err != nil && strings.Contains(err.Error(), "WASM module") {
		return fmt.Errorf("%s is too old to take page builds; upgrade it", a.home.address)
	}
	return err
}
