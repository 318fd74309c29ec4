package instrument

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/store"
)

var options = Options{Game: "dodge", URL: "https://tidemark.example"}

func folderOf(texts map[string]string) page.Files {
	digests, contents := store.Manifest{}, map[string][]byte{}
	for name, text := range texts {
		digests[name] = store.FileDigest([]byte(text))
		contents[digests[name]] = []byte(text)
	}
	return page.Files{Digests: digests, Content: func(_ context.Context, digest string) ([]byte, error) { return contents[digest], nil }}
}

func apply(t *testing.T, texts map[string]string) *Folder {
	t.Helper()
	f, err := Apply(t.Context(), folderOf(texts), options)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

var ourTag = regexp.MustCompile(`<script data-tidemark [^>]*></script>`)

func read(t *testing.T, f *Folder, name string) string {
	t.Helper()
	content, err := f.Read(t.Context(), name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestTheScriptGoesBeforeAllThatRunsAndNothingElseChanges(t *testing.T) {
	// § marks the script's place.
	for _, want := range []string{
		"<!doctype html><html><head><meta charset=utf-8><title>a <script></title>§<script src=a.js></script></head></html>",
		"<!DOCTYPE HTML>\r\n<HTML>\r\n<HEAD>\r\n§<LINK REL=icon HREF=a.js onload=go()>\r\n</HEAD>",
		"<!-- <head><script></script> -->\n<html>§<body onload='go()'>",
		"§<canvas></canvas><script>go()</script>",
		"\ufeff<!doctype html>§<p>é",
		"<!doctype html><meta charset=windows-1252><title>caf\xe9</title>§<p>caf\xe9",
		"<!doctype html><title>Nothing yet</title>§",
	} {
		f := apply(t, map[string]string{"index.html": strings.Replace(want, "§", "", 1), "a.js": ""})
		if got := ourTag.ReplaceAllString(read(t, f, "index.html"), "§"); got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

func TestAPageInUTF16GivesTheSameBuildAsInUTF8(t *testing.T) {
	const text = "<!doctype html><p>é😀<script>go()</script>"
	want := apply(t, map[string]string{"index.html": "\ufeff" + text}).Manifest().ID()
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		saved, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
		if f := apply(t, map[string]string{"index.html": saved}); f.Manifest().ID() != want {
			t.Errorf("it became %q", read(t, f, "index.html"))
		}
	}
}

func TestSettingsStayTextInTheTag(t *testing.T) {
	const awkward = `"><script>é`
	f, err := Apply(t.Context(), folderOf(map[string]string{"index.html": "<body>"}), Options{Game: "dodge", URL: "/", Release: awkward})
	if err != nil {
		t.Fatal(err)
	}
	if tokens := slices.Collect(page.Tokens([]byte(read(t, f, "index.html")))); !tokens[2].Opens("body") || !strings.Contains(string(tokens[0].Text), "&#233;") {
		t.Errorf("the page is %q", read(t, f, "index.html"))
	} else if release, _ := tokens[0].Get("data-release"); release != awkward {
		t.Errorf("the release reads as %q", release)
	}
}

func TestEachPageFindsTheScript(t *testing.T) {
	f := apply(t, map[string]string{
		"index.html": `<script src="/dodge/assets/a.js"></script>`, "assets/a.js": "",
		"levels/two/index.html": `<script src="../../assets/a.js"></script>`, "menu.html": "<li>Play</li>",
	})
	for name, want := range map[string]string{"index.html": `src="/dodge/tidemark.js"`, "levels/two/index.html": `src="../../tidemark.js"`} {
		if text := read(t, f, name); !strings.Contains(text, want) {
			t.Errorf("%s is %q", name, text)
		}
	}
	if text := read(t, f, "menu.html"); text != "<li>Play</li>" || len(f.Warnings) > 0 {
		t.Errorf("a fragment became %q, with the warnings %q", text, f.Warnings)
	}
}

func TestImportsGoThroughTheScriptAndKeepTheirPlaces(t *testing.T) {
	const code, comment = "import('./b.js').then(a); import a from './a.js'; const s = 'import(1)'; /* import(2) */ a.import(3)\n" +
		"class B { import(c) { return import (c) } }; await import('./c.json', { with: { type: 'json' } })", "\n//# sourceMappingURL=main.js.map\n"
	f := apply(t, map[string]string{"index.html": `<script type=module async integrity="sha256-old" src=main.js></script>`, "main.js": code + comment})
	got := read(t, f, "main.js")
	if renamed := regexp.MustCompile(`\$i\w{4}`).ReplaceAllString(got[:len(code)], "import"); renamed != code || strings.Count(got[:len(code)], "$i") != 2 {
		t.Errorf("the code became %q", got)
	} else if !strings.Contains(got, "tidemarkImport") || !strings.HasSuffix(got, comment) {
		t.Errorf("its end became %q", got[len(code):])
	}
	if text := read(t, f, "index.html"); strings.Contains(text, "integrity") || strings.Contains(text, "async") || !strings.Contains(text, "defer") {
		t.Errorf("the page is %q", text)
	}
}

func TestWhatARerunWillLackIsNamed(t *testing.T) {
	f := apply(t, map[string]string{
		"index.html": `<meta http-equiv="Content-Security-Policy" content="default-src 'none'"><script src="//cdn.example/a.js"></script>
			<img src="/gone.png"><img src="/here.png"><img src="data:,"><a href="/about">About</a><iframe></iframe>`,
		"here.png": "", "style.css": "a { background: url(lost.png) }",
		"a.js": `menu.innerHTML = "<img src='/here.png'>"`, "b.js": "import(((",
	})
	want := []string{"a.js writes the absolute path /here.png", "b.js could not be parsed", "style.css loads lost.png",
		"content security policy", "loads //cdn.example/a.js", "loads /gone.png", "has a frame"}
	if !slices.EqualFunc(f.Warnings, want, strings.Contains) {
		t.Errorf("the warnings are:\n%s", strings.Join(f.Warnings, "\n"))
	}
}

func TestABuildKeepsItsNameThroughDeployingAndAnotherRun(t *testing.T) {
	f := apply(t, map[string]string{"index.html": "<!doctype html><script>import('./a.js')</script>", "a.js": "import('./a.js')", "a.js.map": "{}"})
	id, deployed := f.Manifest().ID(), map[string]string{}
	for name := range f.Manifest().Files {
		deployed[name] = string(NameBuild(name, []byte(read(t, f, name)), id))
	}
	if opened, named, err := Open(t.Context(), folderOf(deployed)); err != nil || named != id || opened.Manifest().ID() != id {
		t.Errorf("without its map it opens as %q: %v", named, err)
	}
	if again := apply(t, deployed); again.Manifest().ID() != id {
		t.Errorf("another run gives %q and %q", read(t, again, "index.html"), read(t, again, "a.js"))
	}
}

func FuzzApply(f *testing.F) {
	f.Add("<!doctype html><title>a</title><script async src=/a.js></script><style>a{b:url(c)}</style>", "import('./a.js')")
	f.Fuzz(func(t *testing.T, markup, script string) {
		made, err := Apply(t.Context(), folderOf(map[string]string{"index.html": markup, "a.js": script}), options)
		if err != nil || buildAttribute.MatchString(markup) {
			return
		}
		if !ourTag.MatchString(read(t, made, "index.html")) {
			t.Errorf("there is no script in %q", read(t, made, "index.html"))
		}
		// The folder as it is deployed opens as the build that its pages name.
		id, deployed := made.Manifest().ID(), map[string]string{}
		for name := range made.Digests {
			deployed[name] = string(NameBuild(name, []byte(read(t, made, name)), id))
		}
		opened, named, err := Open(t.Context(), folderOf(deployed))
		if err != nil || named != id || opened.Manifest().ID() != id {
			t.Errorf("build %s opens as another, which names %s: %v", id, named, err)
		}
	})
}
