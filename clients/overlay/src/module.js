// The ES module. Importing it installs the overlay, so it must come before the first use of WebGPU.
import { install } from "./api.js";
import { givenOptions } from "./options.js";

/** @typedef {import("./options.js").Options} Options */
/** @typedef {import("./options.js").Fields} Fields */
/** @typedef {import("./recording.js").Recording} Recording */
/** @typedef {import("./recording.js").Outcome} Outcome */

// @ts-expect-error The build makes this file. Its name is literal, for the page's bundler to follow.
const samegear = install(givenOptions(import.meta.url), () => import("./overlay-editor.js"));

export const { record, shaders, swap, stats, status, configure } = samegear;
export default samegear;
