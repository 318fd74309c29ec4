// The report button and its form. The game sees none of their events, and they are not recorded.

import { visit } from "../shared/visit.js";

const TEXT = "font:15px/1.4 system-ui,sans-serif;color:#fff;";
const CONTROL = `${TEXT}min-height:44px;padding:0 16px;border:1px solid #8793a5;border-radius:8px;cursor:pointer;`;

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
  const place = corner.split("-").map((side) => `${side}:max(6px,env(safe-area-inset-${side}));`);
  const open = make(
    "button",
    `${CONTROL}position:fixed;z-index:2147483647;width:44px;padding:0;border-radius:50%;background:#161c26b0;${place.join("")}`,
    { title: "Report a problem", ariaLabel: "Report a problem" },
    "⚑",
  );
  const text = make(
    "textarea",
    `${TEXT}font-size:16px;display:block;box-sizing:border-box;width:100%;margin:8px 0;padding:8px;background:#0b0f16;border:1px solid #8793a5;border-radius:8px`,
    { rows: 3, maxLength: 2000 },
  );
  const question = make("label", "", {}, "What went wrong?", text);
  const status = make("p", "margin:0 0 12px", { role: "status" });
  const send = make("button", `${CONTROL}background:#1d64d8;margin-right:8px`, {}, "Send");
  const close = make("button", `${CONTROL}background:none`, {}, "Close");
  const dialog = make(
    "dialog",
    `${TEXT}width:min(360px,80vw);padding:16px;border:1px solid #8793a5;border-radius:12px;background:#161c26`,
    { ariaLabel: "Report a problem" },
    question,
    status,
    send,
    close,
  );
  const host = make("tidemark-report", "all:initial;position:absolute", {});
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

  const actions = new Map([
    [
      open,
      () => {
        openedAt = visit.now;
        text.value = "";
        show(true, "A replay of your game is sent with it.");
        dialog.showModal();
      },
    ],
    [
      send,
      () => {
        if (send.hidden) return;
        show(false, `Thank you. Your reference is ${report(text.value, openedAt)}.`);
        close.focus();
      },
    ],
    [close, () => dialog.close()],
  ]);
  // The button would get the focus back, and with it the keys that are meant for the game.
  dialog.addEventListener("close", () => open.blur());

  return (event) => {
    const path = event.composedPath();
    if (!path.includes(host)) return false;
    event.stopImmediatePropagation();
    if (event.type === "click") actions.get(path[0])?.();
    return true;
  };
}
