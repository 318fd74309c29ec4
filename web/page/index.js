// The npm package's main module. index.d.ts documents it.

/** @type {import("./index.js").Tidemark} */
export const tidemark = new Proxy(/** @type {any} */ ({}), {
  get: (_, name) => /** @type {any} */ (globalThis).tidemark?.[name] ?? (() => undefined),
});
