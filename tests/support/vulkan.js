// Runs real Vulkan programs on lavapipe, Mesa's driver for the CPU.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

import { saved } from "./cli.js";
import { BUILD, launch, run, scratch } from "./daemon.js";

/** Options for a test or suite that needs Vulkan. */
export const ON_VULKAN = { skip: process.platform !== "linux" && "the Vulkan layer is for Linux" };

export const LAYER = join(BUILD, "libsamegear-vulkan.so");
export const EXAMPLE = join(BUILD, "samegear-vulkan-example");
export const AWKWARD = join(BUILD, "tests/vulkan/awkward");

/** The environment that puts tests/vulkan/fake below validation. */
export const ON_FAKE_GPU = {
  VK_LAYER_PATH: `/usr/share/vulkan/explicit_layer.d:${join(BUILD, "tests/vulkan")}`,
  VK_INSTANCE_LAYERS: "VK_LAYER_KHRONOS_validation:VK_LAYER_SAMEGEAR_fake_gpu",
};

const DRIVERS = "/usr/share/vulkan/icd.d";

/** The environment in which lavapipe is the only device, and our layer is off. */
export function lavapipe(env = {}) {
  const manifests = readdirSync(DRIVERS).filter((name) => name.startsWith("lvp_icd"));
  return {
    VK_ICD_FILENAMES: manifests.map((name) => join(DRIVERS, name)).join(":"),
    LP_NUM_THREADS: "1",
    NODEVICE_SELECT: "1",
    XDG_DATA_DIRS: "",
    XDG_RUNTIME_DIR: scratch(),
    ...env,
  };
}

/** The environment that turns the layer on without `record`, on lavapipe, with probes off. */
export function layered(endpoint, env = {}) {
  return lavapipe({
    XDG_DATA_DIRS: `${join(BUILD, "share")}:/usr/share`,
    SAMEGEAR_VULKAN: "1",
    SAMEGEAR_ENDPOINT: endpoint,
    SAMEGEAR_PROBES: "0",
    ...env,
  });
}

/**
 * Adds the Khronos validation layer, with its checks of synchronization. The loader puts it below
 * implicit layers, so it sees what ours does. It prints to stdout, even if the app has a messenger.
 */
export function validated(env = {}) {
  const settings = [
    "debug_action = VK_DBG_LAYER_ACTION_LOG_MSG",
    "log_filename = stdout",
    "report_flags = error,warn",
    "enables = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT",
  ].map((line) => `khronos_validation.${line}\n`);
  return {
    VK_INSTANCE_LAYERS: "VK_LAYER_KHRONOS_validation",
    VK_LAYER_SETTINGS_PATH: saved("vk_layer_settings.txt", settings.join("")),
    ...env,
  };
}

/** Asserts that a finished program ended well, and that validation had nothing to say. */
export function assertValid({ status, signal, stdout, stderr }) {
  assert.doesNotMatch(stdout + stderr, /Validation (Error|Warning)|VUID-|SYNC-HAZARD/);
  assert.deepEqual({ status, signal }, { status: 0, signal: null }, stdout + stderr);
}

/** Runs a program under the layer and validation. Gives the run's summary, and its `stdout`. */
export async function recordVulkan(daemon, program, args, env = {}) {
  const id = randomBytes(8).toString("hex");
  const all = layered(daemon.zmq, validated({ SAMEGEAR_RUN: id, ...env }));
  const result = await run(program, args, { env: all });
  assertValid(result);
  return { ...(await daemon.get(`/runs/${id}`)), stdout: result.stdout };
}

/** What a program of the system's needs to load a layer that was built with ASan. */
export function sanitizerRuntime() {
  const libraries = execFileSync("ldd", [LAYER], { encoding: "utf8" });
  const runtime = libraries.match(/=> (\S*libasan\S*)/)?.[1];
  if (!runtime) return {};
  return { LD_PRELOAD: runtime, ASAN_OPTIONS: `${process.env.ASAN_OPTIONS ?? ""}:detect_leaks=0` };
}

/** Starts an X server that shows nothing. Gives its `DISPLAY`, and `stop`. */
export async function startXvfb() {
  const args = ["Xvfb", "-displayfd", "1", "-screen", "0", "320x240x24", "-nolisten", "tcp"];
  const { child, finished } = launch("/usr/bin/env", [...args, "-extension", "GLX", "-noreset"]);
  const number = await Promise.race([
    once(createInterface(child.stdout), "line").then(([line]) => line),
    finished.then(({ stderr }) => assert.fail(`Xvfb did not start: ${stderr}`)),
  ]);
  const stop = () => (child.kill("SIGTERM"), finished);
  return { DISPLAY: `:${number}`, stop };
}
