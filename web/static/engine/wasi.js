// The WASI functions that an engine module imports. It gets no files, no real clock and no real randomness.

const SUCCESS = 0;
const BAD_DESCRIPTOR = 8;
const NOT_SUPPORTED = 52;
const STANDARD_ERROR = 2;
const MAX_OUTPUT_LENGTH = 2000;

/**
 * @param {WebAssembly.Module} module
 * @param {() => ArrayBuffer} memory Gives the instance's memory as it is now.
 * @returns {{imports: WebAssembly.Imports, output: () => string}} `output` gives the start of what the module has
 *   written to standard error, which is where a runtime explains a fatal error.
 */
export function createWasi(module, memory) {
  let output = "";
  let nanoseconds = 0n;
  const view = () => new DataView(memory());

  /** @param {number} count @param {number} size */
  function none(count, size) {
    view().setUint32(count, 0, true);
    view().setUint32(size, 0, true);
    return SUCCESS;
  }

  /** @type {Record<string, (...args: number[]) => number>} */
  const calls = {
    args_sizes_get: none,
    environ_sizes_get: none,
    args_get: () => SUCCESS,
    environ_get: () => SUCCESS,
    sched_yield: () => SUCCESS,
    fd_fdstat_get: () => BAD_DESCRIPTOR,
    fd_prestat_get: () => BAD_DESCRIPTOR,
    clock_time_get(_clock, _precision, result) {
      nanoseconds += 1000000n;
      view().setBigUint64(result, nanoseconds, true);
      return SUCCESS;
    },
    random_get(at, length) {
      new Uint8Array(memory(), at, length).fill(1);
      return SUCCESS;
    },
    poll_oneoff(_subscriptions, _events, _count, result) {
      view().setUint32(result, 0, true);
      return SUCCESS;
    },
    fd_write(descriptor, vectors, count, result) {
      let written = 0;
      for (let at = vectors; at < vectors + 8 * count; at += 8) {
        const bytes = new Uint8Array(memory(), view().getUint32(at, true), view().getUint32(at + 4, true));
        const room = descriptor === STANDARD_ERROR ? Math.max(0, MAX_OUTPUT_LENGTH - output.length) : 0;
        output += new TextDecoder().decode(bytes.subarray(0, room));
        written += bytes.length;
      }
      view().setUint32(result, written, true);
      return SUCCESS;
    },
    proc_exit(code) {
      throw new Error(`the module exited with status ${code}`);
    },
  };

  for (const { name } of WebAssembly.Module.imports(module)) calls[name] ??= () => NOT_SUPPORTED;
  return { imports: { wasi_snapshot_preview1: calls }, output: () => output };
}
