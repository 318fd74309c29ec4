// The viewer's entry point for a page game, whose own code runs in a fenced frame.

import { Refusal } from "../request.js";
import { wireCompare } from "../viewer/actions.js";
import { all, make, one } from "../viewer/dom.js";
import { wireTestDialog } from "../viewer/gotest.js";
import { showTurn, wireTabs } from "../viewer/inspector.js";
import { Playhead } from "../viewer/playhead.js";
import { wireShareDialog } from "../viewer/share.js";
import { showState } from "../viewer/state.js";
import { TurnTable } from "../viewer/table.js";
import { clock, Transport } from "../viewer/transport.js";
import { Pane } from "./pane.js";

/** @import { State } from "../viewer/state.js" */
/** @import { Moment } from "../viewer/playhead.js" */

/**
 * As dashboard/internal/viewer/pagegame.go writes it.
 * @typedef {object} Data
 * @property {import("../../../web/page/replay/rerun.js").Visit} visit
 * @property {{address: string, otherBuild: boolean, stored: boolean}[]} panes
 * @property {number[]} size The player's window when the page was loaded.
 * @property {string[] | null} withheld
 * @property {import("./outcome.js").RecordedError[] | null} errors
 * @property {import("../viewer/types.js").Row[]} turns
 * @property {number} tick Where to open.
 * @property {number} turn
 * @property {number} last
 * @property {number} [report]
 */

const MAX_NAMED_FIELDS = 24;

/** Frames are where the game drew one, and not a fixed time apart. */
class FramePlayhead extends Playhead {
  /** @param {number} direction */
  stepFrame(direction) {
    const { stops } = panes[0];
    const here = stops.findLastIndex((stop) => stop <= this.tick);
    this.pause();
    return this.seek(stops[here + direction] ?? (direction > 0 ? this.last : 0));
  }
}

const root = one("#viewer");
wireCompare();
wireShareDialog();
wireTestDialog(() => Number.NaN, checkField);
wireTabs(() => playhead.refresh());

/** @type {Data | null} */
const data = JSON.parse(document.getElementById("viewer-data")?.textContent ?? "null");
export const playhead = new FramePlayhead(data?.turns ?? [], data?.last ?? 0, show);
export const panes = all(".pane").flatMap((element, i) => {
  if (!data?.panes[i].stored) return [];
  const { address, otherBuild } = data.panes[i];
  const source = {
    address,
    visit: { ...data.visit, otherBuild },
    size: data.size,
    withheld: data.withheld ?? [],
    recorded: data.errors ?? [],
  };
  return new Pane(element, source, () => playhead.refresh());
});
/** The tick whose fields are on show, its state, and that of the step before. @type {{tick?: number, state?: State | null, before?: State | null}} */
const fields = {};
const parts = data &&
  panes.length > 0 && { transport: new Transport(playhead, 0, data.report), table: new TurnTable(data.turns) };

if (parts) {
  root.classList.add("running");
  one("#test")?.addEventListener("toggle", () => playhead.refresh());
  playhead.seek(data.tick, data.turn);
}

/** @param {Moment} moment */
async function show({ tick, turn }) {
  if (!parts) return;
  root.ariaBusy = "true";
  parts.transport.show(tick);
  const wantsState = Boolean(document.querySelector("#state.open, #test:popover-open"));
  await Promise.all(panes.map((pane) => pane.show(tick, wantsState)));
  if (wantsState) showFields(tick);
  if (one("#console").matches(".open")) showMessages();
  showTurn(turn, playhead.turns[turn - 1]);
  parts.table.show(turn);
  Object.assign(root.dataset, { tick, turn });
  root.ariaBusy = "false";
}

/** @param {number} tick */
function showFields(tick) {
  const [first, second] = panes.map(
    ({ shown }) => shown?.state && Object.fromEntries(shown.state.map(([name, text]) => [name, parse(text)])),
  );
  if (tick !== fields.tick) Object.assign(fields, { tick, before: fields.state });
  fields.state = first;
  showState(first ?? {}, { other: second, title: panes[1]?.title, before: fields.before });
  one("#no-state").hidden = Boolean(first);
  document.getElementById("state-fields")?.replaceChildren(...Object.keys(first ?? {}).map((name) => new Option(name)));
}

/** Refuses a field that the state lacks. Only a rerun knows the fields, so the server cannot. @param {FormData} form */
async function checkField(form) {
  const name = `${form.get("field") ?? ""}`.trim();
  if (!name || !parts) return;
  await playhead.refresh();
  const names = new Set(panes.flatMap(({ shown }) => shown?.state?.map(([field]) => field) ?? []));
  if (names.has(name) || !panes[0].shown) return;
  const known = names.size > 0 ? ` It has ${[...names].slice(0, MAX_NAMED_FIELDS).join(", ")}.` : "";
  throw new Refusal(`The state has no field “${name}” at this frame.${known}`, "field");
}

/** A long value arrives truncated, so it is not JSON and is shown as text. @param {string} text */
function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return `${text}…`;
  }
}

function showMessages() {
  const [{ messages, shown }] = panes;
  const thrown = (shown?.findings.errors ?? []).map(({ tick, what }) => ({
    tick,
    level: "error",
    text: `Uncaught: ${what}`,
  }));
  const items = [...messages, ...thrown].sort((a, b) => a.tick - b.tick);
  const list = one("#console ol");
  const signature = `${items.length} ${items.at(-1)?.tick}`;
  if (list.dataset.signature === signature) return;
  list.dataset.signature = signature;
  list.replaceChildren(
    ...items.map(({ tick, level, text }) => {
      const link = Object.assign(make("a", "moment", clock(Number(tick) || 0)), { href: `?tick=${Number(tick)}` });
      return make("li", ["warn", "error"].includes(level) ? level : "", link, `${text}`);
    }),
  );
  one("#console").scrollTop = one("#console").scrollHeight;
}
