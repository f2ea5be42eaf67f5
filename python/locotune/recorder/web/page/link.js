// The link to the computer. A batch is kept, and sent again, until it is acknowledged as journalled.

import { Clock } from "./clock.js";
import { FRAME_BYTES } from "./frame.js";
import * as shelf from "./shelf.js";

const BATCH_FRAMES = 128, BATCH_EVENTS = 32, BATCH_SECONDS = 1;
const HELD_BYTES = 150e6; // ten minutes at 120 Hz
const REPORT_MS = 100, RETRY_MS = 250, ANSWER_MS = 5000, SILENT_MS = 1500;
const UNUSABLE = [400, 413], OVER = [403, 404, 507];

const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
export const printable = (text) => text.replace(/[^ -~]/g, "?").slice(0, 255);

/** The status and text of the answer. The status is 0 if none came. */
async function post(path, body, headers) {
  try {
    const signal = AbortSignal.timeout(ANSWER_MS);
    const response = await fetch(path, { method: "POST", body, headers, signal });
    return { status: response.status, text: await response.text() };
  } catch {
    return { status: 0, text: "" };
  }
}

/** A secret of this browser's, by which the computer knows it again after a reload. */
function deviceKey() {
  localStorage.device ??= hex(crypto.getRandomValues(new Uint8Array(16)));
  return localStorage.device;
}

export class Link {
  /** What the computer said when this page joined the take. */
  take = null;
  clock = null;
  /** Why nothing more will be sent, once that is so. */
  ending = "";

  #code = location.pathname.replaceAll("/", "");
  #outbox = [];
  #heldBytes = 0;
  #number = 0;
  #frames = new Uint8Array(BATCH_FRAMES * FRAME_BYTES);
  #count = 0;
  #since = 0;
  #events = [];
  #failingSince = Infinity;
  #joining = null;
  #wake = () => {};
  #restored = this.#restore();

  async #restore() {
    for (const batch of await shelf.leftOf(this.#code)) this.#hold(batch);
    await this.#drain();
  }

  /** Join the take, after what an earlier loading of the page left has gone in. */
  join(space) {
    return (this.#joining ??= this.#join(space).finally(() => (this.#joining = null)));
  }

  async #join(space) {
    await this.#restored;
    const browser = printable(navigator.userAgent);
    const hello = JSON.stringify({ code: this.#code, device: deviceKey(), browser, space });
    while (!this.take && !this.ending) {
      const { status, text } = await this.#post("/pair", hello);
      if (status === 200) {
        this.take = JSON.parse(text);
        this.clock = new Clock(this.take.now);
        this.#report();
      } else if (status) {
        throw new Error(text);
      } else {
        await sleep(RETRY_MS);
      }
    }
  }

  get isDown() {
    return performance.now() - this.#failingSince > SILENT_MS;
  }

  get isFull() {
    return this.#heldBytes > HELD_BYTES;
  }

  get heldFrames() {
    return this.#outbox.reduce((sum, batch) => sum + batch.frames, this.#count);
  }

  addFrame(bytes, time) {
    if (this.isFull || this.ending) return;
    if (!this.#count) this.#since = time;
    this.#frames.set(bytes, this.#count++ * FRAME_BYTES);
    if (this.#count === BATCH_FRAMES || time - this.#since > BATCH_SECONDS) this.seal();
    // A browser may slow the timers of a page that is behind its own session.
    if (time - this.#since > REPORT_MS / 1000) this.#wake();
  }

  addEvent(kind, detail = "", time = this.clock.now()) {
    if (this.ending) return;
    if (this.#events.length === BATCH_EVENTS) this.seal();
    this.#events.push([time, kind, printable(detail)]);
  }

  /** Make a batch of all that has come since the last. An empty one says that nothing has. */
  seal() {
    if (!this.take || this.ending) return;
    const sealed = this.clock.now(), frames = this.#count;
    const header = new TextEncoder().encode(JSON.stringify({ sealed, events: this.#events }));
    const body = new Uint8Array(4 + header.length + frames * FRAME_BYTES);
    new DataView(body.buffer).setUint32(0, header.length, true);
    body.set(header, 4);
    body.set(this.#frames.subarray(0, frames * FRAME_BYTES), 4 + header.length);
    const { token } = this.take;
    const batch = { code: this.#code, token, number: this.#number++, sealed, frames, body };
    this.#hold(batch);
    shelf.keep(batch);
    this.#count = 0;
    this.#events = [];
  }

  #hold(batch) {
    this.#outbox.push(batch);
    this.#heldBytes += batch.body.length;
  }

  async #report() {
    while (!this.ending) {
      this.seal();
      await this.#drain();
      await new Promise((resolve) => setTimeout((this.#wake = resolve), REPORT_MS));
    }
  }

  /** One at a time and in order, so that the computer can tell a repeat by its number. */
  async #drain() {
    while (this.#outbox.length) {
      const batch = this.#outbox[0];
      if (this.ending || (await this.#send(batch))) {
        this.#heldBytes -= this.#outbox.shift().body.length;
        shelf.drop(batch);
      } else {
        await sleep(RETRY_MS);
      }
    }
  }

  /** Whether the batch is done with. */
  async #send({ token, number, body }) {
    const sha256 = hex(new Uint8Array(await crypto.subtle.digest("SHA-256", body)));
    const query = new URLSearchParams(this.clock ? { sha256, sent: this.clock.now() } : { sha256 });
    const headers = { Authorization: `Bearer ${token}` };
    const { status, text } = await this.#post(`/batch/${number}?${query}`, body, headers);
    if (status === 200 && JSON.parse(text).ended) this.ending = "The take has ended. Thank you.";
    if (OVER.includes(status)) this.ending = text;
    return status === 200 || UNUSABLE.includes(status);
  }

  async #post(...request) {
    this.#failingSince = Math.min(this.#failingSince, performance.now());
    const answer = await post(...request);
    if (answer.status) this.#failingSince = Infinity;
    return answer;
  }
}
