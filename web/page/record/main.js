// The script that records a page game. It must run before any of the game's own. Its settings are the data attributes
// of its tag, which "tidemark instrument" writes.

import { captureErrors } from "../../static/recorder/capture.js";
import { createAPI } from "../common/api.js";
import { FEATURES, hasFeature } from "../common/features.js";
import { dateNow, getRandomValues, listen, performanceNow } from "../common/native.js";
import { ownPage, PAGE_VERSION } from "../common/own.js";
import { globals, restoreAll } from "../common/patch.js";
import { isListed, listed, secrets } from "../common/privacy.js";
import { ownPromises } from "../common/promises.js";
import { outside, visit } from "../common/visit.js";
import { addReportButton } from "./button.js";
import { recordEvents } from "./inputs.js";
import { journal, recordingMode } from "./journal.js";
import { publishedLevels } from "./levels.js";
import { recordNetwork } from "./network.js";
import { hold, recordTimers } from "./schedule.js";
import { noteUnownedUse } from "./unowned.js";
import { createWriter } from "./writer.js";

/** Gives the part of the address's query and fragment that is listed. The fragment's name is "#". */
function listedQuery() {
  const kept = new URLSearchParams();
  for (const [name, value] of [...new URLSearchParams(location.search), ["#", location.hash]]) {
    if (isListed("query", name)) {
      if (name !== "#") kept.append(name, value);
    } else if (name !== "#" || value) {
      secrets.set(`query ${name}`, value);
      // A name with no value may itself be the secret.
      const what = value ? ` ${JSON.stringify(name.slice(0, 40))}` : "";
      recordingMode.note("withheld", `the address's parameter${what} (--record-query)`);
    }
  }
  return `${kept}`.replace(/^./, "?$&") + (isListed("query", "#") ? location.hash : "");
}

/** @param {HTMLScriptElement} script @returns {import("../common/own.js").Page} */
function describePage(script) {
  const root = new URL(".", script.src);
  const { timeZone, locale } = new Intl.DateTimeFormat().resolvedOptions();
  return {
    version: PAGE_VERSION,
    began: Math.floor(performanceNow()),
    epoch: Math.round(dateNow() - performanceNow()),
    root: root.href,
    path: script.dataset.page ?? "index.html",
    query: listedQuery(),
    zone: timeZone,
    locale,
    features: FEATURES.filter(hasFeature),
    listed,
  };
}

/** @param {HTMLScriptElement} script */
function record(script) {
  const { game, url, build, release, environment, button = "bottom-right", record = "{}" } = script.dataset;
  if (!game || !url) throw new Error("its tag needs data-game and data-url");
  Object.assign(listed, JSON.parse(record));
  visit.mode = recordingMode;
  const page = describePage(script);
  const seed = `${getRandomValues(new BigUint64Array(1))[0]}`;
  const first = { index: 0, began: page.began, turns: 0, score: 0 };
  const start = { game, seed, build: build || undefined, release, environment, page };
  const api = `${url.replace(/\/$/, "")}/api/v1/`;
  const writer = createWriter(`${api}recordings`, start, first);
  const intercept = button === "off" ? () => false : addReportButton(button, writer.listener.report);
  captureErrors((thrown) => writer.addError("script", thrown));
  // This comes before the step of the same event, so what is sent ends with a whole step.
  listen(window, "pagehide", writer.checkAndFlush);
  listen(window, "visibilitychange", () => outside(() => document.hidden) && writer.checkAndFlush());

  Object.assign(journal, { time: page.began, since: page.began });
  ownPage(seed, page);
  recordTimers();
  recordEvents(intercept, writer.notePlay);
  recordNetwork();
  noteUnownedUse(page.root, writer.noteMessage);
  globals.tidemarkImport = ownPromises(hold);
  return createAPI(first, {
    ...writer.listener,
    levels: () => publishedLevels(`${api}levels/${game}`, build),
  });
}

try {
  globals.tidemark ??= record(/** @type {HTMLScriptElement} */ (document.currentScript));
} catch (error) {
  journal.open = false;
  restoreAll();
  globals.tidemark = new Proxy({}, { get: () => () => {} });
  console.error("Tidemark is not recording this page:", error);
}
