package web

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"github.com/tidemark-replay/tidemark/internal/httpapi/assets"
)

const (
	// themeColour is the home page's background, as in page/base.css.
	themeColour = "#0c1b26"
	// offlineDigestLength is enough hexadecimal digits to tell a site's files
	// apart.
	offlineDigestLength = 16
)

// makePages renders the pages twice: the release is a hash of them, and they
// name the release. They hold the addresses of the scripts and the module, so
// the hash covers those too.
func (s *Site) makePages() {
	s.renderPages()
	sum := sha256.New()
	for _, address := range slices.Sorted(maps.Keys(s.pages)) {
		sum.Write([]byte(s.pages[address].Digest()))
	}
	s.release = hex.EncodeToString(sum.Sum(nil)[:6])
	s.renderPages()
}

func (s *Site) renderPages() {
	render := func(page templ.Component) *assets.File {
		var html bytes.Buffer
		if err := page.Render(context.Background(), &html); err != nil {
			panic("web: " + err.Error())
		}
		return assets.NewFile("page.html", html.Bytes())
	}
	s.pages = map[string]*assets.File{"": render(s.homePage())}
	for _, game := range s.games {
		s.pages["play/"+game.Name] = render(s.playPage(game))
	}
}

func (s *Site) version() *assets.File {
	return jsonFile("version.json", map[string]string{"release": s.release, "build": s.module.Digest()})
}

// offlineIndex lists what the service worker caches: each address with the hash of
// its content. It holds the pages themselves, because their addresses name no release
// and the next request may reach a server of another one.
func (s *Site) offlineIndex() *assets.File {
	files := map[string]string{}
	pages := map[string]string{}
	list := func(address string, file *assets.File) { files[address] = file.Digest()[:offlineDigestLength] }
	list(s.moduleURL(), s.module)
	for address, page := range s.pages {
		list(s.base+address, page)
		pages[s.base+address] = string(page.Content())
	}
	for name := range staticTree().Names() {
		if kind := path.Ext(name); kind != ".png" && kind != ".ts" && kind != ".map" && name != "service-worker.js" {
			list(s.AssetURL(name), staticTree().File(name))
		}
	}
	return jsonFile("offline.json", map[string]any{
		"release": s.release, "files": files, "pages": pages,
		"page_headers": map[string]string{
			"Content-Type": "text/html; charset=utf-8", "Content-Security-Policy": s.policy,
		},
	})
}

func (s *Site) manifest() *assets.File {
	var icons, shortcuts []map[string]string
	for _, size := range []string{"192", "512"} {
		for _, purpose := range []string{"any", "maskable"} {
			icons = append(icons, map[string]string{
				"src": s.AssetURL("icons/" + size + ".png"), "sizes": size + "x" + size, "type": "image/png", "purpose": purpose,
			})
		}
	}
	for _, game := range s.games {
		shortcuts = append(shortcuts, map[string]string{"name": game.Title, "url": s.base + "play/" + game.Name})
	}
	return jsonFile("manifest.webmanifest", map[string]any{
		"id": s.base, "start_url": s.base, "scope": s.base,
		"name": "Tidemark Arcade", "short_name": "Tidemark", "description": siteDescription,
		"display": "standalone", "background_color": themeColour, "theme_color": themeColour,
		"categories": []string{"games"}, "icons": icons, "shortcuts": shortcuts,
	})
}

func jsonFile(name string, value any) *assets.File {
	data, err := json.Marshal(value)
	if err != nil {
		panic("web: " + err.Error())
	}
	return assets.NewFile(name, append(data, '\n'))
}

// staticImport matches an import statement of a script, as Biome formats it.
var staticImport = regexp.MustCompile(`^(?:import |import .* from |\} from )"(\..*\.js)";\n`)

// withImports returns those of the scripts that exist and all that they import,
// so that a page can ask for them at once instead of one level at a time.
func withImports(scripts ...string) []string {
	var found []string
	for ; len(scripts) > 0; scripts = scripts[1:] {
		name := scripts[0]
		if slices.Contains(found, name) {
			continue
		}
		source, err := staticFolder.ReadFile("static/" + name)
		if err != nil || strings.HasPrefix(name, recorderFolder) {
			continue
		}
		found = append(found, name)
		for line := range bytes.Lines(source) {
			if match := staticImport.FindSubmatch(line); match != nil {
				scripts = append(scripts, path.Join(path.Dir(name), string(match[1])))
			}
		}
	}
	return found
}
