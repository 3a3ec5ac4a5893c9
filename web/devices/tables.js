// The two tables of the Devices page: each device's steadiness, and each pass's cost on it.
import { address } from "../core/address.js";
import { h } from "../core/dom.js";
import { counted, deviceName, duration, share, UNKNOWN } from "../core/format.js";
import { icon } from "../ui/icon.js";
import { bar, tableHead } from "../ui/labels.js";
import { seriesLabel, TreeTable } from "../ui/tree-table.js";

/** @import { Benchmark, BenchmarkDevice, DeviceState, Figure, Named } from "../core/types.js" */
/** @import { TreeColumn } from "../ui/tree-table.js" */

const [NAME_PX, COLUMN_PX] = [240, 170];

/** @param {Figure} fraction */
function spread(fraction) {
  return fraction === null ? UNKNOWN : `±${share(fraction)}`;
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
      h("td", "number span wide-only", spread(state.jitter)),
      h("td", "number", spread(state.noise)),
      i === 0 && h("td", { rowspan }, unaccounted(device)),
    ),
  );
}

/** @param {DeviceState} state */
function provenance({ runs, variant, commit, timing }) {
  const parts = [variant, commit?.slice(0, 7), timing === "capture" && timing];
  return [counted(runs.length, "run"), ...parts].filter(Boolean).join(", ");
}

/** @param {Benchmark} table */
export function devicesTable(table) {
  const head = tableHead(
    ["Device"],
    ["State"],
    ["Based on", "wide-only"],
    ["Frame to frame", "number span wide-only"],
    ["Run to run", "number"],
    ["Unaccounted"],
  );
  const body = h(
    "tbody",
    null,
    table.devices.map((device) => deviceRows(table, device)),
  );
  const hint = h("span", "hint", "Noise from run to run needs three runs in one state.");
  const title = h("div", "title-row", h("h2", null, "Noise and unaccounted time"), hint);
  return h("section", "evidence", title, h("table", "boxed", head, body));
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
  const title = [h("strong", "name", name), h("span", "name", state.label)];
  return { title, head: { title: deviceName(device) }, classes: "stacked", cell };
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
    columns: [
      { title: "Pass", head: { style: { width: `${NAME_PX}px` } }, cell: seriesLabel },
      ...columns,
    ],
    keyOf: (pass) => keys.get(pass) ?? "",
  });
  tree.table.style.minWidth = `${NAME_PX + columns.length * COLUMN_PX}px`;
  const hint = h("span", "hint", "Bars compare along a row.");
  const title = h("div", "title-row", h("h2", null, "Cost per frame"), hint);
  return h("section", "evidence tall", title, tree.node);
}
