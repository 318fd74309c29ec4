package cli

import (
	"errors"
	"fmt"
	"log/slog"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
)

type logFlags struct{ format, level string }

func (f *logFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.format, "log-format", "text", "text or json")
	cmd.Flags().StringVar(&f.level, "log-level", "info", "debug, info, warn or error; debug logs each request")
}

func (f *logFlags) install(cmd *cobra.Command) error {
	var level slog.Level
	if level.UnmarshalText([]byte(f.level)) != nil {
		return fmt.Errorf("--log-level %q: expected debug, info, warn or error", f.level)
	}
	switch options := (&slog.HandlerOptions{Level: level}); strings.ToLower(f.format) {
	case "text":
		slog.SetDefault(slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), options)))
	case "json":
		slog.SetDefault(slog.New(slog.NewJSONHandler(cmd.ErrOrStderr(), options)))
	default:
		return fmt.Errorf("--log-format %q: expected text or json", f.format)
	}
	return nil
}

// period is a flag for a long time, in days or hours. It takes no minutes, since
// "6m" meant as six months would delete nearly everything.
type period time.Duration

func (p *period) Set(text string) error {
	text = strings.ToLower(strings.TrimSpace(text))
	if text == "0" {
		*p = 0
		return nil
	}
	for suffix, unit := range map[string]time.Duration{"d": 24 * time.Hour, "h": time.Hour} {
		number, found := strings.CutSuffix(text, suffix)
		if n, err := strconv.ParseUint(number, 10, 16); found && err == nil {
			*p = period(time.Duration(n) * unit)
			return nil
		}
	}
	return errors.New("expected whole days or hours, such as 90d or 36h")
}

func (p *period) String() string {
	if *p == 0 {
		return ""
	}
	return time.Duration(*p).String()
}

func (*period) Type() string { return "period" }
