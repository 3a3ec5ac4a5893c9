// Times passes on one device, with a ring of timestamp pairs and a few buffers to read them back.
//
// Readings are resolved in submits of our own, several frames' worth at a time. Nothing here waits
// for the GPU: while every buffer is on its way the ring fills, and then readings are lost.
import { GpuClock } from "./clock.js";

export const LOST = -1;

/** Two timestamps each, in the largest query set that WebGPU allows. */
const SLOTS = 2048;
const SLOT_BYTES = 16;
const RING_BYTES = SLOTS * SLOT_BYTES;
const READ_BUFFERS = 8;
/** A read-back wakes two processes, which costs more than timing many passes does. */
const READ_AFTER_MS = 125;
const READ_AFTER_PASSES = SLOTS / 2;
/** Longer than any driver lets a pass run, so the counter must have jumped. */
const MAX_PASS_NS = 60e9;
const COARSE_WARNING =
  "The browser rounds GPU times down to steps of 65,536 ns, so only means are exact. " +
  "For exact times, start Chrome with --enable-webgpu-developer-features.";

/**
 * @typedef {object} Timing
 * @property {number} slot its place in the ring, or -1
 * @property {number} borrowed which ends lie in the page's own query set: 1 the first, 2 the last
 * @property {number} frame
 * @property {boolean} [isSubmitted]
 * @property {boolean} [isSpoiled] another pass may have written to its slot
 * @property {(startNs: number, durationNs: number) => void} deliver
 */

export class PassTimer {
  /** @type {(Timing | undefined)[]} */
  #owners = new Array(SLOTS).fill(undefined);
  #next = 0;
  /** @type {Timing[]} submitted, and not yet resolved */
  #waiting = [];
  /** @type {Set<Promise<void>>} */
  #reads = new Set();
  #isScheduled = false;
  #isClosed = false;

  #hook;
  #device;
  #writes;
  #resolved;
  #borrowed;
  #scratch;
  #idleBuffers;

  /**
   * Makes all that it will ever need before the page has the device, so that no error of ours can
   * land in a scope of the page's. Gives undefined if the device cannot spare it.
   * @param {import("./hook.js").Hook} hook
   * @param {GPUDevice} device
   */
  static async open(hook, device) {
    /** @type {GPUErrorFilter[]} */
    const filters = ["validation", "out-of-memory", "internal"];
    for (const filter of filters) device.pushErrorScope(filter);
    const timer = new PassTimer(hook, device);
    const errors = await Promise.all(filters.map(() => device.popErrorScope().catch(() => true)));
    return errors.some(Boolean) ? undefined : timer;
  }

  /**
   * @param {import("./hook.js").Hook} hook
   * @param {GPUDevice} device
   */
  constructor(hook, device) {
    const { QUERY_RESOLVE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
    const label = "samegear";
    /** @type {(size: number, usage: number) => GPUBuffer} */
    const buffer = (size, usage) => device.createBuffer({ label, size, usage });
    const querySet = device.createQuerySet({ label, type: "timestamp", count: 2 * SLOTS });
    this.#hook = hook;
    this.#device = device;
    this.#writes = Array.from({ length: SLOTS }, (_, slot) => ({
      querySet,
      beginningOfPassWriteIndex: 2 * slot,
      endOfPassWriteIndex: 2 * slot + 1,
    }));
    this.#resolved = buffer(RING_BYTES, QUERY_RESOLVE | COPY_SRC);
    this.#borrowed = buffer(RING_BYTES, COPY_DST | COPY_SRC);
    this.#scratch = buffer(8, QUERY_RESOLVE | COPY_SRC);
    this.#idleBuffers = Array.from({ length: READ_BUFFERS }, () =>
      buffer(2 * RING_BYTES, COPY_DST | MAP_READ),
    );
    this.clock = new GpuClock(4 * SLOTS, () => hook.recorder.warn(COARSE_WARNING));
  }

  /**
   * Gives `timing` a slot, and returns the timestampWrites for it, unless the ring is full. A slot
   * whose pass was encoded in an earlier frame and never submitted is taken back.
   * @param {Timing} timing
   */
  claim(timing) {
    const slot = this.#next;
    if (this.#owners[slot]?.isSubmitted) this.#read();
    const owner = this.#owners[slot];
    if (this.#isClosed || owner?.isSubmitted) return undefined;
    this.#next = (slot + 1) % SLOTS;
    if (owner?.frame === timing.frame) return undefined;
    this.#owners[slot] = timing;
    timing.slot = slot;
    return this.#writes[slot];
  }

  /**
   * Copies one timestamp out of the page's query set, before the page can write over it.
   * @param {GPUCommandEncoder} encoder the page's, just after the pass
   * @param {Timing} timing
   * @param {0 | 1} end
   * @param {GPUQuerySet} querySet
   * @param {number} index
   */
  borrow(encoder, timing, end, querySet, index) {
    const offset = timing.slot * SLOT_BYTES + 8 * end;
    encoder.resolveQuerySet(querySet, index, 1, this.#scratch, 0);
    encoder.copyBufferToBuffer(this.#scratch, 0, this.#borrowed, offset, 8);
    timing.borrowed |= 1 << end;
  }

  /**
   * Writes one timestamp with an empty pass, for an end that the page's own writes leave out.
   * @param {GPUCommandEncoder} encoder the page's, just before or after the pass
   * @param {Timing} timing
   * @param {0 | 1} end
   */
  mark(encoder, timing, end) {
    const { querySet } = this.#writes[timing.slot];
    const key = end ? "beginningOfPassWriteIndex" : "endOfPassWriteIndex";
    const timestampWrites = { querySet, [key]: 2 * timing.slot + end };
    this.#hook.unhooked(() => encoder.beginComputePass({ timestampWrites }).end());
  }

  /** @param {Timing} timing is delivered once, at once if it has no slot */
  submitted(timing) {
    const owner = this.#owners[timing.slot];
    if (owner !== timing || this.#isClosed) {
      if (owner) owner.isSpoiled = true;
      return this.#deliver(timing, NaN, NaN);
    }
    timing.isSubmitted = true;
    this.#waiting.push(timing);
    if (this.#waiting.length >= READ_AFTER_PASSES) this.#read();
    else this.#schedule();
  }

  /** Resolves once all that has been submitted is delivered. */
  async drained() {
    if (!this.#idleBuffers.length) await Promise.race(this.#reads);
    this.#read();
    await Promise.all(this.#reads);
  }

  /** For a lost device. What it still owed is lost with it. */
  close() {
    this.#isClosed = true;
    for (const timing of this.#waiting.splice(0)) this.#deliver(timing, NaN, NaN);
  }

  #schedule() {
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    setTimeout(() => {
      this.#isScheduled = false;
      this.#read();
    }, READ_AFTER_MS);
  }

  /** Sends the waiting timings on their way back, if a buffer is free. */
  #read() {
    const timings = this.#waiting;
    const buffer = timings.length ? this.#idleBuffers.pop() : undefined;
    if (!buffer) return;
    this.#waiting = [];
    // The queue runs in order, so whatever reuses these slots comes after their resolve.
    for (const { slot } of timings) this.#owners[slot] = undefined;
    const read = this.#fetch(timings, buffer).then(() => {
      this.#reads.delete(read);
      this.#idleBuffers.push(buffer);
      if (this.#idleBuffers.length === 1) this.#read();
    });
    this.#reads.add(read);
  }

  /**
   * @param {Timing[]} timings
   * @param {GPUBuffer} buffer
   */
  async #fetch(timings, buffer) {
    const range = rangeOf(timings);
    try {
      this.#hook.unhooked(() => this.#resolve(range, buffer));
      await buffer.mapAsync(GPUMapMode.READ, 0, range.mappedBytes);
      const words = new Uint32Array(buffer.getMappedRange(0, range.mappedBytes));
      for (const timing of timings) {
        const startNs = this.#stamp(words, range, timing, 0);
        this.#deliver(timing, startNs, this.#stamp(words, range, timing, 1));
      }
      buffer.unmap();
      this.#hook.recorder.timingsArrived();
    } catch {
      // Mapping fails when the device is lost.
      for (const timing of timings) this.#deliver(timing, NaN, NaN);
    }
  }

  /**
   * Fills `buffer` with our timestamps of a range of slots, then with the borrowed ones.
   * @param {Range} range
   * @param {GPUBuffer} buffer
   */
  #resolve({ first, count, borrows }, buffer) {
    const bytes = count * SLOT_BYTES;
    const encoder = this.#device.createCommandEncoder({ label: "samegear" });
    encoder.resolveQuerySet(this.#writes[0].querySet, 2 * first, 2 * count, this.#resolved, 0);
    encoder.copyBufferToBuffer(this.#resolved, 0, buffer, 0, bytes);
    if (borrows)
      encoder.copyBufferToBuffer(this.#borrowed, first * SLOT_BYTES, buffer, bytes, bytes);
    this.#device.queue.submit([encoder.finish()]);
  }

  /**
   * @param {Uint32Array} words
   * @param {Range} range
   * @param {Timing} timing
   * @param {0 | 1} end
   */
  #stamp(words, { first, count }, { slot, borrowed }, end) {
    const half = (borrowed >> end) & 1;
    const word = 4 * (slot - first + half * count) + 2 * end;
    return this.clock.read(2 * (slot + half * SLOTS) + end, words[word], words[word + 1]);
  }

  /**
   * @param {Timing} timing
   * @param {number} startNs
   * @param {number} endNs
   */
  #deliver(timing, startNs, endNs) {
    const durationNs = endNs - startNs;
    try {
      if (durationNs >= 0 && durationNs < MAX_PASS_NS && !timing.isSpoiled)
        timing.deliver(startNs, durationNs);
      else timing.deliver(NaN, LOST);
    } catch (error) {
      this.#hook.fault(error);
    }
  }
}

/** @typedef {ReturnType<typeof rangeOf>} Range */

/**
 * The slots from the lowest to the highest of some timings.
 * @param {Timing[]} timings
 */
function rangeOf(timings) {
  let first = SLOTS;
  let last = 0;
  let borrows = false;
  for (const { slot, borrowed } of timings) {
    first = Math.min(first, slot);
    last = Math.max(last, slot);
    borrows ||= borrowed !== 0;
  }
  const count = last + 1 - first;
  return { first, count, borrows, mappedBytes: count * SLOT_BYTES * (borrows ? 2 : 1) };
}
