package web_test

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/web"
)

var twoGames = []engine.Info{{Name: "marshfall", Title: "Marshfall"}, {Name: "rail", Title: "Rail"}}

// visit asks a site under /games/ for an address, with an Accept-Encoding.
func visit(address, encodings string) *httptest.ResponseRecorder {
	router := chi.NewRouter()
	router.Route("/games", web.New(web.Config{BasePath: "games", Games: twoGames}).Routes)
	request := httptest.NewRequest(http.MethodGet, address, nil)
	request.Header.Set("Accept-Encoding", encodings)
	response := httptest.NewRecorder()
	router.ServeHTTP(response, request)
	return response
}

func TestEveryAddressInThePagesWorksUnderABasePath(t *testing.T) {
	address := regexp.MustCompile(`(?:href="|src="|data-module="|"(?:src|url|start_url)":")([^"#]+)["#]`)
	for _, page := range []string{"/games/", "/games/play/rail", "/games/play/chess", "/games/manifest.webmanifest"} {
		matches := address.FindAllStringSubmatch(visit(page, "").Body.String(), -1)
		if len(matches) < 5 {
			t.Errorf("%s holds only %d addresses", page, len(matches))
		}
		for _, match := range matches {
			if code := visit(match[1], "").Code; code != http.StatusOK {
				t.Errorf("%s links to %s, which gives %d", page, match[1], code)
			}
		}
	}
}

func TestThePlayPageAsksForAllItsScriptsAtOnce(t *testing.T) {
	page := visit("/games/play/rail", "").Body.String()
	for _, folder := range []string{"play", "page", "engine", "sound"} {
		scripts, err := fs.Glob(os.DirFS("static"), path.Join(folder, "*.js"))
		if err != nil || len(scripts) == 0 {
			t.Fatalf("no scripts in %s: %v", folder, err)
		}
		for _, script := range append(scripts, "draw/skins/rail.js") {
			if !strings.Contains(page, "/"+script+`"`) {
				t.Errorf("the page does not name %s", script)
			}
		}
	}
	if strings.Contains(page, "skins/marshfall.js") {
		t.Error("Rail's page fetches Marshfall's skin")
	}
}

func TestAnUnknownGameIsNamedAsText(t *testing.T) {
	response := visit("/games/play/%3Cb%3Echess", "")
	if body := response.Body.String(); response.Code != http.StatusNotFound || !strings.Contains(body, "no game called “&lt;b&gt;chess”") {
		t.Errorf("status %d: %s", response.Code, body)
	}
}

func TestANearMissLeadsToThePageThatWasMeant(t *testing.T) {
	for address, want := range map[string]string{
		"/games/play/Rail?seed=7": "/games/play/rail?seed=7", "/games/play/rail/?seed=7": "/games/play/rail?seed=7",
		"/games/play": "/games/", "/games/play/": "/games/",
	} {
		if got := visit(address, "").Header().Get("Location"); got != want {
			t.Errorf("%s leads to %q, want %s", address, got, want)
		}
	}
}

func TestTheReleaseFollowsThePagesAndTheModule(t *testing.T) {
	site := web.New(web.Config{Games: twoGames})
	otherPages := web.New(web.Config{Games: twoGames[:1]})
	otherModule := web.New(web.Config{Games: twoGames, Module: []byte("other")})
	if site.Release() != web.New(web.Config{Games: twoGames}).Release() {
		t.Error("the same site has two releases")
	}
	if slices.Contains([]string{otherPages.Release(), otherModule.Release()}, site.Release()) {
		t.Error("a changed site kept its release")
	}
	if own := moduleAddress(t, site); own != moduleAddress(t, otherPages) || own == moduleAddress(t, otherModule) {
		t.Error("the module's address must follow the module alone")
	}
}

// moduleAddress returns the one that a site's home page gives.
func moduleAddress(t *testing.T, site *web.Site) string {
	t.Helper()
	router, response := chi.NewRouter(), httptest.NewRecorder()
	site.Routes(router)
	router.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/", nil))
	match := regexp.MustCompile(`data-module="([^"]+)"`).FindStringSubmatch(response.Body.String())
	if match == nil {
		t.Fatalf("the home page names no module: %s", response.Body)
	}
	return match[1]
}

func TestTheOfflineIndexGivesEachFilesHash(t *testing.T) {
	var index struct{ Files map[string]string }
	if err := json.Unmarshal(visit("/games/offline.json", "").Body.Bytes(), &index); err != nil || index.Files["/games/play/rail"] == "" {
		t.Fatalf("index %v, error %v", index, err)
	}
	for address, digest := range index.Files {
		if sum := sha256.Sum256(visit(address, "").Body.Bytes()); !strings.HasPrefix(hex.EncodeToString(sum[:]), digest) {
			t.Errorf("%s does not have the hash %s", address, digest)
		}
	}
}

func TestTheRecorderIsSmallSelfContainedAndOpenToAnyOrigin(t *testing.T) {
	const maxGzippedBytes = 8000
	response := visit("/games/recorder.js", "gzip")
	if size := response.Body.Len(); response.Header().Get("Content-Encoding") != "gzip" || size > maxGzippedBytes {
		t.Errorf("it is %d bytes with headers %v", size, response.Header())
	}
	t.Logf("%d bytes gzipped", response.Body.Len())
	if got := response.Header().Get("Access-Control-Allow-Origin"); got != "*" {
		t.Errorf("it allows the origin %q", got)
	}
	if regexp.MustCompile(`\bimport\s*[({*"\w]`).Match(visit("/games/recorder.js", "").Body.Bytes()) {
		t.Error("it imports another file")
	}
}
