package fence

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/tidemark-replay/tidemark/internal/store"
)

// A Pass lets its holder read one folder of a build until it expires. A frame sends no cookie,
// so the pass is a part of its files' addresses.
type Pass struct {
	Build   string `json:"b"`
	Release string `json:"r,omitempty"`
	// Share is the share link that the pass came from, if one did. It then ends with that link,
	// and gives no source maps.
	Share string `json:"s,omitempty"`
	// SharedRelease stands for the release of that link's recording, which a link does not reveal.
	SharedRelease bool  `json:"o,omitempty"`
	Expires       int64 `json:"e"`
}

// passTerm is how long a pass lasts at least. Its end is on the hour, so that the addresses stay
// the same for a while and a browser can keep the files.
const passTerm = 4 * time.Hour

// ErrBadPass refuses a pass that has expired or was not made here.
var ErrBadPass = errors.New("this address has expired or is mistyped")

// Sign returns the pass as a part of a path. All servers of one database accept it.
func (p Pass) Sign(ctx context.Context, db *store.Store, now time.Time) (string, error) {
	p.Expires = now.Truncate(time.Hour).Add(time.Hour + passTerm).Unix()
	text, _ := json.Marshal(p) // it has only strings, a flag and a number
	body := base64.RawURLEncoding.EncodeToString(text)
	signature, err := sign(ctx, db, body)
	return body + "." + signature, err
}

// ReadPass is the opposite of [Pass.Sign].
func ReadPass(ctx context.Context, db *store.Store, signed string, now time.Time) (p Pass, _ error) {
	body, given, _ := strings.Cut(signed, ".")
	signature, err := sign(ctx, db, body)
	if err != nil {
		return p, err
	}
	text, err := base64.RawURLEncoding.DecodeString(body)
	if err != nil || !hmac.Equal([]byte(given), []byte(signature)) || json.Unmarshal(text, &p) != nil || now.Unix() >= p.Expires {
		return Pass{}, ErrBadPass
	}
	return p, nil
}

func sign(ctx context.Context, db *store.Store, body string) (string, error) {
	key, err := db.Secret(ctx, "frames")
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(body))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil)), err
}
