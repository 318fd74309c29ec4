package web

import "testing"

func TestOnlyWholeLinesOfCommentAreLeftOut(t *testing.T) {
	for source, want := range map[string]string{
		"// a `\nf();\n  /**\n * b\n */\ng();\n": "\nf();\n\n\n\ng();\n",
		"/** @type {T} */ (x).f();\n/* a */\n":   "/** @type {T} */ (x).f();\n\n",
		"f(\"//\"); // a\n":                      "f(\"//\"); // a\n",
		"x = `\n// text\n/* text */\n`;\n// a\n": "x = `\n// text\n/* text */\n`;\n\n",
		"/* never closed\nf();\n":                "/* never closed\nf();\n",
	} {
		if got := string(withoutComments("a.js", []byte(source))); got != want {
			t.Errorf("%q became %q, want %q", source, got, want)
		}
		if got := string(withoutComments("a.d.ts", []byte(source))); got != source {
			t.Errorf("the declarations %q became %q", source, got)
		}
	}
}
