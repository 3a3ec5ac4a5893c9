// What the overlay knows now, as plain data for scripts and for the panel.
import { sentence } from "../../../web/core/format.js";
import { boundOf } from "./bound.js";

/** @import { Overlay, Parts } from "./api.js" */
/** @typedef {{ type: string, text: string }} Notice */
/** @typedef {ReturnType<typeof readStats>[number]} SeriesStats */

const DEVICE_PATIENCE_MS = 3000;
const EXACT_FLAG = "--enable-webgpu-developer-features";

/**
 * Every series, parents first. Figures are per frame, over recent frames.
 * @param {Pick<Parts, "recorder">} parts
 */
export function readStats({ recorder }) {
  /** @type {Map<number, string[]>} */
  const paths = new Map();
  return recorder.list().map(({ handle, name, kind, parent, track }) => {
    const path = [...(paths.get(parent) ?? []), name];
    paths.set(handle, path);
    return { name, path, kind, track, ...recorder.stats(handle) };
  });
}

/** @param {Overlay} overlay */
export function readStatus(overlay, costs = overlay.parts.meter.read().costs) {
  const { parts, run } = overlay;
  return {
    url: overlay.options.url,
    frame: parts.frames.index,
    budgetNs: parts.frames.budgetNs,
    costs,
    recording: parts.recorder.recording,
    run: run ? { id: run.id, url: run.url, frames: run.frames, link: { ...run.link } } : null,
    devices: parts.hook.devices.map(({ track, timestamps, stepNs, lost }) => {
      return { track, timestamps, stepNs, lost: Boolean(lost) };
    }),
    probes: { enabled: parts.probes.enabled, share: parts.probes.share },
    state: parts.probes.state(),
    bound: boundOf(costs),
    notices: notices(overlay),
  };
}

/**
 * @param {Overlay} overlay
 * @returns {Notice[]}
 */
function notices({ parts: { recorder, hook }, problems, run }) {
  const live = hook.devices.filter(({ lost }) => !lost);
  const coarse = live.find(({ timestamps, stepNs }) => timestamps && stepNs > 1000);
  const { state = "stored", reason = "", lost = 0 } = run?.link ?? {};
  const texts = {
    options: problems.join(" "),
    core: recorder.problem && sentence(recorder.problem),
    no_webgpu:
      !globalThis.navigator?.gpu &&
      "This page has no WebGPU. It needs https or localhost, and a browser that supports it.",
    no_device:
      Boolean(globalThis.navigator?.gpu) &&
      hook.devices.length === 0 &&
      performance.now() > DEVICE_PATIENCE_MS &&
      "No GPU device yet. The overlay must load before the page requests one, in the same thread.",
    no_timestamps:
      live.some(({ timestamps }) => !timestamps) &&
      "This GPU or browser gives no timestamp queries, so only CPU times are measured.",
    coarse_timestamps:
      coarse &&
      `GPU times come in steps of ${Math.round(coarse.stepNs / 1000)} µs. For exact ones, ` +
        `start Chrome with ${EXACT_FLAG}. Live A/B works without it.`,
    device_lost:
      hook.devices.length > 0 &&
      live.length === 0 &&
      "The GPU device was lost. Timing goes on when the page requests another.",
    daemon: state !== "sending" && state !== "stored" && sentence(reason || `The run is ${state}`),
    lost_samples: lost > 0 && `Samples lost from this run: ${lost}.`,
  };
  return Object.entries(texts).flatMap(([type, text]) =>
    text ? [{ type, text: String(text) }] : [],
  );
}
