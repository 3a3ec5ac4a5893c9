// Drives tests/programs/recorder.c, a real host of the library.
import assert from "node:assert/strict";
import { createInterface } from "node:readline";
import { launch } from "./daemon.js";

const started = [];

/** For `after`: a recorder that a failed test left waiting would keep the file from ending. */
export function killRecorders() {
  for (const { child } of started) child.kill("SIGKILL");
}

export class Recorder {
  /** `clock` is "boot" or "unix"; `run` is the id of a run to join. */
  static async start(
    endpoint,
    { series = "blur", bufferBytes = 0, clock = "boot", run = "", env: more } = {},
  ) {
    const env = { SAMEGEAR_ENDPOINT: endpoint, SAMEGEAR_RUN: run, ...more };
    const args = [series, String(bufferBytes), clock];
    const recorder = Object.assign(
      new Recorder(),
      launch("tests/programs/recorder", args, { env }),
    );
    started.push(recorder);
    recorder.lines = createInterface(recorder.child.stdout)[Symbol.asyncIterator]();
    recorder.id = await recorder.#answer();
    return recorder;
  }

  async #answer() {
    const { value, done } = await this.lines.next();
    if (done) throw new Error(`the recorder ended: ${JSON.stringify(await this.finished)}`);
    return JSON.parse(value);
  }

  /** Gives {ok, recorded, stored, lost, connected, error}. */
  ask(command) {
    this.child.stdin.write(`${command}\n`);
    return this.#answer();
  }

  /** Records `count` frames and waits until they are stored. */
  async store(count) {
    await this.ask(`record ${count}`);
    const stats = await this.ask("flush 60000");
    assert.ok(stats.ok, stats.error);
    return stats;
  }

  /** Lets the program return from main, which it must do cleanly and in silence. */
  async exit() {
    this.child.stdin.end();
    const { status, stderr } = await this.finished;
    assert.deepEqual({ status, stderr }, { status: 0, stderr: "" });
  }

  async close() {
    const stats = await this.ask("close");
    await this.exit();
    return stats;
  }
}

/** The run's summary, or undefined while the daemon does not have it. */
export async function findRun(daemon, id) {
  const { status, json } = await daemon.request("GET", `/runs/${id}`);
  return status === 200 ? json : undefined;
}

export async function countSamples(daemon, id) {
  return (await findRun(daemon, id))?.series[0]?.count ?? 0;
}

/** Checks that the run holds the recorder's first `count` frames, each exactly once. */
export async function assertFrames(daemon, id, count) {
  const file = await daemon.get(`/runs/${id}/export`);
  const [{ frames, durations }] = file.series;
  assert.equal(file.unit, "ns");
  assert.equal(frames.length, count);
  const wrong = frames.findIndex((frame, i) => frame !== i || durations[i] !== 1000 + i);
  assert.equal(wrong, -1, `sample ${wrong} is frame ${frames[wrong]}`);
}
