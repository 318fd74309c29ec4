package sandbox

import (
	"context"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/tidemark-replay/tidemark/replay/internal/wasm"
)

// The fuel that a WASI call costs, and each byte or item that it goes through.
const (
	wasiCallFuel = 2048
	wasiItemFuel = 128
)

// lengthParam gives the parameter that says how much work a WASI function does.
var lengthParam = map[string]int{
	"random_get": 1, "poll_oneoff": 2, "fd_read": 2, "fd_pread": 2, "fd_write": 2, "fd_pwrite": 2,
}

// addHost gives a runtime the function that refuels, and those of WASI's that a
// module imports. They are wazero's, wrapped so that they cost fuel.
func addHost(ctx context.Context, r wazero.Runtime, imports []api.FunctionDefinition) error {
	refuel := api.GoFunc(func(ctx context.Context, _ []uint64) { instanceOf(ctx).spend(0) })
	_, err := r.NewHostModuleBuilder(wasm.HostModule).
		NewFunctionBuilder().WithGoFunction(refuel, nil, nil).Export(wasm.RefuelFunction).Instantiate(ctx)
	if err != nil {
		return err
	}
	wasi, err := wasi_snapshot_preview1.NewBuilder(r).Compile(ctx)
	if err != nil {
		return err
	}
	functions, metered := wasi.ExportedFunctions(), r.NewHostModuleBuilder(wasi_snapshot_preview1.ModuleName)
	for _, imported := range imports {
		if _, name, _ := imported.Import(); functions[name] != nil {
			f := functions[name]
			metered.NewFunctionBuilder().WithGoModuleFunction(meter(name, f.GoFunction().(api.GoModuleFunction)), f.ParamTypes(), f.ResultTypes()).Export(name)
		}
	}
	_, err = metered.Instantiate(ctx)
	return err
}

func meter(name string, f api.GoModuleFunction) api.GoModuleFunc {
	length, hasLength := lengthParam[name]
	return func(ctx context.Context, module api.Module, stack []uint64) {
		in, cost := instanceOf(ctx), int64(wasiCallFuel)
		switch {
		case hasLength:
			cost += wasiItemFuel * int64(api.DecodeU32(stack[length]))
		case strings.HasPrefix(name, "path_"):
			cost += int64(in.Memory().Size()) // a path can be as long as the memory
		case name == "fd_close" || name == "fd_renumber":
			in.system.descriptorsChanged = true
		}
		in.spend(cost)
		f.Call(ctx, module, stack)
	}
}
