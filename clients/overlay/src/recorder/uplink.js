// Sends a tape's batches until the daemon has them all. The daemon ignores repeats, so after any
// doubt the answer is to send again from the last acknowledgement.
import { DaemonError } from "./daemon.js";

const SEND_EVERY_MS = 500;
const MOST_PAUSE_MS = 4000;
const MOST_BODY_BYTES = 1 << 20;
const MOST_PARTING_BYTES = 60_000; // a page's requests that outlive it share 64 KiB
const HEADER_BYTES = 32;
const [STORED, RESEND, LATER] = [0, 1, 2];

/**
 * "sending" while all is well, and "stored" once the daemon has the ended run. The other states
 * come with a reason. `lost` counts the samples that were dropped.
 * @typedef {object} Link
 * @property {"sending" | "stored" | "away" | "blocked" | "refused"} state
 * @property {string} reason
 * @property {number} waitingBytes
 * @property {number} lost
 */

export class Uplink {
  #tape;
  #daemon;
  #ended = false;
  #stored = false;
  /** @type {DaemonError | undefined} */
  #failure;
  #pauseMs = SEND_EVERY_MS;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #latest = Promise.resolve(true);

  /** @param {import("./tape.js").Tape} tape @param {import("./daemon.js").Daemon} daemon */
  constructor(tape, daemon) {
    this.#tape = tape;
    this.#daemon = daemon;
    this.#sendIn(0);
  }

  /** Whether it will send no more. */
  get done() {
    return this.#stored || Boolean(this.#failure?.final);
  }

  /** @returns {Link} */
  get link() {
    return {
      state: this.#stored ? "stored" : (this.#failure?.state ?? "sending"),
      reason: this.#failure?.message ?? "",
      waitingBytes: this.#tape.call("waiting_bytes"),
      lost: this.#tape.call("lost"),
    };
  }

  /** Tries now, after any try that is under way. True if the daemon has everything so far. */
  send() {
    return (this.#latest = this.#latest.then(() => this.#try()));
  }

  /** Sends now, unless a try is under way or the last one failed. */
  hurry() {
    if (this.#timer === undefined || this.#failure) return;
    this.#stopTimer();
    this.send();
  }

  /** @param {boolean} interrupted */
  end(interrupted) {
    this.#tape.call("end", Number(interrupted));
    this.#ended = true;
  }

  /** For a page that is going away: one last request, whose answer nobody will read. */
  part() {
    this.#tape.call("flush");
    const body = this.#tape.bytes("waiting", MOST_PARTING_BYTES);
    if (this.done || !body.length) return;
    this.#daemon.post(body, { keepalive: true, signal: null }).catch(() => {});
  }

  /** @param {string} reason */
  giveUp(reason) {
    this.#failure = new DaemonError("refused", reason, true);
  }

  /** @param {number} delayMs */
  #sendIn(delayMs) {
    this.#timer = setTimeout(() => this.send(), delayMs);
    // Under Node, a run that nobody waits for must not keep the program alive.
    /** @type {any} */ (this.#timer).unref?.();
  }

  #stopTimer() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  async #try() {
    this.#stopTimer();
    if (this.done) return this.#stored;
    try {
      await this.#deliver();
      this.#failure = undefined;
      this.#pauseMs = SEND_EVERY_MS;
    } catch (error) {
      const failure = error instanceof DaemonError ? error : new DaemonError("away", String(error));
      if (!this.done) this.#failure = failure;
      this.#pauseMs = Math.min(2 * this.#pauseMs, MOST_PAUSE_MS);
    }
    if (!this.done) this.#sendIn(this.#pauseMs);
    return !this.#failure;
  }

  async #deliver() {
    const tape = this.#tape;
    const ended = this.#ended;
    tape.call("flush");
    // After a failure, a ping finds out cheaply whether the daemon is back and what it has.
    if (this.#failure || !tape.call("waiting_bytes")) await this.#post(tape.bytes("ping"));
    // What is recorded meanwhile waits for the next turn, or a busy page would never get an answer.
    for (let left = tape.call("waiting_bytes"); left > 0;) {
      const body = tape.bytes("waiting", MOST_BODY_BYTES);
      const sequence = await this.#post(body);
      if (sequence < readMessages(body.buffer).slice(-1)[0].sequence)
        throw new DaemonError("away", "The daemon did not store all that it was sent.");
      left -= body.length;
    }
    this.#stored = ended;
  }

  /** Gives the last batch that the daemon has. @param {Uint8Array<ArrayBuffer>} body */
  async #post(body) {
    const replies = readMessages(await this.#daemon.post(body));
    if (!replies.length)
      throw new DaemonError("away", `What answers at ${this.#daemon.url} is not samegeard.`);
    for (const reply of replies) this.#hear(reply);
    return replies[replies.length - 1].sequence;
  }

  /** @param {ReturnType<typeof readMessages>[0]} reply */
  #hear({ status, sequence, rest }) {
    if (status !== STORED && status !== RESEND) {
      const text = new TextDecoder().decode(rest);
      if (status === LATER) throw new DaemonError("away", `The daemon cannot write now: ${text}`);
      throw new DaemonError("refused", `The daemon refused the run: ${text}`, true);
    }
    if (this.#tape.call("acknowledge", sequence) || status === STORED) return;
    const reason = "The run was deleted from the daemon, or the daemon now has another database.";
    throw new DaemonError("refused", reason, true);
  }
}

/** The wire messages at the start of `buffer`. @param {ArrayBuffer} buffer */
function readMessages(buffer) {
  const view = new DataView(buffer);
  const messages = [];
  for (let at = 0, size; at + HEADER_BYTES <= buffer.byteLength; at += size) {
    size = view.getUint32(at + 8, true);
    const isGear = view.getUint32(at) === 0x47454152;
    if (!isGear || size < HEADER_BYTES || at + size > buffer.byteLength) break;
    const rest = new Uint8Array(buffer, at + HEADER_BYTES, size - HEADER_BYTES);
    messages.push({ status: view.getUint8(at + 6), sequence: view.getUint32(at + 12, true), rest });
  }
  return messages;
}
