package server

import (
	"errors"
	"fmt"
	"io"
	"net/netip"
	"net/url"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/tidemark-replay/tidemark/cmd/internal/builtin"
	"github.com/tidemark-replay/tidemark/internal/httpapi/access"
	"github.com/tidemark-replay/tidemark/internal/page/chromium"
	"github.com/tidemark-replay/tidemark/internal/webhook"
	"github.com/tidemark-replay/tidemark/replay"
)

// Config holds a server's settings. Only DB is required.
type Config struct {
	// DB is a SQLite file, or a PostgreSQL address, which may hold a password.
	DB string
	// Existing refuses to make a new database, which would hide a mistyped name.
	Existing bool
	// Builds has the module to serve, and any native rules that stand in for it.
	// Nil means this program's own.
	Builds *replay.Builds
	// Chromium reruns page games. If it is nil they are unchecked.
	Chromium *chromium.Config
	// BasePath is the path under which browsers see the site.
	BasePath string
	// Token and ReadToken are used in place of the stored ones.
	Token, ReadToken string
	// OIDC has no issuer unless people may sign in through one.
	OIDC access.OIDCConfig
	// AllowOrigins are the other sites whose pages may upload, or "*".
	AllowOrigins []string
	// AllowFraming are the other sites whose pages may frame the games, or "*".
	AllowFraming []string
	// TrustedProxies are the addresses and ranges whose X-Forwarded-For is believed.
	TrustedProxies []string
	// RateLimit is how many uploads a minute one client may make. With 0 it has no limit of any kind.
	RateLimit int
	// QuotaMB is how many MB a minute one client may add to the database, or 0 for any number.
	QuotaMB uint16
	// Retention is how long a recording is kept after its last line, or 0 for ever.
	Retention time.Duration
	// Webhook is told of new and reopened problems, with links to the site at PublicURL.
	Webhook, PublicURL string
	// WebhookFormat is found from the webhook's address if it is empty.
	WebhookFormat webhook.Format
	// ReadTimeout replaces the time that a client has to send a whole request.
	ReadTimeout time.Duration
	// TurnLog is given a line for each turn.
	TurnLog io.Writer
}

var plainPath = regexp.MustCompile(`^[A-Za-z0-9._~/-]*$`)

// normalize checks the settings and puts each in its one form.
func (c *Config) normalize() error {
	if c.Builds == nil {
		c.Builds = builtin.Builds()
	}
	if !plainPath.MatchString(c.BasePath) {
		return fmt.Errorf("--base-path %q: expected a path of letters, digits and . _ ~ -, such as /games/", c.BasePath)
	}
	c.BasePath = strings.TrimSuffix(path.Clean("/"+c.BasePath), "/") + "/"
	if c.RateLimit < 0 {
		return errors.New("--rate-limit must not be negative; 0 turns it off")
	}
	c.Token, c.ReadToken = strings.TrimSpace(c.Token), strings.TrimSpace(c.ReadToken)
	format, err := webhook.ParseFormat(string(c.WebhookFormat))
	if err != nil {
		return fmt.Errorf("--webhook-format %q: %w", c.WebhookFormat, err)
	}
	c.Webhook, c.WebhookFormat = strings.TrimSpace(c.Webhook), format
	if c.Webhook != "" && !webhook.IsWebAddress(c.Webhook) {
		// The address is often a secret, so it is not repeated.
		return errors.New("--webhook: expected an address that begins with https:// or http://")
	} else if c.PublicURL != "" && !webhook.IsWebAddress(c.PublicURL) {
		return fmt.Errorf("--public-url %q: expected the games' address, such as https://example.com/games/", c.PublicURL)
	}
	var originErr, framingErr, proxyErr error
	c.AllowOrigins, originErr = each(c.AllowOrigins, originFlag("--allow-origin"))
	c.AllowFraming, framingErr = each(c.AllowFraming, originFlag("--allow-framing"))
	c.TrustedProxies, proxyErr = each(c.TrustedProxies, proxyRange)
	return errors.Join(originErr, framingErr, proxyErr, c.OIDC.Normalize())
}

func each(list []string, normalize func(string) (string, error)) (normalized []string, _ error) {
	for _, text := range list {
		one, err := normalize(strings.TrimSpace(text))
		if err != nil {
			return nil, err
		}
		normalized = append(normalized, one)
	}
	return normalized, nil
}

// site returns the public address with its base path and no final slash, or "". It may be given with
// the base path or without it.
func (c *Config) site() string {
	site, base := strings.TrimSuffix(c.PublicURL, "/"), strings.TrimSuffix(c.BasePath, "/")
	if site == "" {
		return ""
	}
	// Only the path is compared, since the host may have the same name: http://games under /games.
	if address, err := url.Parse(site); err == nil && strings.HasSuffix(address.Path, base) {
		return site
	}
	return site + base
}

func proxyRange(text string) (string, error) {
	if address, err := netip.ParseAddr(text); err == nil {
		address = address.Unmap()
		return netip.PrefixFrom(address, address.BitLen()).String(), nil
	}
	if _, err := netip.ParsePrefix(text); err != nil {
		return "", fmt.Errorf("--trusted-proxy %q: expected an address or a range, such as 127.0.0.1 or 10.0.0.0/8", text)
	}
	return text, nil
}
