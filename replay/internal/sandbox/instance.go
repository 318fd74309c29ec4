package sandbox

import (
	"context"
	"errors"
	"runtime"

	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/tidemark-replay/tidemark/replay/internal/wasm"
)

// sliceFuel is how much a module may spend before it returns to Go, which takes a
// millisecond at most. Go cannot preempt wazero's machine code, so the collector
// waits for that.
const sliceFuel = 1 << 20

// ErrOutOfFuel is the error of a call that used up its fuel.
var ErrOutOfFuel = errors.New("the call ran out of fuel")

// Trap is the error of a call that trapped or exited.
type Trap struct {
	// Message is the start of what the module has written to standard error, or
	// else wazero's account.
	Message string
	// MemoryBytes is the size of the memory at the time.
	MemoryBytes uint32
}

func (t *Trap) Error() string { return t.Message }

// Instance is a running module. It is not safe for concurrent use.
type Instance struct {
	// program and ctx are nil while the instance is idle.
	program *Program
	ctx     context.Context
	// hostCtx is the context of each call, in which host functions find the instance.
	hostCtx context.Context
	module  api.Module
	memory  linearMemory
	system  system

	// slice is the fuel that the module holds, and reserve the rest of the call's.
	slice   api.MutableGlobal
	reserve int64
	// stopped is why the host stopped the current call.
	stopped error
	// failed says that some call did not return.
	failed bool
	stack  [1]uint64
}

type instanceKey struct{}

func instanceOf(ctx context.Context) *Instance { return ctx.Value(instanceKey{}).(*Instance) }

// open gives the instance memory, and a module unless it has been used before.
func (in *Instance) open(ctx context.Context, p *Program) (err error) {
	in.program, in.ctx = p, ctx
	in.memory.acquire()
	if p.snapshot != nil {
		in.memory.load(p.snapshot.memory)
	}
	if in.module != nil {
		return nil
	}
	in.hostCtx = context.WithValue(context.Background(), instanceKey{}, in)
	in.module, err = p.runtime.InstantiateModule(experimental.WithMemoryAllocator(in.hostCtx, &in.memory), p.compiled, in.system.config())
	if err == nil {
		in.slice = in.global(wasm.FuelGlobal)
	}
	return err
}

func (in *Instance) global(name string) api.MutableGlobal {
	return in.module.ExportedGlobal(name).(api.MutableGlobal)
}

// Memory returns the instance's memory. The module must have one.
func (in *Instance) Memory() api.Memory { return in.module.Memory() }

// Function returns an exported function, or nil. It is costly, so keep the result.
func (in *Instance) Function(name string) api.Function { return in.module.ExportedFunction(name) }

// Call calls a function of at most one parameter and one result, both i32. Its
// error is [ErrOutOfFuel], a [*Trap] or the cause of the context's end.
func (in *Instance) Call(f api.Function, fuel int64, param ...uint32) (uint32, error) {
	if in.ctx.Err() != nil {
		return 0, context.Cause(in.ctx)
	}
	in.stack[0], in.stopped = 0, nil
	if len(param) > 0 {
		in.stack[0] = api.EncodeU32(param[0])
	}
	in.fill(fuel)
	err := f.CallWithStack(in.hostCtx, in.stack[:])
	if err == nil {
		return api.DecodeU32(in.stack[0]), nil
	}
	in.failed = true
	switch {
	case in.stopped != nil:
		return 0, in.stopped
	case len(in.system.stderr) > 0:
		return 0, &Trap{string(in.system.stderr), in.Memory().Size()}
	}
	return 0, &Trap{err.Error(), in.Memory().Size()}
}

// fuelLeft returns what the last call did not spend.
func (in *Instance) fuelLeft() int64 { return in.reserve + int64(in.slice.Get()) }

func (in *Instance) fill(fuel int64) {
	slice := min(fuel, sliceFuel)
	in.slice.Set(uint64(slice))
	in.reserve = fuel - slice
}

// spend charges for work that the host does and hands the module its next slice.
// It stops the call by a panic, which wazero recovers.
func (in *Instance) spend(cost int64) {
	left := in.fuelLeft() - cost
	switch {
	case left < 0:
		in.stopped = ErrOutOfFuel
	case in.ctx.Err() != nil:
		in.stopped = context.Cause(in.ctx)
	default:
		in.fill(left)
		return
	}
	panic(in.stopped)
}

// Close frees the instance. Its memory goes to another, so neither the instance
// nor any slice of its memory may be used again.
func (in *Instance) Close() {
	p := in.program
	in.program, in.ctx = nil, nil
	in.memory.release()
	if p.snapshot != nil && !in.failed && !in.system.descriptorsChanged && shrinkToZero(in.Memory()) {
		select {
		case p.idle <- in:
			return
		default:
		}
	}
	_ = in.module.Close(in.hostCtx) // it has no files that could fail to close
	runtime.KeepAlive(p)
}
