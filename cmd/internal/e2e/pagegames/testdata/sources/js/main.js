import { shared } from "/js/shared.js";

const box = document.getElementById("box");
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const frame = () => new Promise(requestAnimationFrame);
const once = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));

for (const type of ["DOMContentLoaded", "load", "resize"]) addEventListener(type, () => see(type, document.readyState, innerWidth));
for (const type of ["pointerdown", "pointermove", "mousemove", "touchstart", "touchmove", "touchend", "click", "wheel", "transitionend"]) {
  box.addEventListener(type, (e) => {
    const touch = e.changedTouches?.[0] ?? {};
    see(type, e.clientX, e.pageY, e.offsetX, e.movementX, e.button, e.which, e.deltaY, e.timeStamp, e.touches?.length, touch.pageX, touch.identifier);
  });
}
onkeydown = (e) => see("key", e.key, e.code, e.keyCode, e.which, e.shiftKey);
document.onvisibilitychange = () => see("visibility", document.hidden);
new ResizeObserver(([entry]) => see("observer", entry.contentRect.width, box.getBoundingClientRect().width, getComputedStyle(box).width)).observe(box);
matchMedia("(orientation: landscape)").onchange = (e) => see("media", e.matches);
const interval = setInterval(() => see("interval"), 70);

function wave() {
  const view = new DataView(new ArrayBuffer(844));
  [..."RIFF....WAVEfmt "].forEach((c, i) => view.setUint8(i, c.charCodeAt(0)));
  [[4, 836], [16, 16], [20, 0x10001], [24, 8000], [28, 8000], [32, 0x80001], [36, 0x61746164], [40, 800]].forEach(([at, n]) => view.setUint32(at, n, true));
  return view.buffer;
}

const tasks = {
  async frames() { for (let i = 0; i < 20; i++) see("frame", await frame()); },
  async timers() { for (let i = 0; i < 10; i++) see("timer", await pause(i)); },
  idle: () => new Promise((resolve) => (window.requestIdleCallback ?? setTimeout)(resolve)),
  fetch: async () => (await (await fetch("/media/data.json")).json()).answer,
  missing: async () => (await fetch("media/none.json")).status,
  async request() {
    const request = new XMLHttpRequest();
    request.onreadystatechange = () => see("ready state", request.readyState);
    request.open("GET", "/media/data.json");
    request.send();
    await once(request, "load");
    return request.responseText;
  },
  async image() {
    const image = new Image();
    image.src = `/media/dot.svg?${Math.random()}`; // so that it is not in the cache
    while (!image.complete) await frame();
    const pen = document.createElement("canvas").getContext("2d");
    pen.drawImage(image, 0, 0);
    return [image.width, pen.getImageData(1, 1, 1, 1).data[0], pen.measureText("width").width];
  },
  script: () => once(document.head.appendChild(Object.assign(document.createElement("script"), { src: "js/added.js" })), "load"),
  module: async () => (await import("./lazy.js")).value + shared,
  async channel() {
    const { port1, port2 } = new MessageChannel();
    port2.postMessage("hello");
    return (await new Promise((resolve) => (port1.onmessage = resolve))).data;
  },
  async sound() {
    const audio = new AudioContext();
    return [(await audio.decodeAudioData(wave())).duration, audio.state, audio.currentTime];
  },
  async transition() { await frame(); await frame(); box.style.opacity = 0.5; },
  async prefixed() {
    await frame();
    document.forms[0].style.animation = "fade 20ms";
    return (await once(document.forms[0], "webkitAnimationEnd")).type;
  },
  busy() {
    let spins = 0;
    for (const end = Date.now() + 30; Date.now() < end; ) spins++;
    return spins;
  },
  storage() {
    localStorage.visits = Number(localStorage.visits ?? 0) + 1;
    sessionStorage.setItem("a", "b");
    return [localStorage.getItem("visits"), Object.keys(localStorage), sessionStorage.length];
  },
  chance: () => [crypto.getRandomValues(new Uint32Array(2)), crypto.randomUUID?.()],
  maths() {
    const names = "sin cos tan asin acos atan atan2 exp expm1 log log2 log10 log1p pow hypot cbrt sinh cosh tanh asinh acosh atanh".split(" ");
    return names.map((name) => Array.from({ length: 200 }, () => Math[name](2 * Math.random(), 9 * Math.random()) || 0).join()).join();
  },
  dates() {
    const summer = new Date(2031, 6, 1, 2, 30);
    summer.setHours(25);
    return [new Date().getHours(), new Date().getTimezoneOffset(), +summer, summer.getDay(), summer.toDateString(), +new Date("2031-03-01T10:00"), Intl.DateTimeFormat().resolvedOptions().timeZone, (1234.5).toLocaleString()];
  },
  device: () => [navigator.userAgent, navigator.language, navigator.maxTouchPoints, "ontouchstart" in window, devicePixelRatio, screen.width, box.offsetWidth],
};

Promise.all(Object.entries(tasks).map(async ([name, task]) => see(name, await task()))).then(() => {
  clearInterval(interval);
  document.title = "done";
});
