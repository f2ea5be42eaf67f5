// A WebXR session: count down, sample each frame, and tell the wearer what is going on.

import { Frame, SIDES } from "./frame.js";
import { routineAt } from "./routine.js";
import { Scene } from "./scene.js";

const GAP_SECONDS = 0.25;
const RATE_FRAMES = 60, SETTLING_FRAMES = 10;
const FAREWELL_MS = 2500;
const STATES = { visible: "focused", "visible-blurred": "visible", hidden: "synchronized" };

/** The time that a frame's poses are for. Not every browser says, or says it on this clock. */
const displayTime = (frame, called) =>
  Math.abs(frame.predictedDisplayTime - called) < 1000 ? frame.predictedDisplayTime : called;

const asMinutes = (seconds) =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

async function referenceSpace(session) {
  try {
    return ["local-floor", await session.requestReferenceSpace("local-floor")];
  } catch {
    return ["local", await session.requestReferenceSpace("local")];
  }
}

export class Recording {
  #session; #link; #space; #scene; #fail;
  #joined = false;
  #over = false;
  #frame = new Frame();
  #intervals = [];
  #called = NaN;
  #time = -Infinity;
  #startsAt = null;
  #endedAt = null;
  #jumped = true; // each session chooses its own origin

  constructor(session, link) {
    this.#session = session;
    this.#link = link;
  }

  /** Record until the session ends, or throw what ended it. */
  async run() {
    const session = this.#session;
    const ended = new Promise((resolve) => session.addEventListener("end", resolve));
    const failed = new Promise((_, reject) => (this.#fail = reject));
    try {
      await Promise.race([ended, failed, this.#begin().then(() => ended)]);
    } finally {
      this.#over = true;
      this.#scene?.close();
      if (this.#joined) this.#link.addEvent("session_state", "exiting");
      this.#link.seal(); // a reload may come next
      session.end().catch(() => {}); // it has mostly ended already
    }
  }

  async #begin() {
    const session = this.#session;
    const [name, space] = await referenceSpace(session);
    this.#space = space;
    this.#scene = new Scene(session, name === "local-floor", this.#fail);
    session.requestAnimationFrame(this.#onFrame);
    await this.#link.join(name);
    if (!this.#link.take || this.#over) return;
    this.#listen();
    this.#joined = true;
    const distance = (rate) => Math.abs(rate - this.#link.take.rate);
    const [nearest] = [...(session.supportedFrameRates ?? [])].sort((a, b) => distance(a) - distance(b));
    if (nearest) session.updateTargetFrameRate?.(nearest)?.catch(() => {}); // it may keep its own
  }

  #listen() {
    const session = this.#session, link = this.#link;
    const noteState = () => link.addEvent("session_state", STATES[session.visibilityState] ?? "");
    const noteSources = (sources) => {
      for (const { handedness, profiles, targetRayMode } of sources) {
        if (SIDES.includes(handedness) && targetRayMode !== "transient-pointer") {
          link.addEvent("profile", `${handedness} ${profiles[0] ?? "unknown"}`);
        }
      }
    };
    let wasFocused = this.#isFocused;
    session.addEventListener("visibilitychange", () => {
      noteState();
      if (wasFocused && !this.#isFocused) link.addEvent("focus_lost");
      wasFocused = this.#isFocused;
    });
    session.addEventListener("inputsourceschange", (event) => noteSources(event.added));
    session.addEventListener("frameratechange", () => link.addEvent("frame_rate", `${this.#rate}`));
    this.#space.addEventListener("reset", ({ transform }) => {
      const { position: p, orientation: q } = transform ?? {};
      const origin = transform ? [p.x, p.y, p.z, q.x, q.y, q.z, q.w] : [];
      link.addEvent("recentre", ["local", ...origin.map((x) => x.toFixed(6))].join(" "));
      this.#jumped = true;
      this.#scene.recentre();
    });
    noteState();
    noteSources(session.inputSources);
    if (session.enabledFeatures?.includes("hand-tracking") === false) {
      for (const side of SIDES) link.addEvent("hand_refused", side);
    }
  }

  get #isFocused() {
    return (this.#session.visibilityState ?? "visible") === "visible";
  }

  /** Frames a second: as the browser says, or else as they have been coming. */
  get #rate() {
    const median = () => [...this.#intervals].sort((a, b) => a - b)[this.#intervals.length >> 1];
    return Math.min(Math.max(this.#session.frameRate || Math.round(1000 / median()) || 1, 1), 1000);
  }

  #onFrame = (called, frame) => {
    if (this.#over) return;
    this.#session.requestAnimationFrame(this.#onFrame);
    try {
      if (called > this.#called) this.#intervals.push(called - this.#called);
      if (this.#intervals.length > RATE_FRAMES) this.#intervals.shift();
      this.#called = called;
      const viewer = frame.getViewerPose(this.#space);
      this.#frame.read(frame, this.#space, viewer, this.#session.inputSources);
      const sign = this.#advance(displayTime(frame, called));
      if (viewer) this.#scene.draw(viewer, this.#frame, { warning: this.#warning, ...sign });
    } catch (error) {
      this.#fail(error);
    }
  };

  /** Do what this frame calls for, and return what to show. */
  #advance(pageTime) {
    const link = this.#link;
    if (link.ending) {
      this.#endedAt ??= pageTime;
      if (pageTime - this.#endedAt > FAREWELL_MS) this.#session.end().catch(() => {});
      return { title: "Finished", hint: link.ending, warning: "" };
    }
    if (!this.#joined || this.#intervals.length < SETTLING_FRAMES) return { title: "Connecting" };
    const time = link.clock.at(pageTime);
    this.#startsAt ??= time + link.take.countdown;
    if (time < this.#startsAt) {
      const { part } = routineAt(link.take.recorded);
      return { state: "Get ready", title: `${Math.ceil(this.#startsAt - time)}`, hint: part.hint };
    }
    if (link.isFull) return { title: "Paused", hint: "The headset can hold no more" };
    if (time > this.#time + 1e-5) this.#sample(time);
    const { part, left, ball } = routineAt(link.take.recorded);
    return {
      state: `Recording  ${asMinutes(link.take.recorded)}`,
      isRecording: true,
      title: left < Infinity ? `${part.title}  ${Math.ceil(left)}` : part.title,
      hint: part.hint,
      ball,
    };
  }

  #sample(time) {
    const link = this.#link, take = link.take;
    if (time - this.#time <= GAP_SECONDS) take.recorded += time - this.#time;
    const { part } = routineAt(take.recorded);
    if (part.name !== take.part) link.addEvent("marker", (take.part = part.name), time);
    this.#frame.stamp(time, this.#called, this.#rate, this.#isFocused, this.#jumped);
    link.addFrame(this.#frame.bytes, time);
    this.#time = time;
    this.#jumped = false;
  }

  get #warning() {
    if (this.#link.isDown) return "The computer is out of reach. Your motion is kept.";
    return this.#frame.hasHand ? "" : "Neither hand can be seen";
  }
}
