// Runs tests/metal/app, an ordinary Metal program, on the mock of Metal.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { join, resolve } from "node:path";
import { BUILD, launch, ROOT } from "./daemon.js";

/** Options for a test or suite that needs the mock. */
export const ON_MOCK = {
  skip: process.platform === "darwin" && "the mock's classes would clash with the real Metal's",
};

// Under TSan only the hook, the mock and the app are built, and the daemon is another build's.
const HOOK_BUILD = resolve(ROOT, process.env.SAMEGEAR_HOOK_BUILD ?? BUILD);

export const APP = join(HOOK_BUILD, "tests/metal/app");
export const HOOK = join(HOOK_BUILD, "libsamegear-metal.so");
export const SHADERS = join(ROOT, "tests/metal/app/shaders.metal");

/** Starts a scene of tests/metal/app/scenes.m. With 0 frames it draws until its input ends. */
export function launchApp(scene, frames, { env, shaders = SHADERS } = {}) {
  return launch(APP, [scene, String(frames), shaders], { env });
}

/** Runs a scene, which must end cleanly, and gives what it printed. */
export async function runApp(scene, frames, options) {
  const { status, signal, stdout, stderr } = await launchApp(scene, frames, options).finished;
  assert.deepEqual({ status, signal, stderr }, { status: 0, signal: null, stderr: "" });
  return stdout;
}

/** The environment that preloads the hook, with probes off. */
export function hooked(endpoint, env = {}) {
  return { LD_PRELOAD: HOOK, SAMEGEAR_ENDPOINT: endpoint, SAMEGEAR_PROBES: "0", ...env };
}

/** Runs a scene under the hook. Gives the run's summary, and the app's `stdout`. */
export async function recordApp(daemon, scene, frames, { env, shaders } = {}) {
  const id = randomBytes(8).toString("hex");
  const all = hooked(daemon.zmq, { SAMEGEAR_RUN: id, ...env });
  const stdout = await runApp(scene, frames, { env: all, shaders });
  return { ...(await daemon.get(`/runs/${id}`)), stdout };
}
