package instrument

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tidemark-replay/tidemark/internal/page"
)

// page returns a page with the script in it. A fragment of markup that a game loads is left as it is.
func (f *Folder) page(name string, content []byte, options *Options) []byte {
	const byteOrderMark = "\ufeff"
	// The mark is put back, since it may be all that says how the page is encoded.
	text, _, _ := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), content) // bad bytes are replaced
	var changed []byte
	if !bytes.Equal(text, content) {
		changed = []byte(byteOrderMark)
	}
	tokens := slices.Collect(page.Tokens(text))
	if !slices.ContainsFunc(tokens, func(t *page.Token) bool {
		return t.Type == html.DoctypeToken || t.Opens("html", "head", "body", "script")
	}) {
		return content
	}
	tag := scriptTag(name, f.rootFor(name, tokens), tokens, options)
	for _, t := range tokens {
		if isOurs(t) || isOurs(t.Within) {
			continue
		}
		if tag != "" && !mayPrecedeScript(t) {
			changed, tag = append(changed, tag...), ""
		}
		f.token(name, t, options)
		changed = append(changed, t.Text...)
	}
	return changed
}

func isOurs(t *page.Token) bool {
	_, marked := t.Get("data-tidemark")
	return marked && t.Opens("script")
}

// mayPrecedeScript is true of what runs nothing. A charset must come early, so it stays first.
func mayPrecedeScript(t *page.Token) bool {
	switch t.Type {
	case html.DoctypeToken, html.CommentToken:
		return true
	case html.TextToken:
		return t.Within.Opens("title") || strings.TrimSpace(t.Data) == ""
	case html.EndTagToken:
		return t.Data == "title"
	default:
		return t.Opens("html", "head", "meta", "title")
	}
}

// rootFor returns the address of the folder from a page. It is absolute if the page's scripts are,
// since such a page may be served at any path.
func (f *Folder) rootFor(name string, tokens []*page.Token) string {
	for _, t := range tokens {
		src, _ := t.Get("src")
		if u := page.AbsolutePath(src); u != nil && t.Opens("script") && !isOurs(t) {
			if _, root, found := f.Find(u.Path); found {
				return (&url.URL{Path: root}).String()
			}
		}
	}
	return strings.Repeat("../", strings.Count(name, "/"))
}

func scriptTag(name, root string, tokens []*page.Token, options *Options) string {
	attributes := []string{`data-tidemark data-build="" data-game="` + options.Game + `"`}
	var record []byte
	if len(options.Record) > 0 {
		record, _ = json.Marshal(options.Record) // it has only strings
	}
	for _, a := range [][2]string{{"data-url", options.URL}, {"data-page", name}, {"data-release", options.Release},
		{"data-environment", options.Environment}, {"data-button", options.Button}, {"data-record", string(record)}, {"src", root + page.ScriptName}} {
		if a[1] != "" {
			attributes = append(attributes, a[0]+`="`+asciiAttribute(a[1])+`"`)
		}
	}
	if slices.ContainsFunc(tokens, func(t *page.Token) bool { return t.Opens("script") && t.Value("type") == "importmap" }) {
		attributes = append(attributes, "data-import-map")
	}
	return "<script " + strings.Join(attributes, " ") + "></script>"
}

// asciiAttribute escapes a value so that it reads the same in a page of any encoding.
func asciiAttribute(value string) string {
	var escaped strings.Builder
	for _, r := range html.EscapeString(value) {
		if r < 0x80 {
			escaped.WriteRune(r)
		} else {
			fmt.Fprintf(&escaped, "&#%d;", r)
		}
	}
	return escaped.String()
}

// token changes or warns of one of a page's tokens.
func (f *Folder) token(name string, t *page.Token, options *Options) {
	if !t.Opens("link") || slices.Contains([]string{"stylesheet", "modulepreload"}, t.Value("rel")) {
		t.Addresses(func(address string) string { return f.checkAddress(name, address) })
	}
	address, hasAddress := t.Get("src")
	if t.Opens("link") {
		address, hasAddress = t.Get("href")
	}
	file, _ := f.fileAt(name, address)
	switch {
	case t.Opens("meta") && t.Value("http-equiv") == "content-security-policy":
		f.warn("%s has a content security policy; it must allow 'self' in script-src, and %s in connect-src", name, options.URL)
	case t.Opens("iframe"):
		f.warn("%s has a frame, which a rerun does not load", name)
	case t.Type == html.TextToken && t.Within.Opens("script") && slices.Contains([]string{"", "module", "text/javascript"}, t.Within.Value("type")):
		t.Text = f.script(name, t.Text)
	case t.Opens("script", "link") && hasAddress && file != "":
		if f.Digests[file] != f.source.Digests[file] {
			t.Remove("integrity")
		}
		// An async script may run at any time, and so also where a deferred one does, which a rerun can repeat.
		if _, async := t.Get("async"); async && t.Opens("script") {
			t.Remove("async")
			t.Set("defer", "")
		}
	}
}

// fileAt returns the file that an address in another file names, if it is in the folder. It also
// reports whether the address is one of a file at all.
func (f *Folder) fileAt(from, address string) (name string, isFile bool) {
	u, err := url.Parse(strings.TrimSpace(address))
	switch {
	case err != nil || u.Scheme != "" && u.Host == "" || u.Host+u.Path == "":
		return "", false
	case u.Host != "":
		return "", true
	case strings.HasPrefix(u.Path, "/"):
		name, _, found := f.Find(u.Path)
		return name, !found || name != ""
	}
	if name = path.Join(path.Dir(from), u.Path); f.Digests[name] == "" {
		return "", !strings.HasSuffix(u.Path, "/")
	}
	return name, true
}

// checkAddress warns of an address that a rerun cannot load, and returns it.
func (f *Folder) checkAddress(from, address string) string {
	if name, isFile := f.fileAt(from, address); isFile && name == "" {
		f.warn("%s loads %.120s, which is not in the folder, so a rerun goes without it; if the game needs it, copy it in", from, address)
	}
	return address
}
