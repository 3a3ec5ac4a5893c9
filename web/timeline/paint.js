// Lays out tracks and paints them. All lengths are CSS pixels.
import { faded } from "../charts/palette.js";
import { tick } from "../core/format.js";

/** @import { Palette } from "../charts/palette.js" */
/** @import { SeriesName, SliceRow, Timeline, Track } from "../core/types.js" */
/** @import { View } from "./view.js" */
/** @typedef {{ track: Track, top: number, rows: number }} Lane */

/**
 * @typedef {object} Scene
 * @property {CanvasRenderingContext2D} context
 * @property {Palette} colours
 * @property {Timeline} timeline
 * @property {View} view
 * @property {number} width
 * @property {number} height
 * @property {number} scroll
 * @property {string} search in lower case; other slices are greyed
 * @property {{ id: string, start_ns: number } | null} marked
 */

export const [RULER_PX, TITLE_PX, SLICE_PX] = [24, 22, 18];
const [GAP_PX, TICK_PX, LABEL_PX] = [6, 110, 24];

/** The hue and saturation of each kind. Names vary them a little. */
const TINTS = new Map([
  ["frame", [215, 12]],
  ["cpu", [205, 55]],
  ["js", [46, 75]],
  ["compile", [2, 78]],
  ["probe", [275, 40]],
]);
const GPU_TINT = [145, 45];

/**
 * A track never shrinks, so that those below it hold still while the view moves.
 * @param {Track[]} tracks
 * @param {Lane[]} earlier
 * @returns {Lane[]}
 */
export function layOut(tracks, earlier) {
  let top = RULER_PX;
  return tracks.map((track, i) => {
    const lane = { track, top, rows: Math.max(track.rows.length, earlier[i]?.rows ?? 0) };
    top = bottomOf(lane);
    return lane;
  });
}

/** @param {Lane} lane */
export function bottomOf({ top, rows }) {
  return top + TITLE_PX + rows * SLICE_PX + (rows > 0 ? GAP_PX : 0);
}

/**
 * @param {Scene} scene
 * @param {number} ns
 */
function xOf({ view, width }, ns) {
  return ((ns - view.from) / view.span) * width;
}

/**
 * @param {Scene} scene
 * @param {SeriesName | undefined} series undefined for a mix
 */
function colourOf({ colours, search }, series) {
  if (search && !series?.name.toLowerCase().includes(search)) return colours.grid;
  if (!series) return faded(colours.faint, 0.45);
  const hash = [...series.name].reduce((sum, char) => (31 * sum + char.charCodeAt(0)) % 1009, 0);
  const [hue, saturation] = TINTS.get(series.kind) ?? GPU_TINT;
  const turn = series.kind === "cpu" ? (hash % 80) - 30 : (hash % 20) - 10;
  const lightness = (colours.dark ? 29 : 77) + (hash % 7);
  return `hsl(${hue + turn} ${colours.dark ? 0.75 * saturation : saturation}% ${lightness}%)`;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} text
 * @param {number} room
 */
function shortened(context, text, room) {
  const width = context.measureText(text).width;
  return width <= room ? text : `${text.slice(0, Math.max(1, (text.length * room) / width - 2))}…`;
}

/**
 * @param {Scene} scene
 * @param {SliceRow} row
 * @param {number} y
 * @param {string[]} fills for each series, and last for a mix
 */
function paintRow(scene, row, y, fills) {
  const { context, colours, timeline, marked } = scene;
  row.start_ns.forEach((start, i) => {
    const left = Math.max(-2, xOf(scene, start));
    const right = Math.min(scene.width + 2, xOf(scene, start + row.duration_ns[i]));
    if (right < left) return;
    const index = row.series[i] ?? timeline.series.length;
    const [series, width] = [timeline.series[index], Math.max(1, right - left - 0.6)];
    context.fillStyle = fills[index];
    context.fillRect(left, y, width, SLICE_PX - 1);
    if (series?.id === marked?.id && start === marked?.start_ns)
      context.strokeRect(left, y, width, SLICE_PX - 1);
    if (!series || width < LABEL_PX) return;
    const x = Math.max(0, left) + 4;
    context.fillStyle = fills[index] === colours.grid ? colours.faint : colours.text;
    context.fillText(shortened(context, series.name, right - x - 4), x, y + SLICE_PX / 2);
  });
}

/**
 * @param {Scene} scene
 * @param {Lane} lane
 * @param {string[]} fills
 */
function paintLane(scene, { track, top }, fills) {
  const { context, colours, width, height } = scene;
  const y = top - scene.scroll;
  context.fillStyle = colours.grid;
  context.fillRect(0, y, width, 1);
  context.font = `600 11px ${colours.family}`;
  context.fillStyle = track.rows.length > 0 ? colours.text : colours.faint;
  const caveat = track.own_clock ? " (on its own clock: placed by estimate)" : "";
  context.fillText(track.name + caveat, 8, y + TITLE_PX / 2 + 1);
  context.font = `11px ${colours.family}`;
  track.rows.forEach((row, i) => {
    const rowY = y + TITLE_PX + i * SLICE_PX;
    if (rowY > 0 && rowY < height) paintRow(scene, row, rowY, fills);
  });
}

/** @param {Scene} scene */
function paintFrames(scene) {
  const { context, colours, timeline, height } = scene;
  const { number, start_ns: starts } = timeline.frames;
  starts.forEach((start, i) => {
    const x = Math.round(xOf(scene, start));
    const room = xOf(scene, starts[i + 1] ?? scene.view.to) - x;
    context.fillStyle = faded(colours.baseline, 0.07);
    if (number[i] === timeline.frame?.number) context.fillRect(x, 0, room, height);
    context.fillStyle = colours.grid;
    if (room > 12) context.fillRect(x, 0, 1, height);
    context.fillStyle = colours.faint;
    const y = RULER_PX + TITLE_PX / 2 + 1 - scene.scroll;
    if (room > 72 && x > 180) context.fillText(`frame ${number[i]}`, x + 5, y);
  });
}

/** @param {Scene} scene */
function paintRuler(scene) {
  const { context, colours, view, width } = scene;
  const rough = (view.span * TICK_PX) / width;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  context.fillStyle = colours.sunken;
  context.fillRect(0, 0, width, RULER_PX);
  context.fillStyle = colours.faint;
  for (let ns = Math.ceil(view.from / step) * step; ns < view.to; ns += step) {
    const x = Math.round(xOf(scene, ns));
    context.fillRect(x, RULER_PX - 7, 1, 7);
    context.fillText(tick(ns, step, Math.abs(view.to)), x + 4, RULER_PX / 2);
  }
}

/**
 * @param {Scene} scene
 * @param {Lane[]} lanes
 */
export function paint(scene, lanes) {
  const { context, colours, timeline, scroll, height } = scene;
  const fills = [...timeline.series, undefined].map((series) => colourOf(scene, series));
  context.font = `11px ${colours.family}`;
  [context.textBaseline, context.strokeStyle, context.lineWidth] = ["middle", colours.text, 2];
  paintFrames(scene);
  for (const lane of lanes)
    if (bottomOf(lane) > scroll && lane.top < scroll + height) paintLane(scene, lane, fills);
  paintRuler(scene);
}
