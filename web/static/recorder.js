// Tidemark's recorder. recorder.d.ts documents it.

/** @import * as T from "./recorder.js" */

/**
 * Stored beside a recording's lines. Changing it needs a new VERSION.
 * @typedef {{id: string, key: string, at: number, size: number, count: number, have: number, reported: number,
 *   held?: boolean, ended?: boolean, refused?: boolean}} Head
 * @typedef {{head: Head, lines: string[], saved: number, busy?: boolean, lost?: boolean, forked?: boolean,
 *   open?: boolean, most?: number}} Entry
 */

const VERSION = 2;
const MAX_SIZE = 16e6;
const MAX_RECORDINGS = 200;
const KEEP_MS = 7 * 864e5;
const BATCH_MS = 2000;

const random = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (b) => b.toString(16).padStart(2, "0")).join("");
/** @param {Head} h */
const range = (h) => IDBKeyRange.bound([h.id, 0], [h.id, Infinity]);
/** @type {Record<string, string | undefined>} */
const unsaved = {};

/** @type {(name: string, value?: string) => string | null | undefined} */
function setting(name, value) {
  try {
    if (value) localStorage.setItem(`tidemark.${name}`, value);
    return unsaved[name] ?? localStorage.getItem(`tidemark.${name}`);
  } catch {
    if (value) unsaved[name] = value;
    return unsaved[name];
  }
}

function client() {
  const agent = navigator.userAgent;
  /** @param {string} names */
  const find = (names) =>
    names
      .split(" ")
      .map((name) => RegExp(`(${name})[/ ]?(\\d*)`).exec(agent))
      .find(Boolean) ?? [];
  const [, name = "Other", version = ""] = find("Edg Firefox Chrome CriOS Version");
  const [, os = "Other"] = find("Android iPhone iPad Windows Mac CrOS Linux");
  /** @type {Record<string, string>} */
  const known = { Edg: "Edge", CriOS: "Chrome", Version: "Safari", iPhone: "iOS", iPad: "iOS", Mac: "macOS" };
  const hand = Math.min(screen.width, screen.height) < 600 ? "phone" : "tablet";
  return {
    browser: `${known[name] ?? name} ${version}`.trim(),
    os: known[os] ?? os,
    device: matchMedia("(pointer: coarse)").matches ? hand : "desktop",
    width: innerWidth,
    height: innerHeight,
    pixel_ratio: Math.round(devicePixelRatio * 100) / 100,
  };
}

/** @type {typeof T.createRecorder} */
export function createRecorder({ url = new URL("api/v1/recordings", import.meta.url).href, lazyTurns } = {}) {
  const events = new EventTarget();
  /** @type {Set<Entry>} */
  const entries = new Set();
  /** @type {Promise<IDBDatabase> | undefined} */
  let database;
  let timer = 0;
  let failures = 0;
  let notBefore = 0;
  let sending = false;

  const allowed = () => setting("uploads") !== "off";
  /** @param {Head} h */
  const last = (h) => (h.held || !allowed() ? h.reported : h.count - 1);
  /** @param {Head} h */
  const waiting = (h) => !h.refused && h.have < last(h);

  /**
   * Gives the result of the work's request once it has committed, or undefined if storage fails.
   * @param {(heads: IDBObjectStore, lines: IDBObjectStore) => any} work
   * @returns {Promise<any>}
   */
  const transact = (work) =>
    new Promise((resolve, reject) => {
      setTimeout(reject, 20000);
      database ??= new Promise((opened, failed) => {
        const request = indexedDB.open(`tidemark ${url}`, VERSION);
        request.onupgradeneeded = ({ oldVersion }) => {
          // Version 1 kept each line by itself, which reads as a run of one.
          if (!oldVersion) for (const name of ["heads", "lines"]) request.result.createObjectStore(name);
        };
        request.onerror = failed;
        request.onsuccess = () => {
          request.result.onversionchange = () => request.result.close();
          opened(request.result);
        };
      });
      database
        .then((db) => {
          const tx = db.transaction(["heads", "lines"], "readwrite");
          const request = work(tx.objectStore("heads"), tx.objectStore("lines"));
          tx.oncomplete = () => resolve(request.result ?? null);
          tx.onabort = reject;
        })
        .catch(reject);
    }).catch(() => (database = undefined));

  /** @type {(h: Head, change: (old: Head | undefined, heads: IDBObjectStore, lines: IDBObjectStore) => void) => Promise<any>} */
  const update = (h, change) =>
    transact((heads, lines) => {
      const request = heads.get(h.id);
      request.onsuccess = () => {
        try {
          change(request.result, heads, lines);
        } catch {
          heads.transaction.abort();
        }
      };
      return request;
    });

  /** @param {Entry} e */
  async function save(e) {
    if (e.busy) return;
    e.busy = true;
    // Lines that are added together are stored together.
    await 0;
    while (e.saved < e.head.count) {
      const head = { ...e.head };
      let taken = false;
      e.lost ||=
        undefined ===
        (await update(head, (old, heads, lines) => {
          taken = !!old && old.count !== e.saved;
          if (taken) return;
          const from = old?.count ?? 0;
          lines.put(e.lines.slice(from, head.count).join("\n"), [head.id, from]);
          heads.put(head, head.id);
        }));
      if (head.id !== e.head.id) continue;
      if (taken) fork(e);
      else e.saved = head.count;
    }
    e.busy = false;
    schedule(e.head.ended || e.head.reported > e.head.have || document.hidden ? 0 : BATCH_MS);
  }

  /** Another tab has gone on with this game, so this one takes a new id. @param {Entry} e */
  function fork(e) {
    const id = random();
    e.lines[0] = JSON.stringify({ ...JSON.parse(e.lines[0]), id, parent: e.head.id });
    e.head = { ...e.head, id, key: random(), have: -1 };
    e.saved = 0;
    save(e);
  }

  /** @param {Head} head @returns {Promise<Entry>} */
  async function load(head) {
    /** @type {string[]} */
    const runs = (await transact((_, store) => store.getAll(range(head)))) ?? [];
    const lines = runs.flatMap((run) => run.split("\n")).slice(0, head.count);
    return { head: { ...head, count: lines.length }, lines, saved: lines.length };
  }

  /** Takes up what other pages left, and keeps within bounds, sparing unsent lines first. */
  async function scan() {
    /** @type {Head[]} */
    const stored = (await transact((heads) => heads.getAll())) ?? [];
    /** @param {Head} h */
    const entry = (h) => [...entries].find((e) => e.head.id === h.id);
    const all = [...stored.filter((h) => !entry(h)), ...[...entries].map((e) => e.head)];
    let size = 0;
    all.sort((a, b) => +waiting(b) - +waiting(a) || b.at - a.at);
    for (const [i, h] of all.entries()) {
      size += h.size;
      const spent = (h.held || h.have >= h.count - 1) && !waiting(h) && (h.ended || Date.now() - h.at > KEEP_MS);
      if (spent || size > MAX_SIZE || i >= MAX_RECORDINGS) {
        entries.delete(/** @type {Entry} */ (entry(h)));
        transact((heads, lines) => heads.delete(h.id) && lines.delete(range(h)));
      } else if (waiting(h) && !entry(h)) {
        const e = await load(h);
        if (e.saved && !entry(h)) entries.add(e);
      }
    }
    schedule(0);
  }

  /** @param {number} ms */
  function schedule(ms) {
    events.dispatchEvent(new Event("change"));
    if (timer && (ms || failures)) return;
    clearTimeout(timer);
    timer = setTimeout(drain, Math.max(ms, notBefore - performance.now()));
  }

  async function drain() {
    timer = 0;
    const saves = [...entries].filter((e) => e.saved < e.head.count).map(save);
    // A hidden page may be closed at any moment.
    if (saves.length > 0 && !document.hidden) {
      await Promise.all(saves);
      if (notBefore > performance.now()) return schedule(0);
    }
    // Only saved lines go, so that a resumed game never contradicts the server.
    const e = [...entries].find((e) => waiting(e.head) && e.head.have < e.saved - 1);
    if (sending || !e) return;
    sending = true;
    const more = await send(e).catch(() => undefined);
    sending = false;
    // Going to the back keeps one recording from blocking the rest.
    if (entries.delete(e)) entries.add(e);
    failures = more === undefined ? failures + 1 : 0;
    const behind = more || e.head.ended || e.head.reported > e.head.have || [...entries][0] !== e;
    clearTimeout(timer);
    timer = 0;
    schedule(failures ? Math.min(2 ** failures, 120) * 500 * (1 + Math.random()) : behind ? 0 : BATCH_MS);
  }

  /** Says whether more is ready, or gives undefined to back off. @param {Entry} e */
  async function send(e) {
    const h = e.head;
    const from = Math.max(h.have, 0);
    const ready = Math.min(last(h), e.saved - 1);
    // A closing page may leave only 64 KB in flight.
    const most = e.most ?? (document.hidden ? 4e4 : 2e5);
    let text = e.lines[0];
    let to = from;
    while (to < ready && (to === from || text.length + e.lines[to + 1].length < most)) text += `\n${e.lines[++to]}`;
    const body = `${text}\n`;
    const response = await fetch(url, {
      method: "POST",
      headers: { "Content-Type": "application/x-ndjson", "X-Recording-Key": h.key },
      body,
      credentials: "omit",
      keepalive: document.hidden && new Blob([body]).size < 6e4,
      signal: AbortSignal.timeout?.(60000),
    });
    const { status } = response;
    const { have, error } = await response.json().catch(() => ({}));
    const after = response.headers.get("Retry-After");
    if (after) notBefore = performance.now() + Math.min(+after * 1000 || Date.parse(after) - Date.now() || 0, 36e5);
    const answered = Number.isInteger(have);
    let forked = false;
    if (status === 200 && answered) h.have = Math.min(have, to);
    else if (status === 409 && answered && have < from) h.have = have;
    else if (status === 409 && answered && !e.forked) forked = e.forked = true;
    else if (status === 413 || (error && [400, 403, 409, 422].includes(status))) {
      // Halving finds the line at fault and delivers those before it.
      if (to > from + 1) e.most = text.length / 2;
      else h.refused = true;
    } else return;
    const refused = h.refused || forked;
    // In a game that goes on, the next save notes what the server has.
    if (refused || !e.open || h.ended || document.hidden) {
      update(h, (old, heads) => old && heads.put({ ...old, have: Math.min(h.have, old.count - 1), refused }, h.id));
    }
    if (forked && e.head === h) fork(e);
    return h.have < ready;
  }

  /** @type {(e: Entry, lastTick: number, turns: number) => T.Recording} */
  function open(e, lastTick, turns) {
    let errors = 0;
    e.open = true;
    /** @type {(type: string, tick: number, fields?: object, lazy?: boolean) => void} */
    function add(type, tick, fields, lazy) {
      const h = e.head;
      if (h.size > MAX_SIZE) return;
      lastTick = Math.max(tick, lastTick);
      const line = JSON.stringify({ type, n: h.count, tick: lastTick, ...fields });
      if (type === "report") h.reported = h.count;
      h.ended ||= type === "end";
      h.count = e.lines.push(line);
      h.size += line.length;
      h.at = Date.now();
      entries.add(e);
      // A line that a resumed game can do without waits for the next save.
      if (lazy && e.saved && !document.hidden) {
        if (!timer || h.have === h.count - 2) schedule(BATCH_MS);
        return;
      }
      h.held ||= !allowed();
      save(e);
    }
    return {
      get id() {
        return e.head.id;
      },
      get reference() {
        return e.head.id.slice(0, 8);
      },
      get status() {
        const h = e.head;
        return h.refused ? "refused" : waiting(h) ? "queued" : last(h) < 0 ? "held" : "sent";
      },
      lines: () => e.lines.map((line) => JSON.parse(line)),
      add: (type, tick, fields) => add(type, tick, fields),
      pose: (tick, action, args = []) => add("input", tick, { action, args }, true),
      input: (tick, action, args = [], fields) => add("input", tick, { action, args, ...fields }),
      turn({ tick, piece = 0, landed, popped = 0, fallen = 0, score }, hash) {
        const fields = { turn: ++turns, piece, landed: landed?.length ? landed : null, popped, fallen, score, hash };
        add("turn", tick, fields, lazyTurns);
      },
      end: (tick, outcome, score, hash) => add("end", tick, { outcome, score, hash }),
      report(tick, { text = "", state = null, ...rest }) {
        if (JSON.stringify(state).length > 15e4) state = null;
        add("report", tick, { text: [...text].slice(0, 2000).join(""), state: state ?? undefined, ...rest });
      },
      error(tick, kind, error) {
        const { message = error, stack = "" } = Object(error);
        if (errors++ >= 20) return;
        add("error", tick, { kind, message: String(message).slice(0, 1000), stack: String(stack).slice(0, 4000) });
      },
    };
  }

  function flush() {
    clearTimeout(timer);
    timer = 0;
    if (notBefore <= performance.now()) return drain();
    for (const e of entries) save(e);
    schedule(0);
  }

  addEventListener("online", () => scan().then(flush));
  document.addEventListener("visibilitychange", () => (document.hidden ? flush() : scan()));
  scan();

  Object.defineProperty(events, "uploads", {
    get: allowed,
    set(on) {
      setting("uploads", on ? "on" : "off");
      scan();
    },
  });
  return Object.assign(/** @type {T.Recorder} */ (events), {
    flush,
    /** @param {T.Start} start */
    start(start) {
      const id = random();
      const player = setting("player") ?? setting("player", random());
      const line = JSON.stringify({ type: "start", format: 1, id, player, client: client(), ...start });
      const head = { id, key: random(), at: Date.now(), size: line.length, count: 1, have: -1, reported: -1 };
      scan();
      return open({ head, lines: [line], saved: 0 }, 0, 0);
    },
    /** @param {(start: T.Start) => boolean} matches */
    async resume(matches) {
      /** @type {Head[]} */
      const heads = (await transact((store) => store.getAll())) ?? [];
      for (const h of heads.filter((h) => !h.ended && !h.refused).sort((a, b) => b.at - a.at)) {
        const first = await transact((_, lines) => lines.get([h.id, 0]));
        if (!first || !matches(JSON.parse(first.split("\n")[0]))) continue;
        const e = await load(h);
        const lines = e.lines.map((line) => JSON.parse(line));
        if (e.saved) return open(e, lines.at(-1).tick, lines.filter((line) => line.type === "turn").length);
      }
    },
  });
}

/** @type {typeof T.capture} */
export function capture(canvas) {
  const copy = document.createElement("canvas");
  try {
    for (let side = 640; side > 60; side *= 0.75) {
      const scale = Math.min(1, side / Math.max(canvas.width, canvas.height));
      copy.width = canvas.width * scale;
      copy.height = canvas.height * scale;
      copy.getContext("2d")?.drawImage(canvas, 0, 0, copy.width, copy.height);
      const picture = copy.toDataURL("image/jpeg", 0.6);
      if (picture.length <= 64000) return picture;
    }
  } catch {
    // The canvas is empty or holds another origin's images.
  }
}

/** @type {typeof T.captureErrors} */
export function captureErrors(handler) {
  addEventListener("error", ({ error }) => error && handler(error));
  addEventListener("unhandledrejection", ({ reason }) => handler(reason));
}
