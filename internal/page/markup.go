package page

import (
	"bytes"
	"iter"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// A Token is a piece of a page. Its text is written as it was unless one of its methods changes it.
type Token struct {
	html.Token
	Text []byte
	// Within is the tag before a text, such as the script or the style whose content it is.
	Within *Token
}

// Tokens yields a page's tokens, whose texts together are the page.
func Tokens(content []byte) iter.Seq[*Token] {
	return func(yield func(*Token) bool) {
		within := &Token{}
		for z := html.NewTokenizer(bytes.NewReader(content)); ; {
			kind := z.Next()
			t := &Token{Text: slices.Clone(z.Raw()), Within: within}
			t.Token = z.Token()
			if !yield(t) || kind == html.ErrorToken {
				return
			}
			within = t
		}
	}
}

// Opens reports whether the token is the start tag of one of some elements, or with no names of any.
func (t *Token) Opens(names ...string) bool {
	return (t.Type == html.StartTagToken || t.Type == html.SelfClosingTagToken) && (len(names) == 0 || slices.Contains(names, t.Data))
}

// Get returns an attribute's value, and whether the tag has it.
func (t *Token) Get(name string) (value string, has bool) {
	for _, a := range t.Attr {
		if a.Key == name {
			return a.Val, true
		}
	}
	return "", false
}

// Value returns an attribute's value in lower case, or "".
func (t *Token) Value(name string) string {
	value, _ := t.Get(name)
	return strings.ToLower(strings.TrimSpace(value))
}

// Set gives the tag an attribute.
func (t *Token) Set(name, value string) {
	if i := slices.IndexFunc(t.Attr, func(a html.Attribute) bool { return a.Key == name }); i < 0 {
		t.Attr = append(t.Attr, html.Attribute{Key: name, Val: value})
	} else if t.Attr[i].Val == value {
		return
	} else {
		t.Attr[i].Val = value
	}
	t.Text = []byte(t.String())
}

// Remove takes an attribute off the tag.
func (t *Token) Remove(name string) {
	if _, has := t.Get(name); has {
		t.Attr = slices.DeleteFunc(t.Attr, func(a html.Attribute) bool { return a.Key == name })
		t.Text = []byte(t.String())
	}
}

// Addresses passes each address of a file that the token loads to a function, which returns
// the address to put in its place.
func (t *Token) Addresses(change func(address string) string) {
	switch {
	case t.Type == html.TextToken && t.Within.Opens("style"):
		t.Text = []byte(StyleAddresses(string(t.Text), change))
	case t.Type == html.TextToken && t.Within.Opens("script") && t.Within.Value("type") == "importmap":
		t.Text = []byte(replaceGroup(importMapAddress, string(t.Text), change))
	case t.Opens():
		for _, a := range slices.Clone(t.Attr) {
			switch {
			case a.Key == "src" || a.Key == "poster" || a.Key == "href" && t.Opens("link", "base", "image", "use"):
				t.Set(a.Key, change(a.Val))
			case a.Key == "srcset":
				t.Set(a.Key, replaceGroup(srcsetAddress, a.Val, change))
			case a.Key == "style":
				t.Set(a.Key, StyleAddresses(a.Val, change))
			}
		}
	}
}

var (
	styleAddress     = regexp.MustCompile(`(?i)(?:url\(\s*['"]?|@import\s*['"])([^'")]+)`)
	importMapAddress = regexp.MustCompile(`:\s*"([^"]+)"`)
	srcsetAddress    = regexp.MustCompile(`(?:^|,)\s*([^\s,]+)`)
)

// StyleAddresses is [Token.Addresses] for a style sheet.
func StyleAddresses(css string, change func(address string) string) string {
	return replaceGroup(styleAddress, css, change)
}

func replaceGroup(pattern *regexp.Regexp, text string, change func(string) string) string {
	var changed strings.Builder
	done := 0
	for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
		changed.WriteString(text[done:match[2]] + change(text[match[2]:match[3]]))
		done = match[3]
	}
	return changed.String() + text[done:]
}

// AbsolutePath returns an address that is a path from the site's root, or else nil.
func AbsolutePath(address string) *url.URL {
	if u, err := url.Parse(strings.TrimSpace(address)); err == nil && u.Scheme+u.Host == "" && strings.HasPrefix(u.Path, "/") {
		return u
	}
	return nil
}
