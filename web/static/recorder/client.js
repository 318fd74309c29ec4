// Describes the browser and the device for a start line.

// Each list maps a pattern of the user agent to a name. The first one found wins, since Edge also says "Chrome" and
// Android also says "Linux".
const BROWSERS = {
  "Edg(?:A|iOS)?": "Edge",
  "OP[RTX]": "Opera",
  SamsungBrowser: "Samsung Internet",
  YaBrowser: "Yandex",
  "Firefox|FxiOS": "Firefox",
  "; wv\\).*Chrome": "WebView",
  "Chrome|CriOS": "Chrome",
  Version: "Safari",
};
const SYSTEMS = {
  Android: "Android",
  "iPhone|iPad": "iOS",
  Windows: "Windows",
  Mac: "macOS",
  CrOS: "CrOS",
  Linux: "Linux",
};

/** The shorter side of the smallest tablet, in CSS pixels. */
const MIN_TABLET_PIXELS = 600;

/** Gives a name, and its version if there is one. @param {Record<string, string>} names */
function findInUserAgent(names) {
  for (const [pattern, name] of Object.entries(names)) {
    const match = navigator.userAgent.match(`(?:${pattern})[/ ]?(\\d*)`);
    if (match) return [name, match[1]];
  }
  return ["Other"];
}

function system() {
  const [name] = findInUserAgent(SYSTEMS);
  // An iPad says that it is a Mac, but no Mac has a touch screen.
  return name === "macOS" && navigator.maxTouchPoints > 1 ? "iOS" : name;
}

/** @param {string} os */
function deviceKind(os) {
  if (/compatible;|\+http/.test(navigator.userAgent)) return "crawler";
  // An iPad's pointer is fine while it has a trackpad.
  if (os !== "iOS" && !matchMedia("(pointer: coarse)").matches) return "desktop";
  return Math.min(screen.width, screen.height) < MIN_TABLET_PIXELS ? "phone" : "tablet";
}

export function describeClient() {
  const os = system();
  return {
    browser: findInUserAgent(BROWSERS).join(" ").trim(),
    os,
    device: deviceKind(os),
    width: innerWidth,
    height: innerHeight,
    pixel_ratio: Math.round(devicePixelRatio * 100) / 100,
  };
}
