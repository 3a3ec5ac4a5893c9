// Runs tests/metal/app, an ordinary Metal program, on the mock of Metal.
import assert from "node:assert/strict";
import { join, resolve } from "node:path";
import { BUILD, launch, ROOT, until } from "./daemon.js";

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

/** Ends an app's input. It must then end cleanly, and this gives what it printed. */
export async function finishApp({ child, finished }) {
  child.stdin.end();
  const { status, signal, stdout, stderr } = await finished;
  assert.deepEqual({ status, signal, stderr }, { status: 0, signal: null, stderr: "" });
  return stdout;
}

export const runApp = (scene, frames, options) => finishApp(launchApp(scene, frames, options));

/** The environment that preloads the hook, with probes off. */
export function hooked(endpoint, env = {}) {
  return { LD_PRELOAD: HOOK, SAMEGEAR_ENDPOINT: endpoint, SAMEGEAR_PROBES: "0", ...env };
}

let runs = 0;

/**
 * Runs a scene under the hook. Gives the run's summary, and the app's `stdout`.
 * With `probes` the app waits until they are built, since it could draw all its frames meanwhile.
 */
export async function recordApp(daemon, scene, frames, { env, shaders, probes } = {}) {
  const id = String(++runs).padStart(16, "0"); // it seeds the probes
  const more = probes && { SAMEGEAR_PROBES: "1", APP_HOLDS: "1" };
  const all = hooked(daemon.zmq, { SAMEGEAR_RUN: id, ...more, ...env });
  const app = launchApp(scene, frames, { env: all, shaders });
  const hasProbes = async () => {
    const { json } = await daemon.request("GET", `/runs/${id}`);
    return json.series?.some(({ kind }) => kind === "probe");
  };
  if (probes) await until(hasProbes, "the probes to be built").finally(() => app.child.stdin.end());
  const stdout = await finishApp(app);
  return { ...(await daemon.get(`/runs/${id}`)), stdout };
}
