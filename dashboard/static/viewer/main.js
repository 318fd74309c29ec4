// The viewer's entry point. The server has drawn one frame and put everything into words; from here on the
// frames come from the recording's own build, in a worker.

import { wireCompare, wireTakeOver } from "./actions.js";
import { all, one } from "./dom.js";
import { Fields } from "./fields.js";
import { wireTestDialog } from "./gotest.js";
import { PieceHistory } from "./history.js";
import { showBest, showTurn, wireTabs } from "./inspector.js";
import { differingPieces, focusOf, marksOf, notedMarks } from "./overlays.js";
import { Pane } from "./pane.js";
import { Playhead } from "./playhead.js";
import { wireShareDialog } from "./share.js";
import { Switches } from "./switches.js";
import { TurnTable } from "./table.js";
import { Tracer } from "./tracer.js";
import { Transport } from "./transport.js";
import { wireUntil } from "./until.js";

/** @import { Moment } from "./playhead.js" */

const root = one("#viewer");
/** @type {import("./types.js").Data} */
const data = JSON.parse(one("#viewer-data").textContent ?? "");

export const panes = all(".pane").map((element) => new Pane(element, refresh));
export const playhead = new Playhead(data.turns, 0, show);

root.ariaBusy = "true";
wireCompare();
wireShareDialog();
wireTestDialog(() => Number(root.dataset.turn ?? Number.NaN));
wireTabs(refresh);
/** @type {[typeof import("../../../web/static/draw/marks.js"), ...unknown[]]} */
const [{ courseMarks }] = await Promise.all([
  import(data.scripts.marks),
  ...panes.map((pane, i) => pane.open(data, data.panes[i])),
]);
playhead.last = Math.max(...panes.map((pane) => pane.last));

const parts = playhead.last < 0 ? null : wire();
if (parts) await playhead.seek(data.atPanic ? panes[0].last : data.tick, data.turn);
root.ariaBusy = "false";

/** Shows the present moment again, if the builds are running. */
function refresh() {
  if (root.matches(".running")) playhead.refresh();
}

function wire() {
  const switches = new Switches(() => {
    for (const pane of panes) {
      pane.renderer?.setEffects(switches.isOn("effects"));
      pane.setArt(switches.isOn("art"));
      pane.resize(switches.isOn("screen") ? data.screen : null, switches.isOn("zoom"));
    }
    playhead.refresh();
  });
  for (const pane of panes) pane.setArt(switches.isOn("art"));
  wireTakeOver(data.recording, data.panes[0], playhead);
  wireUntil(playhead);
  root.classList.add("running");
  const tracer = new Tracer(data);
  return {
    switches,
    fields: new Fields(playhead, tracer),
    history: new PieceHistory(panes[0], playhead, tracer),
    transport: new Transport(playhead, panes[0].last, data.report),
    table: new TurnTable(data.turns),
  };
}

/** @param {Moment} moment */
async function show(moment) {
  if (!parts) return;
  const { tick, turn, seconds } = moment;
  const { switches, fields, history, transport, table } = parts;
  const [coordinates, best] = [switches.isOn("coordinates"), switches.isOn("best")];
  const wanted = { stage: coordinates, best, state: one("#state").matches(".open"), check: !playhead.playing };
  await Promise.all(panes.map((pane) => pane.fetch(moment, wanted)));

  const row = data.turns[turn - 1];
  for (const [i, pane] of panes.entries()) {
    const { frame } = pane;
    if (!frame) continue;
    const noted = i === 0 ? [...notedMarks(data.highlights, row, frame, moment), ...history.marks(frame.scene)] : [];
    const differing = differingPieces(frame.scene, panes[1 - i]?.frame?.scene);
    const marks = marksOf(frame, frame.scene ? courseMarks(frame.scene) : [], [...differing, ...noted]);
    pane.draw(switches.filter(marks), coordinates, seconds);
    pane.lookAt(focusOf(marks));
  }
  const [first, second] = panes.map((pane) => pane.frame);
  if (first?.state) fields.show(`${tick} ${moment.inputs}`, first.state, second?.state, panes[1]?.title);
  history.show();
  if (document.querySelector("#plots > figure"))
    one("#plots").style.setProperty("--share", String(tick / playhead.last));
  document.getElementById("take-over")?.toggleAttribute("disabled", Boolean(first?.status.outcome));
  showTurn(turn, row);
  showBest(best && turn > 0, first?.best ?? null, data.words);
  transport.show(tick);
  Object.assign(root.dataset, { tick, turn });
  table.show(turn);
}
