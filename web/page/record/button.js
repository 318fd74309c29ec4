// The report button and its form. The game sees none of their events, and they are not recorded.

import { visit } from "../common/visit.js";

const CONTROL = "font:inherit;min-width:44px;min-height:44px;";

/**
 * Styles are set through the object model, which a page's content security policy allows.
 * @param {string} tag @param {string} style @param {object} properties @param {(Node | string)[]} children @returns {any}
 */
function make(tag, style, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.style.cssText = style;
  element.append(...children);
  return element;
}

/**
 * @param {string} corner Such as "bottom-right".
 * @param {(text: string, time: number) => string} report Gives the reference.
 * @returns {(event: Event) => boolean} Handles an event if it is the button's or the form's.
 */
export function addReportButton(corner, report) {
  const title = "Report a problem";
  const place = corner.replace("-", ":8px;");
  const open = make(
    "button",
    `${CONTROL}position:fixed;${place}:8px;z-index:99999;border:1px solid;border-radius:50%;background:#000a;color:#fff`,
    { title, ariaLabel: title },
    "⚑",
  );
  const text = make("textarea", `${CONTROL}display:block;width:min(320px,70vw)`, { rows: 3 });
  const question = make("label", "", {}, "What went wrong?", text);
  const status = make("p", "", { role: "status" });
  const [send, close] = ["Send", "Close"].map((label) => make("button", `${CONTROL}padding:0 16px`, {}, label));
  const dialog = make("dialog", "border-radius:8px", { ariaLabel: title }, question, status, send, " ", close);
  const host = make("tidemark-report", "all:initial;position:absolute;font:16px system-ui", {});
  host.attachShadow({ mode: "open" }).append(open, dialog);
  // Outside the body it is in none of the game's own elements.
  document.addEventListener("DOMContentLoaded", () => document.documentElement.append(host));

  /** The game goes on while the player types, so a report is about the moment at which the form opened. */
  let openedAt = 0;

  /** @param {boolean} asking @param {string} message */
  function show(asking, message) {
    question.hidden = !asking;
    send.hidden = !asking;
    status.textContent = message;
  }

  /** @param {unknown} clicked */
  function onClick(clicked) {
    if (clicked === open) {
      openedAt = visit.now;
      text.value = "";
      show(true, "A replay of your game is sent with it.");
      dialog.showModal();
    } else if (clicked === send && !send.hidden) {
      show(false, `Thank you. Your reference is ${report(text.value, openedAt)}.`);
      close.focus();
    } else if (clicked === close) dialog.close();
  }
  // The button would get the focus back, and with it the keys that are meant for the game.
  dialog.addEventListener("close", () => open.blur());

  return (event) => {
    const path = event.composedPath();
    if (!path.includes(host)) return false;
    event.stopImmediatePropagation();
    if (event.type === "click") onClick(path[0]);
    return true;
  };
}
