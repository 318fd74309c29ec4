// Bundles the scripts of page games into internal/page/scripts, where the program embeds them: "npm run bundle".

import { build } from "rolldown";

/** @param {string} name */
const source = (name) => decodeURIComponent(new URL(name, import.meta.url).pathname);

/** The globals that the outbox uses, and the names under which recorder-globals.js has the browser's own. */
const RECORDER_GLOBALS = {
  setTimeout: "setTimeout",
  clearTimeout: "clearTimeout",
  fetch: "fetch",
  localStorage: "localStorage",
  "Date.now": "dateNow",
  "performance.now": "performanceNow",
  "Math.random": "random",
  "crypto.getRandomValues": "getRandomValues",
};

/** These are shortened in the recording script. The browser has none of them, and none is stored or sent. */
const OWN_PROPERTIES = `addError checkAndFlush claim cuts database delay depth errors failures fork forkedByServer heads
  inMemory inPlay invariants known lastReady lines listener maxUploadCharacters messages note noteMessage notePlay
  observe outside readHeads readLines reads recording repeats rescan save savedCount saveDelivery saving
  scan schedule scheduleAfterSave scheduled since step tell time to turns violated`;

/**
 * @param {string} name @param {import("rolldown").InputOptions} input
 * @param {{banner?: string, mangleProps?: {include: RegExp}}} [output]
 */
const bundle = (name, input, { banner, mangleProps } = {}) =>
  build({
    ...input,
    optimization: { inlineConst: { mode: "all", pass: 3 } },
    output: {
      file: source(`../../internal/page/scripts/${name}`),
      format: "iife",
      strict: true,
      comments: false,
      postBanner: banner,
      // A game's page may name no charset.
      charset: "ascii",
      minify: { mangleProps },
    },
  });

const globals = Object.entries(RECORDER_GLOBALS).map(([global, name]) => [
  global,
  [source("record/recorder-globals.js"), name],
]);
await bundle(
  "tidemark.js",
  {
    input: source("record/main.js"),
    resolve: { alias: { "./check.js": source("record/outbox.js") } },
    transform: { define: { LIVE: "true" }, inject: Object.fromEntries(globals) },
  },
  {
    banner: "/*! Tidemark's page script, MIT */",
    mangleProps: { include: new RegExp(`^(${OWN_PROPERTIES.replace(/\s+/g, "|")})$`) },
  },
);
await bundle("player.js", { input: source("replay/main.js"), transform: { define: { LIVE: "false" } } });
await bundle("host.js", { input: source("replay/host.js") });
