// The two tables of the Devices page: each device's steadiness, and each pass's cost on it.
import { address } from "../core/address.js";
import { h } from "../core/dom.js";
import { counted, deviceName, duration, share, UNKNOWN } from "../core/format.js";
import { icon } from "../ui/icon.js";
import { bar, tableHead } from "../ui/labels.js";
import { seriesLabel, TreeTable } from "../ui/tree-table.js";

/** @import { Benchmark, BenchmarkDevice, DeviceState, Named } from "../core/types.js" */
/** @import { TreeColumn } from "../ui/tree-table.js" */

const COLUMN_PX = 170;

/**
 * Changes of code between the runs can only have added to it.
 * @param {DeviceState} state
 */
function noise({ noise, same_code: same }) {
  return noise === null ? UNKNOWN : `${same ? "" : "at most "}±${share(noise)}`;
}

/**
 * Empty if the runs do not say.
 * @param {DeviceState} state
 */
export function codeName({ variant, commit }) {
  return [variant, commit?.slice(0, 7)].filter(Boolean).join(" ");
}

/** @param {BenchmarkDevice} device */
function unaccounted({ unaccounted_share: part, odd }) {
  const flag = odd && h("span", "verdict inconclusive", icon("warning"), "unlike the others");
  return h("div", "line", share(part), flag);
}

/**
 * @param {Benchmark} table
 * @param {BenchmarkDevice} device
 */
function deviceRows({ project, benchmark }, device) {
  const [rowspan, name] = [device.states.length, deviceName(device)];
  const runsIn = (/** @type {string} */ state) =>
    address("/runs", { project, benchmark, device: device.id, state });
  return device.states.map((state, i) =>
    h(
      "tr",
      null,
      i === 0 && h("td", { rowspan, title: name }, h("strong", null, name)),
      h("td", null, h("a", { href: runsIn(state.label) }, state.label)),
      h("td", "wide-only faint", provenance(state)),
      h("td", "number span wide-only", state.jitter === null ? UNKNOWN : `+${share(state.jitter)}`),
      h("td", "number span", noise(state)),
      i === 0 && h("td", { rowspan, class: "gap" }, unaccounted(device)),
    ),
  );
}

/** @param {DeviceState} state */
function provenance(state) {
  const parts = [codeName(state), state.timing === "capture" && state.timing];
  return [counted(state.runs.length, "run"), ...parts].filter(Boolean).join(", ");
}

/** @param {Benchmark} table */
export function devicesTable(table) {
  const head = tableHead(
    ["Device"],
    ["State"],
    ["Based on", "wide-only"],
    ["p95 over median", "number span wide-only"],
    ["Run to run", "number span"],
    ["Unaccounted", "gap"],
  );
  const body = h(
    "tbody",
    null,
    table.devices.map((device) => deviceRows(table, device)),
  );
  const hint = h("span", "hint", "Noise is that of the costliest pass.");
  const title = h("div", "title-row", h("h2", null, "Noise and unaccounted time"), hint);
  const needs = "Run to run needs three runs in one state. Unaccounted time needs nested passes.";
  const content = h("table", "boxed steadiness", head, body);
  return h("section", "evidence", title, content, h("p", "caption", needs));
}

/**
 * @param {BenchmarkDevice} device
 * @param {DeviceState} state
 * @param {(pass: Named) => { index: number, most: number }} place
 * @returns {TreeColumn<Named>}
 */
function stateColumn(device, state, place) {
  const name = device.machine ?? deviceName(device);
  const cell = (/** @type {Named} */ pass) => {
    const { index, most } = place(pass);
    const [ns, gap] = [state.per_frame_ns[index], state.unaccounted_share[index]];
    const title = gap === null ? null : `${share(gap)} unaccounted`;
    return h("div", { class: "sized", title }, duration(ns), h("div", null, bar((ns ?? 0) / most)));
  };
  const about = [state.label, codeName(state)].filter(Boolean).join(" · ");
  const title = [h("strong", "name", name), h("span", "name", about)];
  return { title, head: { title: `${deviceName(device)}: ${about}` }, classes: "stacked", cell };
}

/** @param {Benchmark} table */
export function passesTable({ passes, devices }) {
  const states = devices.flatMap((device) => device.states);
  const place = (/** @type {Named} */ pass) => {
    const index = passes.indexOf(pass);
    return { index, most: Math.max(...states.map((state) => state.per_frame_ns[index] ?? 0)) };
  };
  const columns = devices.flatMap((one) =>
    one.states.map((state) => stateColumn(one, state, place)),
  );
  const keys = new Map(passes.map((pass, index) => [pass, String(index)]));
  const tree = new TreeTable({
    label: "Cost per frame on each device",
    items: passes,
    columns: [{ title: "Pass", classes: "pass-name", cell: seriesLabel }, ...columns],
    keyOf: (pass) => keys.get(pass) ?? "",
  });
  tree.table.style.minWidth = `calc(var(--name-width) + ${columns.length * COLUMN_PX}px)`;
  const hint = h("span", "hint", "Bars compare along a row.");
  const title = h("div", "title-row", h("h2", null, "Cost per frame"), hint);
  return h("section", "evidence tall", title, tree.node);
}
