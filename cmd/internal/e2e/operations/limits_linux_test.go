package operations

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/tidemark-replay/tidemark/internal/browsertest"
)

// limit changes a running server's soft limit of a resource.
func (p *process) limit(resource int, most uint64) {
	var limit unix.Rlimit
	check(unix.Prlimit(p.cmd.Process.Pid, resource, nil, &limit))
	limit.Cur = min(most, limit.Max)
	check(unix.Prlimit(p.cmd.Process.Pid, resource, &limit, nil))
}

// cpuTime is unlike the clock in that a busy machine does not stretch it.
func (p *process) cpuTime() time.Duration {
	_, afterName, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/stat", p.cmd.Process.Pid)))), ") ")
	fields := strings.Fields(afterName)
	return time.Duration(must(strconv.Atoi(fields[11]))+must(strconv.Atoi(fields[12]))) * 10 * time.Millisecond
}

func (p *process) peakMB() int {
	status := must(os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid)))
	return must(strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]))) >> 10
}

func gzipped(text string, times int) string {
	var member bytes.Buffer
	w := gzip.NewWriter(&member)
	must(w.Write([]byte(text)))
	check(w.Close())
	return strings.Repeat(member.String(), times)
}

func TestInputsOverALimitAreRefusedCheaplyWithin512MB(t *testing.T) {
	p := install(t).serve()
	if !raceDetector {
		p.limit(unix.RLIMIT_DATA, 512<<20)
	}
	g := play(1)
	start := g.lines[0]
	line := func(fields string) string { return start + `{"type":"report","n":1,"tick":1,` + fields + "}\n" }
	many := bytes.NewBufferString(start)
	for n := 1; many.Len() < 4<<20-100; n++ {
		fmt.Fprintf(many, `{"type":"perf","n":%d,"tick":1}`+"\n", 400_000+n)
	}
	inputs := []struct{ name, body, encoding, says string }{
		{"body", start + strings.Repeat("\n", 5<<20), "", "4 MB"},
		{"decompressed size", gzipped(strings.Repeat(" ", 1<<20), 2000), "gzip", "4 MB once decompressed"},
		{"line", line(`"x":"` + strings.Repeat("x", 3<<20) + `"`), "", "256 KB"},
		{"nesting", line(`"x":` + strings.Repeat("[", 3<<20)), "", "24 deep"},
		{"lines", many.String(), "", "500000 lines"},
		{"ticks", start + `{"type":"input","n":1,"tick":999999999999,"action":"swap"}`, "", "24 hours"},
		{"report text", line(`"text":"` + strings.Repeat("é", 2001) + `"`), "", "2000"},
		{"level", strings.Replace(start, `"game"`, `"level":{"name":"`+strings.Repeat("x", 70<<10)+`"},"game"`, 1), "", "64 KB"},
	}
	for _, input := range inputs {
		used, began := p.cpuTime(), time.Now()
		got := p.post(input.body, "Content-Encoding", input.encoding)
		used = p.cpuTime() - used
		t.Logf("%s: %v, of which the server worked for %v", input.name, time.Since(began).Round(time.Millisecond), used)
		if got.Status != http.StatusRequestEntityTooLarge || !strings.Contains(got.Body, input.says) || used > time.Second && !raceDetector {
			t.Errorf("%s: status %d, %.200s; want 413 and %q", input.name, got.Status, got.Body, input.says)
		}
	}

	// Many at once may also be told to wait, or be hung up on while still sending.
	copies := 2
	if long {
		copies = 25
	}
	var flood []func()
	for _, input := range slices.Repeat(inputs, copies) {
		flood = append(flood, func() {
			if got := p.post(input.body, "Content-Encoding", input.encoding); !slices.Contains([]int{0, 413, 429}, got.Status) {
				t.Errorf("%s, among many: %+v", input.name, got)
			}
		})
	}
	atOnce(flood...)
	p.finish(g)
	t.Logf("at most %d MB resident, with %d requests at once", p.peakMB(), len(flood))
}

func TestADiskThatTakesNoMoreGets503AndThenRecovers(t *testing.T) {
	// A limit on the size of files fails writes as a disk would, and needs no root.
	for name, room := range map[string]func(log int64) uint64{
		"full":      func(log int64) uint64 { return uint64(log) + 100<<10 },
		"read-only": func(int64) uint64 { return 0 },
	} {
		t.Run(name, func(t *testing.T) {
			in := install(t)
			p := in.serve()
			first := play(1 << 32)
			p.finish(first)
			p.limit(unix.RLIMIT_FSIZE, room(must(os.Stat(in.path("tidemark.db-wal"))).Size()))

			games := []*game{first}
			refusal := answer{}
			for refusal.Status = http.StatusOK; refusal.Status == http.StatusOK && len(games) < 5000; {
				games = append(games, play(uint64(len(games))))
				refusal = p.send(games[len(games)-1], 1000)
			}
			if refusal.Status != http.StatusServiceUnavailable || refusal.Header.Get("Retry-After") == "" || strings.Contains(refusal.Body, `"have"`) {
				t.Fatalf("got %+v", refusal)
			}
			p.limit(unix.RLIMIT_FSIZE, 0)
			p.send(games[len(games)-1], 1000)
			if health, page := p.get("/healthz"), p.get("/dashboard/recordings"); health.Status != http.StatusServiceUnavailable || page.Status != http.StatusOK {
				t.Errorf("the health check gives %d and the dashboard %d", health.Status, page.Status)
			}
			p.checkAcknowledged(games)

			p.limit(unix.RLIMIT_FSIZE, unix.RLIM_INFINITY)
			browsertest.Until(t, "recovery", func() bool { return p.get("/healthz").Status == http.StatusOK })
			p.finish(games...)
			in.awaitVerdicts()
			p.checkAcknowledged(games)
			p.figures(games)
			in.checkIntegrity("tidemark.db")
		})
	}
}

// raceDetector says that the program takes many times the memory and time.
var raceDetector = func() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}()
