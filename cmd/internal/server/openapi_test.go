package server_test

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/go-chi/chi/v5"

	"github.com/tidemark-replay/tidemark/cmd/internal/server"
	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
)

// described is a server beside its OpenAPI description. It has a recording that is
// shared and has a report and an error, so that every route has something to give.
type described struct {
	*servertest.Server
	t                       *testing.T
	spec                    *openapi3.T
	id, player, text, share string
	// served holds the operations that have given an answer other than a refusal.
	served map[*openapi3.Operation]bool
}

func describe(t *testing.T) *described {
	d := &described{Server: servertest.Start(t), t: t, served: map[*openapi3.Operation]bool{}}
	d.spec = must(openapi3.NewLoader().LoadFromFile(filepath.Join(testenv.Root(t), "docs", "openapi.yaml")))
	if err := d.spec.Validate(t.Context()); err != nil {
		t.Fatal(err)
	}
	var picture bytes.Buffer
	must(0, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 1, 1))))
	recording := d.Play("marshfall", 1)
	d.player = recording.Start.Player
	last := len(recording.Lines)
	d.id, d.text = recording.Start.ID, servertest.Text(recording)+fmt.Sprintf(`{"type":"perf","n":%d,"tick":9,"frames":60,"p50_ms":16,"p95_ms":17}
{"type":"error","n":%d,"tick":9,"message":"on purpose"}
{"type":"report","n":%d,"tick":9,"capture":"data:image/png;base64,%s"}
`, last+1, last+2, last+3, base64.StdEncoding.EncodeToString(picture.Bytes()))
	expect(t, "the upload", d.Post(servertest.Key, d.text), 200, "")
	d.WaitIdle()
	d.Do(http.MethodPost, "/dashboard/recordings/"+d.id+"/share", d.Token, "")
	d.Do(http.MethodPost, "/dashboard/levels/publish?game=bubbletrouble", d.Token, `share=1&level={"name":"trial"}`)
	d.Do(http.MethodPost, "/dashboard/explore/saved?game=marshfall", d.Token, "name=All")
	d.share = regexp.MustCompile(`/share/([\w-]+)`).FindStringSubmatch(d.Get("/dashboard/recordings/" + d.id))[1]
	return d
}

// folder matches the routes that the description gives a folder at a time.
var folder = regexp.MustCompile(`^/(engine|host|static|dashboard/static|frames/\{pass\})/.*`)

// operation returns what the description says of one of the router's patterns.
func (d *described) operation(method, pattern string) *routers.Route {
	path := folder.ReplaceAllString(pattern, "/$1/{file}")
	item := d.spec.Paths.Value(path)
	if item == nil || item.GetOperation(method) == nil {
		return nil
	}
	return &routers.Route{Spec: d.spec, Path: path, PathItem: item, Method: method, Operation: item.GetOperation(method)}
}

// try sends a request, and holds it and its answer against the description.
func (d *described) try(status int, line, token, body string, headers ...string) {
	d.t.Helper()
	method, address, _ := strings.Cut(line, " ")
	request, found := httptest.NewRequestWithContext(d.t.Context(), method, address, strings.NewReader(body)), chi.NewRouteContext()
	route := d.operation(method, d.Router.Find(found, method, request.URL.Path))
	if route == nil {
		d.t.Fatalf("%s is not described", line)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	input := &openapi3filter.RequestValidationInput{Request: request, Route: route, PathParams: map[string]string{"file": request.URL.Path},
		Options: &openapi3filter.Options{AuthenticationFunc: openapi3filter.NoopAuthenticationFunc, IncludeResponseStatus: true}}
	for i, name := range found.URLParams.Keys {
		input.PathParams[name] = found.URLParams.Values[i]
	}
	if status < 400 {
		d.served[route.Operation] = true
		if err := openapi3filter.ValidateRequest(d.t.Context(), input); err != nil {
			d.t.Errorf("%s: %.500v", line, err)
		}
		if public := route.Operation.Security != nil; public != (token == "") {
			d.t.Errorf("%s: the description is wrong about the need for a token", line)
		} else if !public {
			d.try(http.StatusUnauthorized, line, "", "", headers...)
		}
	}

	got := d.Do(method, address, token, body, headers...)
	expect(d.t, line, got, status, "")
	if err := openapi3filter.ValidateResponse(d.t.Context(), &openapi3filter.ResponseValidationInput{RequestValidationInput: input,
		Status: got.Status, Header: got.Header, Body: io.NopCloser(strings.NewReader(got.Body)), Options: input.Options}); err != nil {
		d.t.Errorf("%s: %.500v", line, err)
	}
	var value any
	if response := route.Operation.Responses.Status(got.Status); response != nil && json.Unmarshal([]byte(got.Body), &value) == nil {
		if media := response.Value.Content["application/json"]; media != nil && media.Schema != nil {
			d.checkFields(line+": ", value, media.Schema.Value)
		}
	}
}

// checkFields wants every field to be described. The schemas themselves allow more,
// so that clients made from them accept a later release's answers.
func (d *described) checkFields(path string, value any, schema *openapi3.Schema) {
	d.t.Helper()
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			d.checkFields(path, item, schema.Items.Value)
		}
	case map[string]any:
		for name, item := range value {
			if free := schema.AdditionalProperties.Has; free != nil && *free {
				return
			} else if field := fieldOf(schema, name); field == nil {
				d.t.Fatalf("%s%s is not described", path, name)
			} else {
				d.checkFields(path+name+".", item, field.Value)
			}
		}
	}
}

func fieldOf(schema *openapi3.Schema, name string) *openapi3.SchemaRef {
	for _, part := range schema.AllOf {
		if field := fieldOf(part.Value, name); field != nil {
			return field
		}
	}
	if field := schema.Properties[name]; field != nil {
		return field
	}
	return schema.AdditionalProperties.Schema
}

func TestEveryRouteIsAPageOrIsDescribed(t *testing.T) {
	d := describe(t)
	fill := strings.NewReplacer("recordings/{id}", "recordings/"+d.id, "/player", "/player?player="+d.player, "/trial", "/trial?game=bubbletrouble&level=trial", "{id}", "1", "{token}", d.share, "{game}", "marshfall", "{build}", d.Builds.CurrentID())
	_ = chi.Walk(d.Router, func(method, pattern string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		// A wildcard has every method, if only to refuse it.
		if method == http.MethodHead || strings.HasSuffix(pattern, "*") && method != http.MethodGet || d.operation(method, pattern) != nil {
			return nil
		}
		got := d.Do(method, fill.Replace(pattern), d.Token, "")
		isPage := strings.HasPrefix(got.Header.Get("Content-Type"), "text/html") || got.Header.Get("Location") != ""
		// An error page would hide what a route gives, but a form may refuse to be empty.
		if !isPage || got.Status >= 400 && method == http.MethodGet && pattern != "/dashboard/*" {
			t.Errorf("%s %s gives %d %s; describe it in docs/openapi.yaml", method, pattern, got.Status, got.Header.Get("Content-Type"))
		}
		return nil
	})
	for _, name := range analytics.SelectionNames {
		if d.spec.Paths.Value("/api/v1/analytics").Parameters.GetByInAndName("query", name) == nil {
			t.Errorf("the parameter %q is not described", name)
		}
	}
}

// tryPageGame stores a page build and a game on it.
func (d *described) tryPageGame() {
	digest := store.FileDigest([]byte("2"))
	manifest := &page.Manifest{Game: "dodge", Files: store.Manifest{"index.html": digest, page.ScriptName: digest}}
	add := func(status int, m *page.Manifest) {
		d.try(status, "POST /api/v1/builds", d.Token, string(m.Encode()), "Content-Type", "application/json")
	}
	add(202, manifest)
	d.try(404, "GET /api/v1/files/"+digest, d.ReadToken, "")
	d.try(204, "PUT /api/v1/files/"+digest, d.Token, "2", "Content-Type", "application/octet-stream")
	add(201, manifest)
	add(409, &page.Manifest{Game: "rail", Files: manifest.Files})
	add(400, &page.Manifest{Game: "dodge"})

	id := strings.Repeat("d", 32)
	text := `{"type":"start","format":1,"id":"` + id + `","game":"dodge","seed":"1","build":"` + manifest.ID() + `","page":{"version":1,"began":0,"path":"index.html"}}
{"type":"steps","n":1,"tick":0,"until":9,"from":0,"count":0}
{"type":"report","n":2,"tick":9}
`
	expect(d.t, "the upload", d.Post(servertest.Key, text), 200, "")
	d.WaitIdle()
	for _, path := range []string{"/api/v1/files/" + digest, "/api/v1/builds", "/api/v1/builds/" + manifest.ID(),
		"/api/v1/analytics?game=dodge&checked=no", "/dashboard/recordings/" + id + "/test.mjs?tick=9"} {
		d.try(200, "GET "+path, d.ReadToken, "")
	}
	d.try(200, "POST /dashboard/open/test.mjs", d.ReadToken, formWith(text), "Content-Type", formType)
	framed := regexp.MustCompile(`/frames/[^"]+`).FindString(d.Get("/dashboard/recordings/" + id))
	d.try(200, "GET "+framed, "", "")
	d.try(403, "GET "+framed, "", "", "Sec-Fetch-Dest", "document")
	d.try(404, "GET /frames/guess/index.html", "", "")
}

func (d *described) tryLists() {
	for _, path := range []string{"/api/v1/recordings", "/api/v1/recordings?game=chess&limit=1", "/api/v1/problems", "/api/v1/problems?status=ignored",
		"/api/v1/problems/1", "/dashboard/problems/1/ticket.md"} {
		d.try(200, "GET "+path, d.ReadToken, "")
	}
	for _, query := range []string{"recordings?limit=0", "recordings?from=x", "recordings?verdict=good", "problems?status=done", "problems?assignee=me"} {
		d.try(400, "GET /api/v1/"+query, d.ReadToken, "")
	}
	d.try(404, "GET /api/v1/problems/9", d.ReadToken, "")
	d.try(200, "PATCH /api/v1/problems/1", d.Token, `{"status":"resolved"}`, "Content-Type", "application/json")
	d.try(400, "PATCH /api/v1/problems/1", d.Token, `{"state":"open"}`)
	d.try(403, "PATCH /api/v1/problems/1", d.ReadToken, `{"status":"open"}`)
	d.try(404, "PATCH /api/v1/problems/9", d.Token, `{"status":"open"}`)
}

func (d *described) tryLeaderboards() {
	const board = "/api/v1/leaderboards/bubbletrouble"
	game := d.Play("bubbletrouble", 7)
	game.Start.Bot = ""
	enter := func(status int, key, name string) {
		d.try(status, "POST "+board, "", `{"recording":"`+game.Start.ID+`","name":"`+name+`"}`, "Content-Type", "application/json", "X-Recording-Key", key)
	}
	enter(409, servertest.Key, "First")
	d.Upload(game)
	enter(403, "another", "First")
	enter(422, servertest.Key, "<b>")
	enter(200, servertest.Key, "First")
	d.try(204, "OPTIONS "+board, "", "")
	d.try(200, "GET "+board+"?seed=7&player="+game.Start.Player, "", "")
	d.try(400, "GET "+board+"?seed=x", "", "")
	d.try(404, "GET "+board+"?level=x", "", "")
	d.try(200, "GET "+board+"/entries/1", "", "")
	d.try(404, "GET "+board+"/entries/2", "", "")
}

// trySingleSignOn goes to a provider and back.
func (d *described) trySingleSignOn() {
	provider := servertest.StartProvider(d.t)
	d.Restart(provider.Option)
	d.try(303, "GET /dashboard/sign-in/oidc", "", "")
	d.try(401, "GET /dashboard/sign-in/oidc/callback?state=x", "", "")
	callback, cookie := d.VisitProvider("")
	d.try(303, "GET "+callback, "", "", "Cookie", cookie)
}

const formType = "multipart/form-data; boundary=part"

func formWith(text string) string {
	return "--part\r\nContent-Disposition: form-data; name=text\r\n\r\n" + text + "\r\n--part--\r\n"
}

func TestEveryDescribedOperationAnswersAsDescribed(t *testing.T) {
	d := describe(t)
	build, reader := d.Builds.CurrentID(), d.ReadToken
	upload := func(status int, body string, headers ...string) {
		t.Helper()
		d.try(status, "POST /api/v1/recordings", "", body, append([]string{"Content-Type", "application/jsonl", "X-Recording-Key", servertest.Key}, headers...)...)
	}
	example := d.spec.Paths.Value("/api/v1/recordings").Post.RequestBody.Value.Content["application/jsonl"].Example.(string)
	upload(200, example)
	upload(400, example+"nonsense\n")
	upload(403, example, "X-Recording-Key", "another")
	upload(409, strings.Replace(example, `"n":1`, `"n":3`, 1))
	upload(413, example+`{"x":`+strings.Repeat("[", 100))
	upload(415, example, "Content-Encoding", "br")
	d.try(403, "OPTIONS /api/v1/recordings", "", "", "Origin", "https://example.com")
	d.try(200, "GET /api/v1/recordings/"+d.id, reader, "")
	d.try(404, "GET /api/v1/recordings/0", reader, "")

	d.tryLists()
	d.tryLeaderboards()

	unwanted := d.Play("rail", 2)
	d.Upload(unwanted)
	d.try(403, "DELETE /api/v1/recordings/"+unwanted.Start.ID, reader, "")
	d.try(204, "DELETE /api/v1/recordings/"+unwanted.Start.ID, d.Token, "")
	d.try(404, "DELETE /api/v1/recordings/"+unwanted.Start.ID, d.Token, "")

	d.Upload(d.Play("rail", 1), d.Play("bubbletrouble", 1))
	d.WaitIdle()
	for _, query := range []string{"", "game=marshfall&b.device=phone", "game=rail&tz=Europe/London", "game=bubbletrouble", "game=chimpchain", "to=2000-01-01"} {
		d.try(200, "GET /api/v1/analytics?"+query, reader, "")
	}
	d.try(400, "GET /api/v1/analytics?game=chess", reader, "")
	for _, query := range []string{"where=state.score>0&group_by=turn.tick&measure=p90(turn.points)&wait=9", "where=facts['rare']>0&group_by=game.level&mark=unknown",
		"group_by=game.level&measure=players&count=games", "kind=funnel&step=turn.turn>1&step=turn.turn>2", "kind=cohorts&where=game.turns>1"} {
		d.try(200, "GET /api/v1/query?game=marshfall&"+query, reader, "")
	}
	for _, query := range []string{"", "game=rail&where=turn.poped>1", "game=rail&kind=funnel", "game=rail&wait=0", "game=rail&mark=none"} {
		d.try(400, "GET /api/v1/query?"+query, reader, "")
	}
	d.try(200, "GET /dashboard/explore/rows.csv?game=rail&where=turn.popped>0", reader, "")
	d.try(200, "GET /dashboard/explore/figures.csv?game=rail&kind=cohorts", reader, "")

	d.try(200, "POST /api/v1/builds?revision=abc123&committed=2026-03-14T09:30:00Z", d.Token, string(d.Builds.Module), "Content-Type", "application/wasm")
	d.try(400, "POST /api/v1/builds", d.Token, "nonsense")
	d.try(403, "POST /api/v1/builds", reader, "")
	d.try(404, "GET /api/v1/builds/0", reader, "")

	digest, addFiles := store.FileDigest([]byte("1")), "POST /api/v1/builds/"+build+"/files"
	files := `{"release":"1","files":{"game.js":"` + digest + `"}}`
	d.try(200, addFiles, d.Token, files, "Content-Type", "application/json")
	d.try(400, "PUT /api/v1/files/"+digest, d.Token, "2")
	d.try(403, "PUT /api/v1/files/"+digest, reader, "1")
	d.try(204, "PUT /api/v1/files/"+digest, d.Token, "1", "Content-Type", "application/octet-stream")
	d.try(200, addFiles, d.Token, files, "Content-Type", "application/json")
	d.try(409, addFiles, d.Token, strings.Replace(files, digest, build, 1))
	d.try(403, addFiles, reader, files)
	d.try(404, "POST /api/v1/builds/"+digest+"/files", d.Token, files)
	for _, bad := range []string{"", "{}", strings.Replace(files, "game.js", "../game.js", 1), strings.Replace(files, digest, "1", 1)} {
		d.try(400, addFiles, d.Token, bad)
	}

	for _, path := range []string{
		"/api/v1/builds", "/api/v1/builds/" + build, "/metrics", "/dashboard/reports/1/picture", "/dashboard/builds/" + build + ".wasm",
		"/dashboard/export/turns.csv?game=rail", "/dashboard/export/turns.parquet", "/dashboard/export/recordings.jsonl",
		"/dashboard/export/games.csv?outcome=lost&bom=1", "/dashboard/export/games.parquet?b.device=phone",
		"/dashboard/recordings/" + d.id + "/recording.jsonl", "/dashboard/recordings/" + d.id + "/test.go?turn=1&popped=9",
		"/dashboard/recordings/" + d.id + "/until?where=turn.turn==2", "/dashboard/recordings/" + d.id + "/until?where=false",
	} {
		d.try(200, "GET "+path, reader, "")
	}
	d.try(200, "POST /dashboard/open/test.go", reader, formWith(d.text), "Content-Type", formType)
	d.try(200, "POST /dashboard/open/until?where=state.tick==9", reader, formWith(d.text), "Content-Type", formType)
	d.tryPageGame()
	d.try(200, "POST /dashboard/lab/check?game=marshfall", reader, "{", "Content-Type", "text/plain")
	d.try(200, "POST /dashboard/lab/draft?game=marshfall&base=0", d.Token, "{", "Content-Type", "text/plain")
	d.try(200, "GET /api/v1/levels/marshfall", "", "")
	expect(t, "publishing", d.Do(http.MethodPost, "/dashboard/levels/publish?game=marshfall", d.Token, `level={"name":"mine"}`), 303, "")
	d.try(200, "GET /api/v1/levels/marshfall?player="+d.id+"&build="+build, "", "")
	d.try(400, "GET /api/v1/levels/marshfall?player=me", "", "")
	d.try(404, "GET /api/v1/levels/chess", "", "")

	asset := func(path, folder string) string {
		return regexp.MustCompile(`"` + d.BasePath() + `(` + folder + `/[^"]+)`).FindStringSubmatch(d.Get(path))[1]
	}
	for _, path := range []string{
		"healthz", "version.json", "offline.json", "manifest.webmanifest", "service-worker.js", "recorder.js", "recorder.d.ts", "host/game.js",
		"service-worker.js.map", "recorder.js.map",
		"engine/" + build + ".wasm", "share/" + d.share + "/recording.jsonl", "share/" + d.share + "/" + build + ".wasm",
		asset("/", "static"), asset("/dashboard", "dashboard/static"),
	} {
		d.try(200, "GET /"+path, "", "")
	}
	d.try(303, "GET /dashboard/sign-in?token="+reader, "", "")
	d.try(303, "POST /dashboard/sign-in", "", "next=/dashboard&token="+reader, "Content-Type", "application/x-www-form-urlencoded")
	d.try(303, "POST /dashboard/sign-out", "", "")
	d.trySingleSignOn()

	d.Restart(func(c *server.Config) { c.AllowOrigins, c.RateLimit = []string{"https://example.com"}, 1 })
	d.try(204, "OPTIONS /api/v1/recordings", "", "", "Origin", "https://example.com")
	for d.Post(servertest.Key, example).Status == http.StatusOK { // twice, if the minute turns
		continue
	}
	upload(429, example)

	for path, item := range d.spec.Paths.Map() {
		for method, operation := range item.Operations() {
			if !d.served[operation] {
				t.Errorf("%s %s is described, and was not seen to answer", method, path)
			}
		}
	}
}
