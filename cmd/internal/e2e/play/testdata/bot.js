// Plays the page's game by its keys, on the advice of a second machine that it keeps in step. It needs a held clock,
// and must be injected before that takes over the real frames.
{
  const realFrame = requestAnimationFrame.bind(window);
  const realNow = performance.now.bind(performance);
  const FINE_NUDGE = 25;
  const TICKS_PER_MS = 0.24;

  // Frames come faster or slower than they do for a player, so the page's timers go by its clock too.
  const [realSet, realClear] = [setTimeout, clearTimeout];
  const timers = new Map();
  let lastTimer = 1e9;
  function holdTimers() {
    window.setTimeout = (callback, ms = 0) => {
      timers.set(++lastTimer, { due: performance.now() + ms, callback });
      return lastTimer;
    };
    window.clearTimeout = (id) => timers.delete(id) || realClear(id);
  }
  function runTimers() {
    for (const [id, { due, callback }] of [...timers]) if (performance.now() >= due && timers.delete(id)) callback();
  }

  // The throttle is a thread that needs a core, and lets a frame run free while the last one is being composited there.
  const COMPOSITING_MS = 40;
  // A frame outside the browser's own would also pay for asking it to paint.
  const whenDrawn = (go) => realFrame(() => realSet(() => realSet(() => realFrame(go), COMPOSITING_MS)));

  const press = (key, shiftKey) => {
    for (const type of ["keydown", "keyup"]) dispatchEvent(new KeyboardEvent(type, { key, shiftKey }));
  };

  window.bot = {
    async join(seed, level) {
      const { loadMachine } = await import(new URL("../engine/machine.js", document.querySelector("script").src));
      this.machine = await loadMachine(document.body.dataset.module);
      this.status = this.machine.start(document.body.dataset.game, seed, level).status;
      this.aim = 0;
    },

    nudge(steps) {
      for (let i = 0; i < Math.abs(steps); i++) press(steps < 0 ? "ArrowLeft" : "ArrowRight", true);
      this.aim += FINE_NUDGE * steps;
    },

    shoot() {
      const [best] = this.machine.moves().sort((a, b) => b.worth - a.worth);
      for (const { action, args } of best?.inputs ?? []) {
        if (action === "fire") this.nudge(Math.trunc((args[0] - this.aim) / FINE_NUDGE));
        press(action === "fire" ? " " : "s");
        this.machine.input(action, action === "fire" ? [this.aim] : []);
      }
    },

    /** Runs one frame, whose length must be whole ticks. It gives the events, and the real time that the page took. */
    async frame(ms) {
      const events = [];
      for (const to = this.status.tick + Math.round(ms * TICKS_PER_MS); this.status.tick < to && !this.status.outcome; ) {
        const progress = this.machine.advance(to);
        this.status = progress.status;
        events.push(...progress.events);
      }
      const began = realNow();
      // With a real clock the page would ask for its next frame.
      realFrame(() => {});
      // The extra keeps rounding from costing the page a tick.
      await heldClock.advance(ms + 1e-6, 1000);
      const took = realNow() - began;
      runTimers();
      return { events, ms: took };
    },

    /** Shoots twice a second, until the game ends or a frame has an event that is wanted. */
    async play(wanted = () => false, frameMs = 250) {
      for (let frame = 0; !this.status.outcome; frame++) {
        if (frame % (500 / frameMs) === 0) this.shoot();
        if ((await this.frame(frameMs)).events.some(wanted)) return;
      }
    },

    /** Plays so many frames at 60 a second, and then starts the same game again. */
    async warmUp(frames, seed, level) {
      holdTimers();
      // Storage, uploads and sound get on only between tasks, but the browser also paints then, which is slow.
      let frame = 0;
      await this.time(frames, (go) => (frame++ % 10 ? go() : realSet(go)));
      const banner = document.querySelector("#banner p");
      document.querySelector("[data-do=retry]").click();
      while (banner.isConnected) {
        document.querySelector("#end[open] [data-do=end]")?.click();
        await new Promise(realFrame);
      }
      await this.join(seed, level);
    },

    async idle(ms) {
      for (let left = ms; left > 0; left -= 250) await this.frame(250);
    },

    async idleUntil(danger) {
      while (this.status.danger < danger && !this.status.outcome) await this.frame(250);
    },

    /** Plays at 60 frames a second with an aim that never rests, and times the frames in which pops play out. */
    async time(frames, pace = whenDrawn) {
      const times = [];
      for (let frame = 0, popped = -Infinity; frame < frames; frame++) {
        await new Promise(pace);
        if (frame % 30 === 0) this.shoot();
        else this.nudge(this.aim > 0 ? -1 : 1);
        const { events, ms } = await this.frame(1000 / 60);
        if (events.some(({ type }) => type === "pop")) popped = frame;
        if (frame - popped < 36) times.push(ms);
      }
      return times;
    },
  };
}
