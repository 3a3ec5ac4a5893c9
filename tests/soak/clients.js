// Clients whose every sample can be checked afterwards: frame F lasts durationOf(F).
import { end, field, readReplies, samples, series, Writer } from "../support/wire.js";

/** Noise of 20 bits, so that samples take about the room that real ones do. */
function durationOf(frame) {
  const mixed = Math.imul(frame ^ (frame >>> 7), 0x9e3779b1);
  return 1_000_000 + (Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 12);
}

export function columns(first, count) {
  const frames = Array.from({ length: count }, (_, i) => first + i);
  return { frames, durations: frames.map(durationOf) };
}

export const runFile = (count) => ({
  unit: "ns",
  series: [{ name: "blur", ...columns(0, count) }],
});

/** How a stored run differs from the first `count` frames, as {lost, doubled, wrong}. */
export async function audit(daemon, id, count, expected = durationOf) {
  const { frames, durations } = (await daemon.get(`/runs/${id}/export`)).series[0];
  const distinct = new Set(frames);
  return {
    lost: count - [...distinct].filter((frame) => frame < count).length,
    doubled: frames.length - distinct.size,
    wrong: frames.filter((frame, i) => frame >= count || durations[i] !== expected(frame)).length,
  };
}

/** A live run of `length` batches of `size` samples each. Any batch can be made again. */
export class LiveRun extends Writer {
  constructor(benchmark, size, length) {
    super();
    Object.assign(this, { benchmark, size, length });
  }

  get isOver() {
    return this.sequence === this.length;
  }

  numbered(sequence) {
    return this.batch(
      sequence,
      ...(sequence === 1 ? [field("benchmark", this.benchmark), series(1, "blur")] : []),
      samples(1, columns((sequence - 1) * this.size, this.size)),
      ...(sequence === this.length ? [end()] : []),
    );
  }

  /** Sends the batch after the last that was acknowledged, and gives the reply. */
  async advance(exchange) {
    const reply = await exchange(this.numbered(this.sequence + 1));
    if (reply.status === "stored") this.sequence++;
    return reply;
  }

  async mustAdvance(exchange) {
    const { status, text } = await this.advance(exchange);
    if (status !== "stored") throw new Error(`batch ${this.sequence + 1}: ${status}: ${text}`);
  }
}

export async function expect(status, daemon, method, path, options) {
  const reply = await daemon.request(method, path, options);
  if (reply.status !== status) throw new Error(`${method} ${path}: ${reply.status} ${reply.text}`);
  return reply;
}

/** An `exchange` that posts its batch, as the overlay does. */
export const overHttp = (daemon) => async (body) =>
  readReplies((await expect(200, daemon, "POST", "/batches", { body })).bytes)[0];

/** Runs `work` with an `exchange` over a ZeroMQ connection of its own. */
export async function overZmq(daemon, work) {
  const line = new Writer(daemon.zmq);
  try {
    return await work((message) => line.exchange(message));
  } finally {
    line.close();
  }
}

export const times = (count, work) => Promise.all(Array.from({ length: count }, (_, i) => work(i)));

export const BULK_SAMPLES = 16_384;
let bulkRecord;

/** A live run without end, whose batches cost nothing to make. Each holds `records` full records. */
export class BulkRun extends LiveRun {
  constructor(benchmark, records) {
    super(benchmark, records * BULK_SAMPLES, Infinity);
    bulkRecord ??= samples(1, { durations: columns(0, BULK_SAMPLES).durations });
    this.records = Array(records).fill(bulkRecord);
  }

  numbered(sequence) {
    const head = sequence === 1 ? [field("benchmark", this.benchmark), series(1, "blur")] : [];
    return this.batch(sequence, ...head, ...this.records);
  }
}

export const countSamples = async (daemon, id) => (await daemon.get(`/runs/${id}/head`)).samples;
