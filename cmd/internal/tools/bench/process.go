package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/pprof"
	"strconv"
	"strings"
	"time"

	"github.com/tidemark-replay/tidemark/cmd/internal/cli"
)

// What is measured runs in a process of its own, which is this program again. With
// childArg it is the tidemark command, or the baseline server.
const (
	childArg        = "as"
	profileVariable = "BENCH_PROFILE"
	peakPrefix      = "peak MB: "
	token           = "the-benchmark's-token"
)

func child(args []string) int {
	if path := os.Getenv(profileVariable); path != "" {
		file, err := os.Create(path)
		if err == nil {
			err = pprof.StartCPUProfile(file)
		}
		if err != nil {
			log.Print(err)
			return 2
		}
		defer pprof.StopCPUProfile()
	}
	// The peak that the parent could get from the kernel includes the parent's own.
	defer func() { fmt.Fprint(os.Stderr, peakPrefix, procMB("/proc/self/status", "VmHWM")) }()
	if args[0] != "baseline" {
		return cli.Main(args)
	}
	if err := serveBaseline(args[1]); err != nil {
		log.Print(err)
		return 2
	}
	return 0
}

type process struct {
	*exec.Cmd
	log   bytes.Buffer
	began time.Time
}

// usage is what a process took.
type usage struct {
	wall, cpu time.Duration
	peakMB    float64
}

func (b *bench) command(ctx context.Context, args ...string) *process {
	self, _ := os.Executable() // Start fails without one
	p := &process{Cmd: exec.CommandContext(ctx, self, append([]string{childArg}, args...)...), began: time.Now()}
	p.Stderr, p.Env = &p.log, []string{"TIDEMARK_TOKEN=" + token}
	for _, variable := range os.Environ() {
		if !strings.HasPrefix(variable, "TIDEMARK_") && !strings.HasPrefix(variable, "LOG=") {
			p.Env = append(p.Env, variable)
		}
	}
	p.Env = append(p.Env, "TIDEMARK_BUILD_CACHE="+filepath.Join(b.dir, "compiled"))
	if b.profiles != "" {
		p.Env = append(p.Env, profileVariable+"="+filepath.Join(b.profiles, args[0]+".pprof"))
	}
	return p
}

func (p *process) run() (usage, error) {
	if err := p.Start(); err != nil {
		return usage{}, err
	}
	return p.wait()
}

func (p *process) wait() (u usage, err error) {
	err = p.Wait()
	said, peak, _ := strings.Cut(p.log.String(), peakPrefix)
	if err != nil {
		return u, fmt.Errorf("%s: %w: %s", p.Args[2], err, said)
	}
	u.wall, u.cpu = time.Since(p.began), p.ProcessState.UserTime()+p.ProcessState.SystemTime()
	if u.peakMB, _ = strconv.ParseFloat(peak, 64); u.peakMB == 0 {
		return u, errors.New("cannot read a process's memory from /proc")
	}
	return u, nil
}

// service is a process that serves HTTP.
type service struct {
	*process
	address string
}

func (b *bench) serveTidemark(ctx context.Context, database string, flags ...string) (*service, error) {
	return b.serve(ctx, append([]string{"serve", "--addr", "127.0.0.1:0", "--rate-limit", "0", "--db", database}, flags...)...)
}

// serve starts a server, whose first line of output ends with its URL.
func (b *bench) serve(ctx context.Context, args ...string) (*service, error) {
	p := b.command(ctx, args...)
	out, err := p.StdoutPipe()
	if err == nil {
		err = p.Start()
	}
	if err != nil {
		return nil, err
	}
	line, _ := bufio.NewReader(out).ReadString('\n') // the error of a server that has ended is in its log
	site, err := url.Parse(strings.TrimSpace(line[strings.LastIndex(line, " ")+1:]))
	s := &service{process: p}
	if err != nil || site.Host == "" {
		_, stopErr := s.stop()
		return nil, errors.Join(fmt.Errorf("%s printed no address", args[0]), stopErr)
	}
	s.address = site.Host
	return s, nil
}

func (s *service) stop() (usage, error) {
	_ = s.Process.Signal(os.Interrupt) // fails if it has ended, which wait explains
	return s.wait()
}

// get returns the body of a page that must answer 200.
func (s *service) get(path string) ([]byte, error) {
	c, err := dial(s.address)
	if err != nil {
		return nil, err
	}
	defer c.Close()
	var body bytes.Buffer
	err = c.get(path, &body)
	return body.Bytes(), err
}

// addBuild stores a module, as "tidemark engine add" does.
func (s *service) addBuild(ctx context.Context, module []byte) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+s.address+"/api/v1/builds", bytes.NewReader(module))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	answer, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer answer.Body.Close()
	if answer.StatusCode != http.StatusCreated {
		return fmt.Errorf("adding a build: %s", answer.Status)
	}
	return nil
}

// metrics returns the values of a Tidemark server's metrics, by name and labels.
func (s *service) metrics() (map[string]float64, error) {
	text, err := s.get("/metrics")
	values := map[string]float64{}
	for line := range strings.Lines(string(text)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		values[name], _ = strconv.ParseFloat(value, 64) // comments have none
	}
	return values, err
}
