// Sweep's page shows scenes and passes on inputs. The rules are all in sweep.wasm.

import { loadGame } from "tidemark/host/game.js";

const ADVICE = "Dig where there is no mine. A number counts the mines that touch its cell.";
const RESULTS = { won: "The field is clear. Well done!", lost: "That was a mine.", "": ADVICE };

/** @type {(id: string) => any} */
const byId = (id) => document.getElementById(id);

const game = await loadGame("sweep.wasm", { seed: new URLSearchParams(location.search).get("seed") });
const { kinds } = game.machine.games[0];
byId("level").append(...game.levels.map(({ name, mines }) => new Option(`${name}: ${mines} mines`, name)));

const cells = (game.scene({ stage: true })?.stage?.cells ?? []).map(({ place }) => {
  const button = byId("field").appendChild(document.createElement("button"));
  button.onclick = () => play(byId("flagging").checked ? "flag" : "dig", place);
  button.oncontextmenu = (/** @type {Event} */ event) => {
    event.preventDefault();
    play("flag", place);
  };
  return { button, place };
});

/** @param {string} action @param {number[]} place */
function play(action, place) {
  game.input(action, ...place);
  show();
}

function show() {
  const { pieces = [], gauges = [] } = game.scene() ?? {};
  for (const [id, { button, place }] of cells.entries()) {
    const piece = pieces.find((piece) => piece.id === id);
    const { name, symbol } = piece ? kinds[piece.kind] : { name: "empty", symbol: "" };
    button.className = name;
    button.textContent = name === "covered" ? "" : symbol;
    button.ariaLabel = `Row ${place[0] + 1}, column ${place[1] + 1}: ${Number(symbol) || name}`;
  }
  byId("flags").textContent = `(${gauges[0].value}/${gauges[0].max})`;
  byId("message").textContent = RESULTS[game.status.outcome];
}
show();

// Nothing moves by itself, but the recording should know how long the player thought.
let last = performance.now();
requestAnimationFrame(function keepTime(now) {
  requestAnimationFrame(keepTime);
  game.advance((now - last) / 1000);
  last = now;
});

byId("level").onchange = byId("again").onclick = () => {
  game.start({ level: byId("level").value });
  show();
};

byId("send").form.onsubmit = (/** @type {Event} */ event) => {
  event.preventDefault();
  byId("message").textContent = `Thank you. Your report's reference is ${game.report(byId("text").value)}.`;
  byId("text").value = "";
};
