package cli

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"strconv"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/cmd/internal/builtin"
	"github.com/tidemark-replay/tidemark/cmd/internal/server"
	"github.com/tidemark-replay/tidemark/internal/httpapi/access"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/team"
)

// Secrets are never flags, which anyone on the machine could read.
const (
	tokenVariable      = "TIDEMARK_TOKEN"
	readTokenVariable  = "TIDEMARK_READ_TOKEN"
	oidcSecretVariable = "TIDEMARK_OIDC_CLIENT_SECRET"
)

type serveFlags struct {
	config  server.Config
	address string
	demo    bool
	logs    logFlags

	buildCache    string
	buildMemoryMB uint32
}

func serveCommand() *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the games, take their recordings and show the dashboard",
		Long: `Serve runs the games, the API that takes their recordings, and the dashboard. It
prints the games' address and a link that signs you in. Its log goes to standard
error and never holds a token.

TIDEMARK_TOKEN and TIDEMARK_READ_TOKEN set the tokens, which are otherwise made on
the first start. TIDEMARK_OIDC_CLIENT_SECRET goes with --oidc-client-id. LOG=true
prints a line for each turn that is played.`,
		Example: `  tidemark serve
  tidemark serve --addr :8080     # reachable from a phone on the same network
  tidemark serve --base-path /games/ --trusted-proxy 127.0.0.1 --retention 90d`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return serve(cmd, &f) },
	}
	flags, c := cmd.Flags(), &f.config
	flags.StringVar(&f.address, "addr", "127.0.0.1:8080", "the address to listen on")
	databaseFlag(cmd, &c.DB)
	flags.IntVar(&c.RateLimit, "rate-limit", 30_000, "uploads a minute from one client; 0 turns off every limit on a single client")
	flags.Uint16Var(&c.QuotaMB, "quota", 8, "how many MB a minute one client may add to the database; 0 is off")
	flags.StringVar(&c.BasePath, "base-path", "/", "the path under which browsers see the site")
	flags.StringSliceVar(&c.TrustedProxies, "trusted-proxy", nil, "an address or range whose X-Forwarded-For is believed; may be repeated")
	flags.StringSliceVar(&c.AllowOrigins, "allow-origin", nil, "another site whose pages may upload, such as https://*.example.com, or *; may be repeated")
	flags.StringSliceVar(&c.AllowFraming, "allow-framing", nil, "another site whose pages may frame the games, in the same form; may be repeated")
	flags.Var((*period)(&c.Retention), "retention", "delete recordings this long after their last line, such as 90d (default: keep them)")
	flags.StringVar(&c.Webhook, "webhook", "", "a URL to which each new or reopened problem is posted")
	flags.StringVar((*string)(&c.WebhookFormat), "webhook-format", "", "slack, discord, teams, google-chat or json (default: as the address shows, or else json)")
	flags.StringVar(&c.PublicURL, "public-url", "", "the games' address from outside, for links in messages and for single sign-on")
	flags.StringVar(&c.OIDC.Issuer, "oidc-issuer", "", "an OpenID Connect provider through which people sign in, such as https://accounts.google.com")
	flags.StringVar(&c.OIDC.ClientID, "oidc-client-id", "", "this server's client id at that provider")
	flags.StringSliceVar(&c.OIDC.Domains, "oidc-domain", nil, "a domain whose verified email addresses may sign in; may be repeated")
	flags.StringVar(&c.OIDC.Role, "oidc-role", "viewer", "the role of someone from an --oidc-domain who has no invitation")
	flags.StringVar(&f.buildCache, "build-cache", "", `the folder that keeps compiled builds between runs, or "off" (default: tidemark/builds in the user's cache folder)`)
	flags.Uint32Var(&f.buildMemoryMB, "build-memory", 512, "about how many MB of memory compiled builds may hold")
	flags.BoolVar(&f.demo, "demo", false, "if the database is empty, fill it with bots' games and a few made-up problems")
	c.Chromium = chromiumFlags(cmd)
	f.logs.add(cmd)
	return cmd
}

func serve(cmd *cobra.Command, f *serveFlags) error {
	addSpareThread()
	ctx := cmd.Context()
	if err := f.logs.install(cmd); err != nil {
		return err
	}
	if builtin.Stale() {
		slog.Warn(builtin.StaleWarning)
	}
	f.config.Builds = builtin.Builds()
	f.config.Builds.CacheDir, f.config.Builds.MemoryBytes = f.buildCache, max(int64(f.buildMemoryMB)<<20, 1)
	f.config.Token, f.config.ReadToken = os.Getenv(tokenVariable), os.Getenv(readTokenVariable)
	f.config.OIDC.ClientSecret = os.Getenv(oidcSecretVariable)
	if on, _ := strconv.ParseBool(os.Getenv("LOG")); on {
		f.config.TurnLog = cmd.OutOrStdout()
	}
	// Listening comes first, so that a second server leaves the database alone.
	listener, err := net.Listen("tcp", f.address)
	if isAddressInUse(err) {
		return fmt.Errorf("%s is in use, perhaps by another Tidemark; choose another with --addr", f.address)
	} else if err != nil {
		return fmt.Errorf("--addr: %w", err)
	}
	defer listener.Close()
	s, err := server.Open(ctx, f.config)
	if err != nil {
		return err
	}
	defer s.Close()
	if f.demo {
		if err := fillDemo(ctx, s); err != nil {
			return err
		}
	}
	token, err := s.Tokens.Token(ctx, team.Admin)
	if err != nil {
		return err
	}

	site := "http://" + browsable(listener.Addr()) + s.BasePath()
	slog.Info("serving", "addr", listener.Addr().String(), "db", store.Name(f.config.DB), "build", s.Builds.CurrentID()[:12])
	if s.NoBrowser != nil {
		slog.Info("page games will be unchecked", "cause", s.NoBrowser)
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Games:      %s\nDashboard:  %s\n", site, access.SignInURL(site, token))
	if err := s.Serve(ctx, listener); err != nil {
		return err
	}
	slog.Info("stopped")
	return s.Close()
}

// wsaeaddrinuse is Windows' error for an address in use. Go's EADDRINUSE never occurs there.
const wsaeaddrinuse = syscall.Errno(10048)

func isAddressInUse(err error) bool {
	return errors.Is(err, syscall.EADDRINUSE) || errors.Is(err, wsaeaddrinuse)
}

// browsable returns an address that a browser on this machine can open.
func browsable(address net.Addr) string {
	if tcp, ok := address.(*net.TCPAddr); ok && tcp.IP.IsUnspecified() {
		return net.JoinHostPort("127.0.0.1", strconv.Itoa(tcp.Port))
	}
	return address.String()
}
