// The page in which a server's Chromium reruns a visit. It opens the fenced frame as the viewer does.

/**
 * Gives what the player finds, or why there is nothing.
 * @param {{address: string, width: number, height: number, task: import("./main.js").Task, stallMs: number}} given
 */
function rerun({ address, width, height, task, stallMs }) {
  return new Promise((resolve) => {
    const frame = Object.assign(document.createElement("iframe"), { name: JSON.stringify(task), width, height });
    frame.sandbox.add("allow-scripts");
    frame.src = address;
    let timer = 0;

    /** @param {string} message */
    const fail = (message) => resolve({ type: "failed", message });

    function expectMore() {
      clearTimeout(timer);
      timer = setTimeout(fail, stallMs, `the page crashed, or stopped answering for ${stallMs / 1000} s`);
    }

    /** @param {MessageEvent} event */
    function connect({ source, ports: [port] }) {
      if (source !== frame.contentWindow || !port) return;
      removeEventListener("message", connect);
      port.onmessage = ({ data }) => (data.type === "alive" ? expectMore() : resolve(data));
    }

    addEventListener("message", connect);
    frame.onload = () => {
      frame.onload = () => fail("the page tried to go to another address");
    };
    document.body.append(frame);
    expectMore();
  });
}

Object.assign(window, { rerun });
