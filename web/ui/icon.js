// Line icons on a 16-pixel grid. They only ever accompany a text or a label.

const PATHS = {
  faster: "M8 3v10M4 9l4 4 4-4",
  slower: "M8 13V3M4 7l4-4 4 4",
  same: "M3.5 6h9M3.5 10h9",
  inconclusive: "M5.5 5.5a2.5 2.5 0 1 1 3.6 2.2C8.4 8.1 8 8.7 8 9.7M8 12.7v.1",
  incomparable: "M3.5 6h9M3.5 10h9M10.5 3l-5 10",
  added: "M8 3.5v9M3.5 8h9",
  removed: "M3.5 8h9",
  warning: "M8 2.2l6.3 11.3H1.7zM8 6.5v3M8 11.5v.1",
  advice: "M2.5 8h10M9 4.5L12.5 8 9 11.5",
  info: "M8 1.8a6.2 6.2 0 1 0 0 12.4A6.2 6.2 0 0 0 8 1.8M8 7.5V11M8 5v.1",
  swap: "M2.5 5h10M10 2.5L12.5 5 10 7.5M13.5 11h-10M6 8.5L3.5 11 6 13.5",
  pin: "M5 2h6M6 2v4.5L4 9.5h8l-2-3V2M8 9.5V14",
  edit: "M2.5 13.5l.7-3L11 2.7 13.3 5l-7.8 7.8z",
  tick: "M3 8.5l3.5 3.5L13 4.5",
  close: "M4 4l8 8M12 4l-8 8",
  open: "M4.5 6.5L8 10l3.5-3.5",
  grip: "M6 4v.1M10 4v.1M6 8v.1M10 8v.1M6 12v.1M10 12v.1",
};

/** @typedef {keyof typeof PATHS} IconName */

const SVG = "http://www.w3.org/2000/svg";

/** @param {IconName} name */
export function icon(name) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("class", "icon");
  svg.ariaHidden = "true";
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", PATHS[name]);
  return svg;
}
