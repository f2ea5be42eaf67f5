// The take's clock, in seconds: the page's own, set by the computer when the page joins.

const SLEPT_MS = 500;
const LONGEST_SLEEP_MS = 86_400_000;

export class Clock {
  #origin;
  #lead = Date.now() - performance.now();
  #latest = 0;

  constructor(seconds) {
    this.#origin = 1000 * seconds - performance.now();
  }

  /** The take's time for one of the page's, in milliseconds. */
  at(pageTime) {
    // The page's clock stands still while a headset sleeps, and the calendar does not.
    const slept = Date.now() - performance.now() - this.#lead;
    if (Math.abs(slept) > SLEPT_MS) {
      this.#lead += slept;
      this.#origin += Math.min(Math.max(slept, 0), LONGEST_SLEEP_MS);
    }
    const seconds = Math.max(0, (this.#origin + pageTime) / 1000);
    this.#latest = Math.max(this.#latest, seconds);
    return seconds;
  }

  /** No earlier than any time that was given out, though a frame's lies a little ahead. */
  now() {
    this.at(performance.now());
    return this.#latest;
  }
}
