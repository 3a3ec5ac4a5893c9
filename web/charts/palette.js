// The style sheet's colours and type, for canvases, which cannot read them by themselves.

const COLOURS = /** @type {const} */ ([
  "text",
  "faint",
  "grid",
  "line",
  "surface",
  "sunken",
  "baseline",
  "candidate",
  "slower",
  "faster",
  "warn",
]);

/** @typedef {(typeof COLOURS)[number]} ColourName */
/** @typedef {Record<ColourName, string> & { family: string, dark: boolean }} Palette */

export const DARK = matchMedia("(prefers-color-scheme: dark)");

/** @returns {Palette} */
export function palette() {
  const style = getComputedStyle(document.documentElement);
  const entries = COLOURS.map((name) => [name, style.getPropertyValue(`--${name}`).trim()]);
  return { ...Object.fromEntries(entries), family: style.fontFamily, dark: DARK.matches };
}

/**
 * @param {string} colour as #rrggbb
 * @param {number} opacity
 */
export function faded(colour, opacity) {
  const alpha = Math.round(255 * opacity).toString(16);
  return colour + alpha.padStart(2, "0");
}
