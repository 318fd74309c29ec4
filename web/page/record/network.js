// Records when the game's requests and added scripts finish, and the answers that the developer has listed.

import { wrapAccessor, wrapMethod } from "../common/patch.js";
import { ANSWER, isRecorded, withinLimit } from "../common/requests.js";
import { watch } from "../common/sources.js";
import { newName, observe, observeJSON, outside } from "../common/visit.js";
import { hold } from "./schedule.js";

/** @param {unknown} address */
function isListedAddress(address) {
  try {
    return isRecorded(new URL(`${address}`, document.baseURI), location.origin);
  } catch {
    return false;
  }
}

export function recordNetwork() {
  wrapMethod(window, "fetch", (real, self, args) => {
    const name = newName("fetch");
    const listed = isListedAddress(args[0]?.url ?? args[0]);
    async function start() {
      const response = await real.apply(self, args);
      return { response, body: listed ? await outside(() => response.clone().text()) : null };
    }
    return hold(name, start, "computed").then(({ response, body }) => {
      observeJSON("response", () => [response.status, response.headers.get("Content-Type")]);
      if (listed) observe(ANSWER, () => withinLimit(body));
      return response;
    });
  });

  /** @type {WeakSet<object>} */
  const listedRequests = new WeakSet();
  const request = XMLHttpRequest.prototype;
  wrapMethod(request, "open", (real, self, args) => {
    if (isListedAddress(args[1])) listedRequests.add(self);
    else listedRequests.delete(self);
    return real.apply(self, args);
  });
  for (const name of ["response", "responseText"]) {
    wrapAccessor(request, name, "get", (real, self) => {
      const body = real.call(self);
      if (listedRequests.has(self)) {
        const text = self.responseType === "json" ? JSON.stringify(body) : body;
        observe(ANSWER, () => (typeof text === "string" ? withinLimit(text) : null));
      }
      return body;
    });
  }

  // A rerun runs an added script in the step of its load event, so that is recorded even if nothing listens.
  /** @param {unknown} script */
  const watchScript = (script) => ["load", "error"].map((type) => watch(script, type));
  wrapAccessor(HTMLScriptElement.prototype, "src", "set", (real, self, args) => {
    watchScript(self);
    real.apply(self, args);
  });
  wrapMethod(Element.prototype, "setAttribute", (real, self, args) => {
    if (self.localName === "script" && args[0] === "src") watchScript(self);
    return real.apply(self, args);
  });
}
