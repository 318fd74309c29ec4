// A text area with line numbers and a mark where its fault is. Both are drawn on a copy of the text
// that lies under it and wraps as it does.

/** @import { Fault } from "./checker.js" */

export class TextEditor {
  /** @type {Fault | undefined} */
  #fault;
  #area;
  #lines;

  /** @param {HTMLTextAreaElement} area @param {HTMLElement} lines */
  constructor(area, lines) {
    this.#area = area;
    this.#lines = lines;
    area.addEventListener("input", () => this.mark(undefined));
    area.addEventListener("keydown", (event) => this.#keepIndent(event));
    this.mark(undefined);
  }

  get text() {
    return this.#area.value;
  }

  set text(text) {
    this.#area.value = text;
    this.mark(undefined);
  }

  /** @param {Fault | undefined} fault */
  mark(fault) {
    this.#fault = fault;
    this.#area.ariaInvalid = String(Boolean(fault));
    const rows = document.createDocumentFragment();
    for (const [i, text] of this.text.split("\n").entries()) {
      const row = rows.appendChild(document.createElement("div"));
      row.textContent = text;
      if (i + 1 !== fault?.line) continue;
      const { before, word, after } = split(text, fault.column);
      const mark = document.createElement("mark");
      mark.textContent = word;
      row.className = "faulty";
      row.replaceChildren(before, mark, after);
    }
    this.#lines.replaceChildren(rows);
  }

  /** Selects what is at fault. */
  goToFault() {
    if (!this.#fault?.line) return;
    const lines = this.text.split("\n");
    const { before, word } = split(lines[this.#fault.line - 1] ?? "", this.#fault.column);
    const start = [...lines.slice(0, this.#fault.line - 1), before].join("\n").length;
    this.#area.focus({ preventScroll: true });
    this.#area.setSelectionRange(start, start + word.length);
    this.#lines.querySelector(".faulty")?.scrollIntoView({ block: "nearest" });
  }

  /** @param {KeyboardEvent} event */
  #keepIndent(event) {
    if (event.key !== "Enter" || event.isComposing || event.ctrlKey || event.metaKey) return;
    const before = this.text.slice(0, this.#area.selectionStart);
    const indent = /^[ \t]*/.exec(before.slice(before.lastIndexOf("\n") + 1))?.[0];
    // This is the only way to insert text that the browser's undo can take back.
    if (document.execCommand("insertText", false, `\n${indent}`)) event.preventDefault();
  }
}

/**
 * Cuts a line round the token at a column, which counts characters and not UTF-16 units.
 * @param {string} line @param {number} column
 */
function split(line, column) {
  const before = [...line].slice(0, column - 1).join("");
  const rest = line.slice(before.length);
  const word = /^("(\\.|[^"\\])*"|[\w.+-]+|.)/u.exec(rest)?.[0] ?? "";
  return { before, word, after: rest.slice(word.length) };
}
