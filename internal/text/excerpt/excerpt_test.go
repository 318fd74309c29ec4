package excerpt

import "testing"

func TestATextIsCutBetweenRunes(t *testing.T) {
	for text, want := range map[string]string{"": "", "ab": "ab", "é日🙂": "é日🙂", "é日🙂x": "é日🙂…", "abcdef": "abc…"} {
		if got := Of(text, 3); got != want {
			t.Errorf("%q gives %q, not %q", text, got, want)
		}
	}
}
