// Starts the play page. It imports as little as it can, so that it can report a failure to load the rest.

import { fetchModule, parseSeed } from "../engine/machine.js";
import { find, onCommand, site } from "../page/page.js";
import { publishedLevels } from "../page/published.js";
import { recorder } from "../page/recording.js";
import { showFault } from "./fault.js";

onCommand("reload", () => location.reload());

const hasWebAssembly = typeof WebAssembly === "object";

async function load() {
  // The page says what an old browser needs, and its failures are no fault of the game's.
  if (!find("#old-browser").hidden) return;
  if (!hasWebAssembly) throw new Error("this browser has no WebAssembly, or has it turned off");
  if (location.hash.includes("handoff=")) (await import("./request.js")).adoptHandoffBuild();
  const published = publishedLevels(site.game);
  const [module, { openPage }] = await Promise.all([
    fetchModule(site.moduleUrl).catch(normaliseLoadError),
    import("./play.js"),
    published.refresh(),
  ]);
  await openPage(module, published);
}

/** Each browser has its own words for a broken download, and one cause should make one problem. @param {Error} error @returns {never} */
function normaliseLoadError(error) {
  if (!(error instanceof TypeError || error instanceof WebAssembly.CompileError)) throw error;
  const plain = new Error("the download of the engine module failed or was cut off");
  throw Object.assign(plain, { stack: String(error) });
}

function seedAskedFor() {
  try {
    return parseSeed(new URLSearchParams(location.search).get("seed") ?? "");
  } catch {
    return "0";
  }
}

// Leaving a page cancels its downloads, which is not an error to report.
let leaving = false;
addEventListener("pagehide", () => {
  leaving = true;
});

load().catch((error) => {
  if (leaving) return;
  const { game, build, release } = site;
  const recording = recorder.start({ game, seed: seedAskedFor(), build, release });
  recording.error(0, "load", error);
  recording.end(0, "crashed");
  showFault(hasWebAssembly ? "load" : "browser", error, recording);
});
