package sandbox

import (
	"math/rand/v2"
	"time"

	"github.com/tetratelabs/wazero"
)

// maxStderrBytes is how much of a module's standard error is kept.
const maxStderrBytes = 1 << 10

// system is the state behind an instance's WASI calls. Each clock moves on a
// millisecond when it is read, and a sleep returns at once.
type system struct {
	wallReads, monotonicReads int64
	random                    rand.PCG
	stderr                    []byte
	descriptorsChanged        bool
}

// newSystem returns the system of a host. The server is host 0, whose clocks and generator
// start at zero; stored verdicts rest on that.
func newSystem(host uint64) (s system) {
	if host != 0 {
		const yearMilliseconds = 365 * 24 * 3600 * 1000
		s.random.Seed(host, host)
		s.wallReads = int64(s.random.Uint64() % yearMilliseconds)
		s.monotonicReads = int64(s.random.Uint64() % yearMilliseconds)
	}
	return s
}

func (s *system) config() wazero.ModuleConfig {
	return wazero.NewModuleConfig().WithName("").WithStartFunctions().WithStderr(s).WithRandSource(s).
		WithWalltime(s.walltime, 1000).WithNanotime(s.nanotime, 1)
}

func (s *system) walltime() (sec int64, nsec int32) {
	const epoch = 1640995200 // the start of 2022
	s.wallReads++
	return epoch + s.wallReads/1000, int32(s.wallReads % 1000 * int64(time.Millisecond))
}

func (s *system) nanotime() int64 {
	s.monotonicReads++
	return s.monotonicReads * int64(time.Millisecond)
}

// Read gives the module its random bytes.
func (s *system) Read(b []byte) (int, error) {
	for i := range b {
		b[i] = byte(s.random.Uint64())
	}
	return len(b), nil
}

// Write takes the module's standard error.
func (s *system) Write(b []byte) (int, error) {
	s.stderr = append(s.stderr, b[:min(len(b), maxStderrBytes-len(s.stderr))]...)
	return len(b), nil
}
