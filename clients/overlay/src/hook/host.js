// The fields of a run that say where it ran.

/** The first that matches counts, since user agents also claim to be the later ones. */
const BROWSERS = {
  Edg: "Edge",
  OPR: "Opera",
  Firefox: "Firefox",
  Chrome: "Chrome",
  Version: "Safari",
};
const SYSTEMS = {
  Android: "Android",
  iPhone: "iOS",
  iPad: "iOS",
  CrOS: "ChromeOS",
  Windows: "Windows",
  Mac: "macOS",
  Linux: "Linux",
};

/**
 * User agents freeze the system's version and the browser's minor one, so neither is given.
 * @param {import("../recorder/recorder.js").Recorder} recorder
 */
export function describeHost(recorder) {
  const agent = globalThis.navigator?.userAgent ?? "";
  const browser = Object.entries(BROWSERS).find(([mark]) => agent.includes(`${mark}/`));
  const system = Object.entries(SYSTEMS).find(([mark]) => agent.includes(mark));
  recorder.set("api", "WebGPU");
  if (browser)
    recorder.set("browser", `${browser[1]} ${parseInt(agent.split(`${browser[0]}/`)[1])}`);
  if (system) recorder.set("os", system[1]);
}

/**
 * Browsers give the model only under a developer flag, and else just its family.
 * @param {Partial<GPUAdapterInfo>} info
 */
export function gpuName({ description, vendor, architecture }) {
  return description || [vendor, architecture].filter(Boolean).join(" ");
}
