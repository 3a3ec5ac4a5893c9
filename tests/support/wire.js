// A client of the wire protocol, written from schema/wire.md and sharing no code with the daemon.
import { randomBytes } from "node:crypto";
import { load } from "./packages.js";

const { Dealer } = load("zeromq");

export const STATUS = ["stored", "resend", "later", "refused", "too much"];
const KINDS = "frame command_buffer group pass draw probe cpu compile js".split(" ");
const FIELDS =
  "level locked clock_mhz memory_mhz thermal temperature_c power_w low_power throttle".split(" ");
export const NO_START = -(2n ** 63n);

export function uint(number) {
  const bytes = [];
  let rest = BigInt(number);
  for (; rest >= 128n; rest >>= 7n) bytes.push(Number(rest & 127n) | 128);
  return Buffer.from([...bytes, Number(rest)]);
}

export function int(number) {
  const n = BigInt.asIntN(64, BigInt(number));
  return uint(BigInt.asUintN(64, (n << 1n) ^ (n >> 63n)));
}

export function text(value) {
  const bytes = Buffer.from(value);
  return Buffer.concat([uint(bytes.length), bytes]);
}

function real(number) {
  const bytes = Buffer.alloc(8);
  bytes.writeDoubleLE(number);
  return bytes;
}

function column(values = []) {
  return Buffer.concat(values.map((value, i) => int(BigInt(value) - BigInt(values[i - 1] ?? 0))));
}

export function record(type, ...parts) {
  const body = Buffer.concat(parts);
  return Buffer.concat([uint(type), uint(body.length), body]);
}

export const field = (key, value) => record(1, text(key), text(value));
export const clock = (originNs) => record(2, int(originNs));
export const series = (number, name, { parent = 0, kind = "pass", flags = 0, track = "" } = {}) =>
  record(3, ...[number, parent, KINDS.indexOf(kind), flags].map(uint), text(track), text(name));
export const shader = (name, { language = "", hash = "", source = "" }) =>
  record(4, ...[name, language, hash, source].map(text));
export const uses = (number, arm, name) => record(5, uint(number), uint(arm), text(name));
export const reading = (name, start, value, end) =>
  record(7, uint(FIELDS.indexOf(name)), int(start), uint(end ? end - start + 1 : 0), real(value));
export const lost = (count) => record(8, uint(count));
export const warning = (message) => record(9, text(message));
export const end = (outcome = 0) => record(10, uint(outcome));
export const attach = (id) => record(11, uint(BigInt(`0x${id}`)));

export function samples(number, { durations, starts, frames, arms }) {
  const columns = (starts ? 1 : 0) + (frames ? 2 : 0) + (arms ? 4 : 0);
  const head = [number, durations.length, columns].map(uint);
  return record(6, ...head, ...[durations, starts, frames].map(column), Buffer.from(arms ?? []));
}

/** Samples of an interleaved pass of about 1 ms, whose modified arm does twice the work. */
export function doubledArm(number, firstFrame, count) {
  const frames = Array.from({ length: count }, (_, i) => firstFrame + i);
  const arms = frames.map((frame) => [0, 1, 1, 0, 1, 0, 0, 1][frame % 8]);
  const durations = frames.map((frame, i) => 1e6 * (1 + arms[i]) + ((frame * 7919) % 999));
  return samples(number, { durations, frames, arms });
}

const randomId = () => randomBytes(8).readBigUInt64LE() | 1n;

/** Reads the replies that stand back to back in `bytes`, each as {status, sequence, text}. */
export function readReplies(bytes) {
  if (bytes.length === 0) return [];
  const size = bytes.readUInt32LE(8);
  const reply = {
    status: STATUS[bytes[6]],
    sequence: bytes.readUInt32LE(12),
    text: bytes.subarray(32, size).toString(),
  };
  return [reply, ...readReplies(bytes.subarray(size))];
}

/** Without an endpoint it only makes batches. `socket` holds more options for ZeroMQ. */
export class Writer {
  sequence = 0;

  constructor(endpoint, { id, writer = randomId(), isImport = false, socket } = {}) {
    this.run = id ? BigInt(`0x${id}`) : randomId();
    this.id = this.run.toString(16).padStart(16, "0");
    Object.assign(this, { writer, isImport });
    if (!endpoint) return;
    this.socket = new Dealer({ linger: 0, receiveTimeout: 60_000, ...socket });
    this.socket.connect(endpoint);
  }

  batch(sequence, ...records) {
    const message = Buffer.concat([Buffer.from("GEAR"), Buffer.alloc(28), ...records]);
    message.set([1, 1, Number(this.isImport)], 4);
    message.writeUInt32LE(message.length, 8);
    message.writeUInt32LE(sequence, 12);
    message.writeBigUInt64LE(this.run, 16);
    message.writeBigUInt64LE(this.writer, 24);
    return message;
  }

  /** Sends any message, and gives the reply as {status, sequence, text}. */
  async exchange(message) {
    await this.socket.send(message);
    const [reply] = await this.socket.receive();
    return readReplies(reply)[0];
  }

  /** Sends the next batch, and gives the reply. */
  async offer(...records) {
    const reply = await this.exchange(this.batch(this.sequence + 1, ...records));
    if (reply.status === "stored") this.sequence = reply.sequence;
    return reply;
  }

  /** The same, for a batch that must be stored. */
  async send(...records) {
    const reply = await this.offer(...records);
    if (reply.status !== "stored") throw new Error(`${reply.status}: ${reply.text}`);
  }

  ping() {
    return this.exchange(this.batch(0));
  }

  close() {
    this.socket.close();
  }
}

const Z85 = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#";

/** A key in hex digits, as ZeroMQ's options take it. */
export function z85(hex) {
  const digit = (word, place) => Z85[Math.floor(parseInt(word, 16) / 85 ** place) % 85];
  return hex.replace(/.{8}/g, (word) => [4, 3, 2, 1, 0].map((i) => digit(word, i)).join(""));
}
