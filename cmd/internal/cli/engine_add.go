package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/cmd/internal/server"
	"github.com/tidemark-replay/tidemark/internal/httpapi/buildapi"
	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/page/chromium"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/text/terminal"
)

// buildAdder is one run of "engine add".
type buildAdder struct {
	home                     buildHome
	revision, committed, dir string
	files                    buildapi.Files

	origin store.Origin
	// Exactly one of wasm and page is set.
	wasm []byte
	page *page.Manifest
	// folder is nil for a module without --files. sending has its files as they are stored.
	folder   *folder
	sending  page.Files
	chromium *chromium.Config
	result   struct {
		buildapi.Addition
		Files *addedFiles `json:"files,omitempty"`
	}
}

type addedFiles struct {
	Count int `json:"count"`
	// Stored counts the contents that no build had yet.
	Stored     int  `json:"stored"`
	SourceMaps int  `json:"source_maps"`
	Changed    bool `json:"changed"`
	// DrawingModule is its path, if the folder has one.
	DrawingModule string `json:"drawing_module,omitempty"`
}

func engineAddCommand() *cobra.Command {
	var a buildAdder
	cmd := &cobra.Command{
		Use:   "add FILE.wasm|DIR",
		Short: "Store a build, and give its waiting recordings their verdicts",
		Long: `Add stores a module in a database, or on a running server. Adding it again does
no harm. The module must load and describe its games, but need not pass "tidemark
engine check": a faulty build is kept too, since games were played on it.

With --files it also stores the folder of the game's page. The source maps in it
give the page's errors their real functions and lines. If the folder has a drawing
module, tidemark-draw.js, the viewer draws the game with it, and a share link
reveals the files other than source maps. Otherwise they are never public.

Given a folder that "tidemark instrument" wrote, it stores that as a page build.`,
		Example: `  tidemark engine add game.wasm --db tidemark.db
  tidemark engine add out --db tidemark.db
  tidemark engine add game.wasm --files dist --release 1.4.0
  TIDEMARK_TOKEN=... tidemark engine add game.wasm --server https://tidemark.example --revision "$(git rev-parse HEAD)"`,
		Args: needs("one FILE.wasm or DIR", 1, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.run(cmd, args[0]) },
	}
	a.home.flags(cmd)
	a.chromium = chromiumFlags(cmd)
	cmd.Flags().StringVar(&a.revision, "revision", "", "the commit that the build was made from")
	cmd.Flags().StringVar(&a.committed, "committed", "", "that commit's time, in RFC 3339")
	cmd.Flags().StringVar(&a.dir, "files", "", "the folder that is deployed with the module, with its source maps and drawing module")
	cmd.Flags().StringVar(&a.files.Release, "release", "", "the release that those files are for, as the page names it (default: every release)")
	cmd.Flags().BoolVar(&a.files.Replace, "replace", false, "replace the files that the build has for that release, and do not add to them")
	return cmd
}

func (a *buildAdder) run(cmd *cobra.Command, path string) (err error) {
	if a.origin, err = buildapi.ParseOrigin(a.revision, a.committed); err != nil {
		return fmt.Errorf("--%w", err)
	}
	if isFolder(path) {
		err = a.readPageBuild(cmd.Context(), path)
	} else {
		err = a.readModule(path)
	}
	if a.folder != nil {
		defer a.folder.root.Close()
	}
	if err != nil {
		return err
	}
	if a.folder != nil {
		a.files.Files = a.sending.Digests
		if err := a.files.Check(); err != nil {
			return fmt.Errorf("%s: %w", cmp.Or(a.dir, path), err)
		}
		for _, warning := range a.folder.warnings {
			fmt.Fprintln(cmd.ErrOrStderr(), "warning:", terminal.Safe(warning))
		}
		a.result.Files = &addedFiles{Count: len(a.files.Files), SourceMaps: a.folder.mapped}
		if a.page == nil && a.files.Files[store.DrawingModule] != "" {
			a.result.Files.DrawingModule = store.DrawingModule
		}
	}
	if a.home.address == "" {
		err = a.addToDatabase(cmd.Context(), path)
	} else {
		err = a.addToServer(cmd.Context())
	}
	if err != nil {
		return err
	}
	return a.print(cmd)
}

func (a *buildAdder) readModule(path string) (err error) {
	if a.wasm, err = readModule(path); err != nil {
		return err
	} else if a.dir == "" && (a.files.Release != "" || a.files.Replace) {
		return errors.New("--release and --replace are about a page's files, so they need --files")
	} else if a.dir == "" {
		return nil
	}
	if a.folder, err = readFolder(a.dir, a.home.dbPath); err != nil {
		return fmt.Errorf("--files: %w", err)
	}
	a.sending = a.folder.files()
	a.folder.checkDrawingModule()
	return nil
}

// A sender stores one of the folder's contents.
type sender func(digest string, content []byte) error

func (a *buildAdder) addToDatabase(ctx context.Context, name string) (err error) {
	var module *buildapi.Module
	if a.page == nil {
		if module, err = buildapi.Load(ctx, a.wasm); err != nil {
			return inFile(name, err)
		}
	}
	backend, err := server.OpenBackend(ctx, server.Config{DB: a.home.dbPath, Chromium: a.chromium})
	if err != nil {
		return err
	}
	defer backend.Close()
	send := func(_ string, content []byte) error { return backend.Store.AddFileContent(ctx, content) }
	if a.page == nil {
		a.result.Addition, err = module.Add(ctx, backend.Store, a.origin)
	} else {
		err = a.addPageToDatabase(ctx, backend.Store, send)
	}
	if err == nil {
		err = a.addFiles(ctx, send, func() (buildapi.FilesAnswer, error) { return a.files.Add(ctx, backend.Store, a.result.ID) })
	}
	if err == nil && (a.result.New || a.folder != nil) {
		err = backend.Drain(ctx, nil)
	}
	return err
}

func (a *buildAdder) originQuery() url.Values {
	return url.Values{"revision": {a.revision}, "committed": {a.committed}}
}

func (a *buildAdder) addToServer(ctx context.Context) (err error) {
	send := func(digest string, content []byte) error {
		return a.home.call(ctx, http.MethodPut, "files/"+digest, nil, bytes.NewReader(content), nil)
	}
	if a.page == nil {
		err = a.home.call(ctx, http.MethodPost, "builds", a.originQuery(), bytes.NewReader(a.wasm), &a.result.Addition)
	} else {
		err = a.addPageToServer(ctx, send)
	}
	if err != nil {
		return err
	}
	request, err := json.Marshal(a.files)
	if err != nil {
		return err
	}
	err = a.addFiles(ctx, send, func() (answer buildapi.FilesAnswer, err error) {
		err = a.home.call(ctx, http.MethodPost, "builds/"+a.result.ID+"/files", nil, bytes.NewReader(request), &answer)
		return answer, err
	})
	if errors.Is(err, errNoServer) {
		return fmt.Errorf("%s has the build, but is too old to take its files; upgrade it", a.home.address)
	}
	return err
}

// addFiles asks for the folder's files to be added, and sends the contents that are missing.
func (a *buildAdder) addFiles(ctx context.Context, send sender, ask func() (buildapi.FilesAnswer, error)) error {
	if a.folder == nil {
		return nil
	}
	return a.sendMissing(ctx, send, func() ([]string, error) {
		answer, err := ask()
		a.result.Files.Changed = answer.Changed || a.page != nil && a.result.New
		return answer.Missing, err
	})
}

// sendMissing repeats a request until its answer lists no missing content.
func (a *buildAdder) sendMissing(ctx context.Context, send sender, ask func() (missing []string, _ error)) error {
	// A content can go missing between two requests, if another run replaces the only set that has it.
	for range 3 {
		missing, err := ask()
		if err != nil || len(missing) == 0 {
			return err
		}
		for _, digest := range missing {
			content, err := a.sending.Content(ctx, digest)
			if err == nil {
				err = send(digest, content)
			}
			if err != nil {
				return err
			}
		}
		a.result.Files.Stored += len(missing)
	}
	return errors.New("the contents that were sent are still missing; try again")
}

func (a *buildAdder) print(cmd *cobra.Command) error {
	if a.home.asJSON {
		return printJSON(cmd.OutOrStdout(), a.result)
	}
	where := a.home.address
	if where == "" {
		where = store.Name(a.home.dbPath)
	}
	verbs := map[bool]string{true: "now has", false: "already had"}
	text := terminal.Safe(fmt.Sprintf("%s %s build %s (%s)", where, verbs[a.result.New], a.result.ID, strings.Join(a.result.Games, ", ")))
	if files := a.result.Files; files != nil {
		text += fmt.Sprintf("\nIt %s %s (%d newly stored), with source maps for %s", verbs[files.Changed],
			english.Plural(files.Count, "file", ""), files.Stored, english.Plural(files.SourceMaps, "script", ""))
		if files.DrawingModule != "" {
			text += "\nFound the drawing module " + files.DrawingModule + ". The viewer will run it, and share links will reveal the files, except source maps"
		}
	}
	_, err := fmt.Fprintln(cmd.OutOrStdout(), text)
	return err
}
