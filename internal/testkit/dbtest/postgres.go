package dbtest

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
)

// Password is that of every [PostgreSQL], for tests to look for in logs.
const Password = "open-sesame"

// PostgreSQL is a server that listens only on a socket in its own folder, and stops
// when its test ends.
type PostgreSQL struct {
	t             testing.TB
	programs, dir string
	// exited is closed when the running server has stopped.
	exited chan struct{}
}

// StartPostgreSQL starts a server. It syncs to the disk only for a benchmark, since no
// test cuts the power.
func StartPostgreSQL(t testing.TB) *PostgreSQL {
	t.Helper()
	p := &PostgreSQL{t: t, programs: findPrograms(t)}
	var err error
	p.dir, err = os.MkdirTemp("", "tidemark-pg") //nolint:usetesting // t.TempDir is too deep for a socket, and closed to other users
	check(t, err)
	t.Cleanup(func() {
		p.Crash()
		check(t, os.RemoveAll(p.dir))
	})
	check(t, os.WriteFile(filepath.Join(p.dir, "password"), []byte(Password), 0o644))
	check(t, handOver(p.dir))
	p.run("initdb", "--no-sync", "--encoding=UTF8", "--locale=C", "--username=tidemark", "--pwfile=password", "--auth=scram-sha-256")
	p.Start()
	return p
}

func findPrograms(t testing.TB) string {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("this test runs PostgreSQL on a Unix socket")
	}
	// Debian keeps the server's programs off the PATH.
	if found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(found) > 0 {
		return filepath.Dir(found[len(found)-1])
	}
	return filepath.Dir(testenv.Program(t, "initdb"))
}

// Address returns that of the server's first database. It ends with a query string.
func (p *PostgreSQL) Address() string { return addressIn(p.dir) }

func addressIn(socketDir string) string {
	return "postgres://tidemark:" + Password + "@/postgres?port=5432&host=" + socketDir
}

// Start starts the server after a [PostgreSQL.Crash], and waits until it answers.
func (p *PostgreSQL) Start() {
	p.t.Helper()
	_, durable := p.t.(*testing.B)
	cmd := p.command("postgres", "-p", "5432", "-k", p.dir, "-c", "listen_addresses=", "-c", "fsync="+strconv.FormatBool(durable))
	var log bytes.Buffer
	cmd.Stderr = &log
	check(p.t, cmd.Start())
	exited := make(chan struct{})
	p.exited = exited
	go func() {
		_ = cmd.Wait() // a crash is an error, and so is a failure to start, which the log explains
		close(exited)
	}()
	for ctx, deadline := context.Background(), time.Now().Add(2*time.Minute); ; {
		conn, err := pgx.Connect(ctx, p.Address())
		if err == nil || time.Now().After(deadline) {
			check(p.t, err)
			conn.Close(ctx)
			return
		}
		select {
		case <-exited:
			p.exited = nil
			p.t.Fatalf("PostgreSQL did not start:\n%s", &log)
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// Crash stops the server with no warning and no checkpoint, so that it has to recover
// from its log.
func (p *PostgreSQL) Crash() {
	p.t.Helper()
	if exited := p.exited; exited != nil {
		p.exited = nil
		p.run("pg_ctl", "stop", "--mode=immediate", "--no-wait")
		<-exited
	}
}

// Dump returns the first database as statements that [Exec] can run on any supported version.
func (p *PostgreSQL) Dump() string {
	p.t.Helper()
	dump, err := p.command("pg_dump", "--inserts", "--no-owner", "--no-privileges", p.Address()).Output()
	check(p.t, err)
	return regexp.MustCompile(`(?m)^(\\(un)?restrict|SET \w+ =) .*\n`).ReplaceAllString(string(dump), "")
}

func (p *PostgreSQL) run(program string, args ...string) {
	p.t.Helper()
	if out, err := p.command(program, args...).CombinedOutput(); err != nil {
		p.t.Fatalf("%s: %v\n%s", program, err, out)
	}
}

func (p *PostgreSQL) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(context.Background(), filepath.Join(p.programs, program), args...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = p.dir, []string{"PGDATA=" + filepath.Join(p.dir, "data"), "LC_ALL=C"}, processAttributes()
	return cmd
}
