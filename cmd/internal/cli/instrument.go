package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/page/instrument"
	"github.com/tidemark-replay/tidemark/internal/text/terminal"
)

var buttonPlaces = []string{"bottom-right", "bottom-left", "top-right", "top-left", "off"}

// instrumenter is one run of "instrument".
type instrumenter struct {
	options instrument.Options
	out     string
	asJSON  bool
	record  map[string]*[]string
}

func instrumentCommand() *cobra.Command {
	in := instrumenter{record: map[string]*[]string{}}
	cmd := &cobra.Command{
		Use:   "instrument DIR",
		Short: "Copy a JavaScript game's folder, with the script that records it",
		Long: `Instrument copies the folder that you deploy, and puts Tidemark's script first in
each of its pages. Deploy the copy, and store it with "tidemark engine add".

Secrets in storage, cookies, the URL's query and responses from servers are not
recorded. If the game depends on one, list it with a --record flag; in those, *
stands for any text.`,
		Example: `  tidemark instrument dist --game dodge --url https://tidemark.example --out out
  tidemark instrument . --game dodge --url http://127.0.0.1:8080 --out out --record-query level --record-url '/api/daily*'`,
		Args: needs("one DIR", 1, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return in.run(cmd, args[0]) },
	}
	flags, o := cmd.Flags(), &in.options
	flags.StringVar(&o.Game, "game", "", "the game's name in recordings and charts")
	flags.StringVar(&o.URL, "url", "", "the server's address, as players' browsers reach it")
	flags.StringVar(&in.out, "out", "", "the folder to write; an earlier copy there is replaced")
	flags.StringVar(&o.Release, "release", "", "a name for this version, such as 1.4.0")
	flags.StringVar(&o.Environment, "environment", "", "where this copy is deployed, such as staging (default production)")
	flags.StringVar(&o.Button, "button", buttonPlaces[0], "where the report button goes: "+strings.Join(buttonPlaces, ", "))
	for kind, what := range map[string]string{
		"storage": "a storage key to record though it looks like a secret", "cookie": "a cookie to record",
		"query": "a parameter of the page's URL to record, or # for its fragment", "url": "a path or a URL whose responses to record",
	} {
		in.record[kind] = flags.StringArray("record-"+kind, nil, what+"; may be repeated")
	}
	jsonFlag(cmd, &in.asJSON)
	return cmd
}

func (in *instrumenter) check() error {
	o := &in.options
	o.Game, o.Button = gameName(o.Game), strings.ToLower(strings.TrimSpace(o.Button))
	server, err := url.Parse(strings.TrimSpace(o.URL))
	switch {
	case o.Game == "" || o.URL == "" || in.out == "":
		return errors.New(`instrument needs --game, --url and --out; see "tidemark instrument --help"`)
	case page.CheckGameName(o.Game) != nil:
		return fmt.Errorf("--game: %w", page.CheckGameName(o.Game))
	case err != nil || !isURL(o.URL) || server.Host == "":
		return errors.New("--url must be an address such as https://tidemark.example or http://127.0.0.1:8080")
	case !slices.Contains(buttonPlaces, o.Button):
		return fmt.Errorf("--button %q: expected one of %s", o.Button, strings.Join(buttonPlaces, ", "))
	case len([]rune(o.Release)) > 128:
		return errors.New("--release may have at most 128 characters")
	}
	// What was pasted may be the dashboard's link, whose token must not go into a public page.
	o.URL = strings.TrimSuffix(serverAddress(server).String(), "/")
	o.Record = map[string][]string{}
	for kind, patterns := range in.record {
		if len(*patterns) > 0 {
			o.Record[kind] = *patterns
		}
	}
	return nil
}

func (in *instrumenter) run(cmd *cobra.Command, dir string) error {
	ctx := cmd.Context()
	if err := in.check(); err != nil {
		return err
	} else if err := checkOut(dir, in.out); err != nil {
		return fmt.Errorf("--out %s: %w", in.out, err)
	}
	source, err := readGameFolder(dir, in.out, defaultDatabase)
	if err != nil {
		return err
	}
	defer source.root.Close()
	made, err := instrument.Apply(ctx, source.files(), in.options)
	if err != nil {
		return inFile(dir, err)
	}
	if err := writeCopy(ctx, made, in.out); err != nil {
		return fmt.Errorf("--out: %w", err)
	}
	pages, err := made.Pages(ctx)
	if err != nil {
		return err
	}
	return in.print(cmd, made, pages, slices.Concat(source.warnings, made.Warnings))
}

// checkOut refuses a folder whose files would be lost.
func checkOut(dir, out string) error {
	entries, err := os.ReadDir(out)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if within, err := filepath.Rel(realPath(out), realPath(dir)); err == nil && filepath.IsLocal(within) {
		return errors.New("it holds the game's own folder; give another, since the game is never changed in place")
	}
	script, _ := os.ReadFile(filepath.Join(out, page.ScriptName)) // if there is none, it is no earlier copy
	if !instrument.IsScript(script) && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !isHidden(e.Name()) }) {
		return errors.New("it has files that instrument did not write; give a new or an empty folder")
	}
	return nil
}

// writeCopy replaces all but the hidden files in out, once the whole copy has been made.
func writeCopy(ctx context.Context, made *instrument.Folder, out string) error {
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(out, ".instrument-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	build := made.Manifest().ID()
	for name := range made.Digests {
		content, err := made.Read(ctx, name)
		to := filepath.Join(staging, filepath.FromSlash(name))
		if err == nil {
			err = os.MkdirAll(filepath.Dir(to), 0o755)
		}
		if err == nil {
			err = os.WriteFile(to, instrument.NameBuild(name, content, build), 0o644)
		}
		if err != nil {
			return err
		}
	}
	old, err := os.ReadDir(out)
	for i := 0; i < len(old) && err == nil; i++ {
		if !isHidden(old[i].Name()) {
			err = os.RemoveAll(filepath.Join(out, old[i].Name()))
		}
	}
	written, readErr := os.ReadDir(staging)
	for i := 0; i < len(written) && err == nil; i++ {
		err = os.Rename(filepath.Join(staging, written[i].Name()), filepath.Join(out, written[i].Name()))
	}
	return errors.Join(err, readErr)
}

func (in *instrumenter) print(cmd *cobra.Command, made *instrument.Folder, pages, warnings []string) error {
	manifest, maps := made.Manifest(), []string{}
	for name := range made.Digests {
		if page.IsSourceMap(name) {
			maps = append(maps, name)
		}
	}
	slices.Sort(maps)
	if in.asJSON {
		return printJSON(cmd.OutOrStdout(), map[string]any{"build": manifest.ID(), "game": made.Game, "out": in.out, "pages": pages,
			"files": len(made.Digests), "source_maps": maps, "warnings": append([]string{}, warnings...)})
	}
	for _, warning := range warnings {
		warn(cmd, "%s", warning)
	}
	text := fmt.Sprintf("%s has build %s (%s): %s, with the script in %s.\nStore it with \"tidemark engine add %s\", and start the server with --allow-origin for the game's site.\n",
		in.out, manifest.ID(), made.Game, count(len(made.Digests), "file"), count(len(pages), "page"), shellWord(in.out))
	if len(maps) > 0 {
		text += fmt.Sprintf("It has %s, which would show your source to anyone. Store the build, and then delete them before you deploy:\n"+
			"  find %s -name '*.js.map' -delete -o -name '*.[mc]js.map' -delete -o -name '*.css.map' -delete\nThe build's name stays the same.\n", count(len(maps), "source map"), shellWord(in.out))
	}
	_, err := fmt.Fprint(cmd.OutOrStdout(), terminal.SafeLines(text))
	return err
}

// plainPath matches a path that needs no quotes. It allows backslashes for the sake of Windows.
var plainPath = regexp.MustCompile(`^[\pL\pN_@%+=:,./\\-]+$`)

// shellWord quotes a path, if need be, for a command that the user is told to run.
func shellWord(path string) string {
	if plainPath.MatchString(path) {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}
