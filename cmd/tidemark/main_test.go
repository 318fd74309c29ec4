package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tidemark-replay/tidemark/cmd/internal/builtin"
	"github.com/tidemark-replay/tidemark/cmd/internal/server"
	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/internal/catalog/modulefile"
	"github.com/tidemark-replay/tidemark/replay"
	"github.com/tidemark-replay/tidemark/web"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"tidemark": main}) }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Values[testKey{}] = env.T()
			return os.WriteFile(filepath.Join(env.WorkDir, "engine.wasm"), web.Module(), 0o600)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "replace": replace, "only": only, "serve": serve},
	})
}

// exits STATUS ARGS... runs tidemark and requires that exit status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	if err := ts.Exec("tidemark", args[1:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		status = exit.ExitCode()
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("the exit status is %d", status)
	}
}

// replace FROM TO REGEXP TEXT copies a file with the matches replaced.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	text, pattern := ts.ReadFile(args[0]), regexp.MustCompile(args[2])
	if !pattern.MatchString(text) {
		ts.Fatalf("nothing matches")
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(pattern.ReplaceAllString(text, args[3])), 0o600))
}

// only GLOB TO copies the one file that matches.
func only(ts *testscript.TestScript, _ bool, args []string) {
	paths, err := filepath.Glob(ts.MkAbs(args[0]))
	if err != nil || len(paths) != 1 {
		ts.Fatalf("%q match, %v", paths, err)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(ts.ReadFile(paths[0])), 0o600))
}

type testKey struct{}

// serve starts a server whose build is not the program's, and uploads one game.
func serve(ts *testscript.TestScript, _ bool, _ []string) {
	s := servertest.Start(ts.Value(testKey{}).(testing.TB), func(c *server.Config) {
		c.BasePath = "/games/"
		c.Builds = &replay.Builds{Module: modulefile.Stamp(slices.Clone(web.Module()), strings.Repeat("0", 64)), Native: builtin.Native()}
	})
	recording := s.Play("rail", 1)
	s.Upload(recording)
	s.WaitIdle()
	id := recording.Start.ID
	for name, value := range map[string]string{
		"URL": s.URL, "TOKEN": s.ReadToken, "DB": s.Config.DB, "ID": id, "REFERENCE": id[:8], "BUILD": recording.Start.Build[:12],
	} {
		ts.Setenv(name, value)
	}
}
