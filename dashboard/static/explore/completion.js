// Completes the names of fields and functions, and a field's values, as an expression is typed.

import { fieldNamed, fields, functions } from "./vocabulary.js";

/** @typedef {{text: string, note: string}} Candidate */

const MOST = 12;
const STATISTICS = ["share", "players", "count", "mean(", "median(", "p90(", "sum(", "min(", "max("];

/**
 * Gives what could come at the end of some text, and how many of its characters that replaces.
 * @param {string} text @param {boolean} isMeasure
 * @returns {{typed: number, candidates: Candidate[]}}
 */
function candidatesFor(text, isMeasure) {
  const [, name = "", begun = ""] = text.match(/([\w.]+)\s*[=!]=\s*("[^"]*|\w*)$/) ?? [];
  const compared = fieldNamed(name);
  if (compared?.type === "text") {
    const part = begun.replace('"', "").toLowerCase();
    const values = compared.values.filter(({ literal, label }) => `${literal} ${label}`.toLowerCase().includes(part));
    const candidates = values.map(({ literal, label }) => ({
      text: literal,
      note: literal.includes(label) ? "" : label,
    }));
    return { typed: begun.length, candidates };
  }
  const word = text.match(/[a-z_][\w.]*$/i)?.[0].toLowerCase() ?? "";
  const inQuotes = text.split('"').length % 2 === 0;
  if (!word || inQuotes) return { typed: 0, candidates: [] };
  const calls = isMeasure && word.length === text.length ? STATISTICS : functions.map((name) => `${name}(`);
  const all = [
    ...fields.map(({ name, title }) => ({ text: name, note: title })),
    ...calls.map((text) => ({ text, note: "" })),
  ];
  const beginning = all.filter(({ text }) => text.toLowerCase().startsWith(word));
  const within = all.filter(({ text, note }) => `${text} ${note}`.toLowerCase().includes(word));
  const isWhole = beginning.length === 1 && beginning[0].text === word;
  const isOperator = ["in", "or", "and", "not", "nil"].includes(word);
  return { typed: word.length, candidates: isWhole || isOperator ? [] : [...new Set([...beginning, ...within])] };
}

let lists = 0;

/** @param {HTMLTextAreaElement} typed */
export function complete(typed) {
  const list = Object.assign(document.createElement("ul"), { className: "completions", hidden: true });
  Object.assign(list, { id: `completions-${++lists}`, role: "listbox", ariaLabel: "Completions" });
  typed.after(list);
  typed.setAttribute("aria-controls", list.id);
  typed.ariaAutoComplete = "list";
  let offer = candidatesFor("", false);
  let chosen = 0;

  const draw = () => {
    list.hidden = offer.candidates.length === 0;
    list.replaceChildren(...offer.candidates.map(item));
    if (list.hidden) return typed.removeAttribute("aria-activedescendant");
    typed.setAttribute("aria-activedescendant", `${list.id}-${chosen}`);
    list.children[chosen].scrollIntoView({ block: "nearest" });
  };
  const close = () => {
    offer.candidates = [];
    draw();
  };
  /** @param {Candidate} candidate */
  const take = ({ text }) => {
    const end = typed.selectionEnd + Number(text.endsWith('"') && typed.value[typed.selectionEnd] === '"');
    typed.setRangeText(text, typed.selectionEnd - offer.typed, end, "end");
    typed.dispatchEvent(new Event("input", { bubbles: true }));
  };
  /** @param {Candidate} candidate @param {number} i */
  function item(candidate, i) {
    const made = Object.assign(document.createElement("li"), { id: `${list.id}-${i}`, role: "option" });
    made.ariaSelected = String(i === chosen);
    made.append(Object.assign(document.createElement("code"), { textContent: candidate.text }), ` ${candidate.note}`);
    made.addEventListener("click", () => take(candidate));
    return made;
  }

  // The field keeps the focus through a click on the list.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  typed.addEventListener("blur", close);
  typed.addEventListener("click", close);
  typed.addEventListener("input", (event) => {
    // Only a person's typing makes an InputEvent.
    if (!(event instanceof InputEvent)) return close();
    offer = candidatesFor(typed.value.slice(0, typed.selectionEnd), typed.name === "measure");
    offer.candidates = offer.candidates.slice(0, MOST);
    chosen = 0;
    draw();
  });
  // A phone's keyboard sends no key for Enter.
  typed.addEventListener("beforeinput", (event) => {
    if (event.inputType !== "insertLineBreak") return;
    event.preventDefault();
    if (offer.candidates.length > 0) take(offer.candidates[chosen]);
    else typed.form?.requestSubmit();
  });
  typed.addEventListener("keydown", (event) => {
    const { key } = event;
    const count = offer.candidates.length;
    const step = { ArrowDown: 1, ArrowUp: count - 1 }[key];
    if (event.isComposing || event.shiftKey) return;
    if (count > 0 && step !== undefined) {
      chosen = (chosen + step) % count;
      draw();
    } else if (count > 0 && key === "Tab") {
      take(offer.candidates[chosen]);
    } else {
      if (["Escape", "ArrowLeft", "ArrowRight", "Home", "End"].includes(key)) close();
      return;
    }
    event.preventDefault();
  });
}
