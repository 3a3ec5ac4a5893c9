// What changed in the shaders that a pass ran.
import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { counted } from "../core/format.js";
import { panel, scroller, SIDES } from "../ui/labels.js";
import { diffLines, withContext } from "./diff.js";
import { shownRun } from "./timings.js";

/** @import { Scope } from "../core/region.js" */
/** @import { Row, Shader } from "../core/types.js" */
/** @import { Side } from "../ui/labels.js" */
/** @import { DiffLine } from "./diff.js" */
/** @import { Context } from "./evidence.js" */
/** @typedef {Shader & { name: string }} NamedShader */

const CONTEXT_LINES = 3;
const MAX_LINES = 2000;
const MAX_SHADERS = 20;
const EMBEDDING = "For a diff, compile with -g, which keeps the source in the SPIR-V.";
const OTHER_BUILD = ", but the hashes differ, as with other constants or compiler options";

/**
 * @param {AbortSignal} signal
 * @param {Context} context
 * @param {Row} row
 * @param {Side} side
 * @returns {Promise<NamedShader[]>}
 */
async function shadersOf(signal, { comparison, query, runOf }, row, side) {
  const { head, series: id } = shownRun(comparison, side, row);
  if (id === "total") return [];
  const series = (await runOf(head.id, id)).series.find((one) => one.id === id);
  const modified = query.run && side === "candidate" ? series?.modified_shaders : undefined;
  const names = modified ?? series?.shaders ?? [];
  if (names.length === 0) return [];
  const { shaders } = await get(`/runs/${head.id}/shaders`, {}, signal);
  return names.map((name) => ({ ...(Object.hasOwn(shaders, name) && shaders[name]), name }));
}

/**
 * Shaders of one name belong together, and next those whose names differ only in a hash, as in
 * lighting@0123abcd. The others are paired in the order of their listing.
 * @param {NamedShader[]} before
 * @param {NamedShader[]} after
 * @returns {(NamedShader | undefined)[][]}
 */
function paired(before, after) {
  /** @type {((name: string) => string)[]} */
  const likenesses = [(name) => name, (name) => name.replace(/@[0-9a-f]+$/, ""), () => ""];
  const [partners, left] = [new Map(), [...after]];
  for (const likeness of likenesses) {
    for (const one of before.filter((one) => !partners.has(one))) {
      const index = left.findIndex(({ name }) => likeness(name) === likeness(one.name));
      if (index >= 0) partners.set(one, left.splice(index, 1)[0]);
    }
  }
  return [...before.map((one) => [one, partners.get(one)]), ...left.map((one) => [undefined, one])];
}

/** @param {DiffLine | number} line */
function diffRow(line) {
  if (typeof line === "number")
    return h("tr", "gap", h("td", { colspan: 4 }, counted(line, "unchanged line")));
  const look = { "+": "inserted", "-": "deleted", " ": null }[line.sign];
  const cells = [line.before, line.after, line.sign].map((text) => h("td", "margin", text));
  return h("tr", look, cells, h("td", "code", line.text));
}

/** @param {(NamedShader | undefined)[]} pair */
function shaderPanel([before, after]) {
  const names = [...new Set([before?.name ?? "none", after?.name ?? "none"])].join(" → ");
  const title = ["Shader ", h("span", "mono", names)];
  const hashes = before?.hash && after?.hash && (before.hash === after.hash ? "match" : "differ");
  if ([before, after].some((one) => one && one.source === undefined)) {
    const said = `The source was not recorded${hashes ? `; the hashes ${hashes}` : ""}.`;
    const isBare = [before, after].some((one) => one?.language === "spirv");
    return panel(title, said, isBare && hashes !== "match" && h("p", "caption", EMBEDDING));
  }
  const lines = diffLines(before?.source ?? "", after?.source ?? "");
  const [added, removed] = ["+", "-"].map(
    (sign) => lines.filter((one) => one.sign === sign).length,
  );
  const same = `The source is the same on both sides${hashes === "differ" ? OTHER_BUILD : ""}.`;
  if (added + removed === 0) return panel(title, same);

  const shown = withContext(lines, CONTEXT_LINES);
  const table = h("table", "diff", h("tbody", null, shown.slice(0, MAX_LINES).map(diffRow)));
  const cut =
    shown.length > MAX_LINES && "The diff goes on. Export the runs for the whole sources.";
  const counts = `${counted(added, "line")} added, ${removed} removed`;
  return panel(
    title,
    counts,
    scroller(`Changes in ${names}`, table),
    cut && h("p", "caption", cut),
  );
}

/**
 * @param {Scope} scope
 * @param {Context} context
 * @param {Row} row
 */
export async function shaderPanels({ signal }, context, row) {
  const [before, after] = await Promise.all(
    SIDES.map((side) => shadersOf(signal, context, row, side)),
  );
  const silent = SIDES.filter((_, i) => [before, after][i].length === 0);
  if (silent.length === 1)
    return panel("Shaders", `The ${silent[0]} recorded none for this pass, so there is no diff.`);
  const changed = (/** @type {(NamedShader | undefined)[]} */ [a, b]) =>
    Number(a?.source !== b?.source || a?.hash !== b?.hash);
  const pairs = paired(before, after).sort((a, b) => changed(b) - changed(a));
  const more = pairs.length - MAX_SHADERS;
  return [
    pairs.slice(0, MAX_SHADERS).map(shaderPanel),
    more > 0 && h("p", "caption", `And ${counted(more, "more shader")}.`),
  ];
}
