// One run's buffers in the core. Each has an instance of its own, which goes when the run does.
import { startCore } from "./core.js";

export const SPOOL_BYTES = 16 << 20;
export const MAX_SOURCE_BYTES = 768 << 10;
const MAX_NAME_BYTES = 4096;

const encoder = new TextEncoder();

export class Tape {
  #core;
  #sample;

  /**
   * @param {WebAssembly.Module} module
   * @param {{run: bigint, writer: bigint, originUnixNs: bigint, spoolBytes: number}} options
   */
  constructor(module, { run, writer, originUnixNs, spoolBytes }) {
    this.#core = startCore(module, (calls) => calls.tape_bytes(spoolBytes));
    this.#sample = this.#core.calls.tape_sample;
    this.call("open", spoolBytes, run, writer, originUnixNs);
  }

  /**
   * Calls tape_NAME of core/tape.h, with any strings copied in.
   * @param {string} name
   * @param {...(number | bigint | string)} args
   */
  call(name, ...args) {
    const { calls, memory, state } = this.#core;
    let free = calls.tape_texts(state);
    const values = args.map((value, index) => {
      if (typeof value !== "string") return value;
      const limit = name === "shader" && index === 2 ? MAX_SOURCE_BYTES : MAX_NAME_BYTES;
      const room = new Uint8Array(memory, free, limit + 1);
      const { written } = encoder.encodeInto(
        value.replaceAll("\0", "\uFFFD"),
        room.subarray(0, -1),
      );
      room[written] = 0;
      free += written + 1;
      return room.byteOffset;
    });
    return calls[`tape_${name}`](state, ...values);
  }

  /**
   * A copy of the bytes that tape_NAME gives.
   * @param {"waiting" | "ping" | "all" | "ending"} name
   * @param {...number} args
   */
  bytes(name, ...args) {
    const { memory } = this.#core;
    const [start, size] = new Uint32Array(memory, this.call(name, ...args), 2);
    return new Uint8Array(memory, start, size).slice();
  }

  /**
   * @param {number} handle @param {number} frame @param {number} startNs
   * @param {number} durationNs @param {number} arm
   */
  sample(handle, frame, startNs, durationNs, arm) {
    this.#sample(this.#core.state, handle, frame, startNs, durationNs, arm);
  }
}
