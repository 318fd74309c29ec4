package replay

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"

	"github.com/tetratelabs/wazero/api"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/replay/internal/sandbox"
)

const (
	exportPrefix    = "tidemark_"
	maxAnswerBytes  = 2 << 20
	maxMessageBytes = 1 << 10
)

// The codes in an answer's header.
const (
	codeOK = iota
	codeRefused
	codePanicked
	codeUnsupported
)

// OutOfWork is the message of the panic with which a module is stopped when a call takes too long.
const OutOfWork = "it gave no answer within its limit on work; look for an endless loop"

// budget is the fuel that a call to a module may spend.
type budget struct{ perCall, perTick int64 }

// A 2 GHz core spends 4 to 10 billion fuel a second. So any call may take several
// seconds, and a tick about as long as it lasts in play.
var defaultBudget = budget{perCall: 50_000_000_000, perTick: 40_000_000}

func (b budget) forTicks(ticks int64) int64 { return b.perCall + b.perTick*min(max(ticks, 0), MaxTick) }

var errClosed = errors.New("the machine is closed")

// call returns the body of an answer, which lies in the module's memory.
func (in *instance) call(name string, request []byte, fuel int64) ([]byte, error) {
	if in.wasm == nil {
		return nil, errClosed
	} else if in.export(name) == nil {
		return nil, errors.ErrUnsupported
	}
	size, memory := uint32(len(request)), in.wasm.Memory()
	at, err := in.invoke("buffer", size, fuel)
	if err != nil {
		return nil, err
	}
	if !memory.Write(at, request) {
		return nil, misbehaved("buffer", "gave an address outside its memory")
	}
	if at, err = in.invoke(name, size, fuel); err != nil {
		return nil, err
	}
	header, ok := memory.Read(at, 8)
	if !ok {
		return nil, misbehaved(name, "gave an address outside its memory")
	}
	length, code := binary.LittleEndian.Uint32(header), binary.LittleEndian.Uint32(header[4:])
	body, ok := memory.Read(at+8, length)
	switch {
	case length > maxAnswerBytes:
		return nil, misbehaved(name, "gave an answer larger than %d MB", maxAnswerBytes>>20)
	case !ok:
		return nil, misbehaved(name, "gave an answer that runs outside its memory")
	case code == codeOK:
		return body, nil
	case code == codeRefused:
		return nil, errors.New(moduleText(body))
	case code == codePanicked:
		return nil, &engine.PanicError{Message: moduleText(body)}
	case code == codeUnsupported:
		return nil, errors.ErrUnsupported
	}
	return nil, misbehaved(name, "gave the unknown code %d", code)
}

func (in *instance) export(name string) api.Function {
	f, known := in.exports[name]
	if !known {
		f = in.wasm.Function(exportPrefix + name)
		in.exports[name] = f
	}
	return f
}

func (in *instance) invoke(name string, param uint32, fuel int64) (uint32, error) {
	result, err := in.wasm.Call(in.export(name), fuel, param)
	if err != nil {
		return 0, explainStop(in.ctx, err)
	}
	return result, nil
}

// explainStop says why a module stopped, in its own words if it left any.
func explainStop(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if errors.Is(err, sandbox.ErrOutOfFuel) {
		return &engine.PanicError{Message: OutOfWork}
	}
	// A module with no runtime says nothing, but traps with its memory nearly full.
	trap, trapped := errors.AsType[*sandbox.Trap](err)
	if trapped && (strings.Contains(trap.Message, "out of memory") || trap.MemoryBytes > sandbox.MaxMemoryBytes*7/8) {
		return &engine.PanicError{Message: fmt.Sprintf("it ran out of memory; a module may use %d MB", sandbox.MaxMemoryBytes>>20)}
	}
	first, _, _ := strings.Cut(strings.TrimSpace(err.Error()), "\n")
	return &engine.PanicError{Message: moduleText([]byte(first))}
}

func misbehaved(name, format string, args ...any) error {
	return &engine.PanicError{Message: exportPrefix + name + " " + fmt.Sprintf(format, args...)}
}

// moduleText makes a module's message short and safe to print.
func moduleText(b []byte) string {
	return strings.Map(printable, string(b[:min(len(b), maxMessageBytes)]))
}
