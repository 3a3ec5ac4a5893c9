// One page of runs, grouped by project and device, and within those by state.
import { h, spoken } from "../core/dom.js";
import { counted, deviceName, duration, integer, moment } from "../core/format.js";
import { revisionName, runName, share } from "../core/format.js";
import { iconButton } from "../ui/controls.js";
import { icon } from "../ui/icon.js";
import { PASS_TIME, runTags, SIDE_LETTERS, SIDES, tableHead } from "../ui/labels.js";
import { editLabels, togglePin } from "../ui/run-actions.js";

/** @import { ListedRun } from "../core/types.js" */
/** @import { List, Picks } from "./picks.js" */

const STEADY_SHARE = 0.95;

/** @type {[title: string, classes?: string][]} */
const COLUMNS = [
  ["Ticks", "ticks unseen"],
  ["Run"],
  ["Benchmark", "label wide-only"],
  ["Commit", "label widest-only"],
  [PASS_TIME.label, "number pass-time"],
  ["Frames", "number widest-only"],
  ["Started", "number date wide-only"],
  ["Actions", "row-actions unseen"],
];

/**
 * Groups keep the order of their first members, so the newest run is always on top.
 * @param {ListedRun[]} runs
 * @param {(run: ListedRun) => unknown} keyOf
 */
function grouped(runs, keyOf) {
  /** @type {Map<string, ListedRun[]>} */
  const groups = new Map();
  for (const run of runs) {
    const key = JSON.stringify(keyOf(run));
    groups.set(key, [...(groups.get(key) ?? []), run]);
  }
  return [...groups.values()];
}

/**
 * @param {Picks} picks
 * @param {List} list
 * @param {string[]} ids
 * @param {string} label
 */
function tickBox(picks, list, ids, label) {
  const ticked = picks.ids(list);
  const box = h("input", {
    id: `${list}-${ids[0]}-${ids.length}-${label.length}`,
    type: "checkbox",
    "aria-label": label,
    "data-list": list,
    "data-runs": ids.join(","),
    checked: ids.every((id) => ticked.includes(id)),
  });
  box.addEventListener("change", () => picks.set(list, ids, box.checked));
  return box;
}

/**
 * Brings every tick box under `root` in line with the address.
 * @param {ParentNode} root
 * @param {Picks} picks
 */
export function syncTicks(root, picks) {
  for (const box of root.querySelectorAll("input")) {
    if (!box.dataset.runs) continue;
    const ticked = picks.ids(/** @type {List} */ (box.dataset.list));
    box.checked = box.dataset.runs.split(",").every((id) => ticked.includes(id));
  }
}

/**
 * @param {ListedRun} run
 * @param {Picks} picks
 */
function ticks(run, picks) {
  if (picks.selecting) return tickBox(picks, "selected", [run.id], `Select ${runName(run)}`);
  return SIDES.map((side) => {
    const box = tickBox(picks, side, [run.id], `${runName(run)} as ${side}`);
    const letter = h("span", { "aria-hidden": "true" }, SIDE_LETTERS[side]);
    return h("label", { class: `pick ${side}`, title: `Use as ${side}` }, box, letter);
  });
}

/** @param {ListedRun} run */
function stateMix({ states }) {
  if (states.length < 2 || (states[0].share ?? 1) >= STEADY_SHARE) return null;
  const title = states.map((state) => `${state.label}: ${share(state.share)}`).join("\n");
  return h("span", { class: "tag", title }, counted(states.length, "state"));
}

/** @param {ListedRun} run */
function rowActions(run) {
  const name = runName(run);
  const pinned = { id: `pin-${run.id}`, class: "bare writes", "aria-pressed": String(run.pinned) };
  return [
    run.pinned && h("span", { class: "reader-only", role: "img", title: "Pinned" }, icon("pin")),
    iconButton("pin", `Pin ${name} as a baseline`, () => togglePin(run), pinned),
    iconButton("edit", `Edit ${name}`, () => editLabels(run), {
      id: `edit-${run.id}`,
      class: "bare writes",
    }),
  ];
}

/**
 * @param {ListedRun} run
 * @param {Picks} picks
 */
function runRow(run, picks) {
  const link = h(
    "a",
    { id: `run-${run.id}`, class: "name", href: `/runs/${run.id}`, title: runName(run) },
    runName(run),
  );
  const arms = run.interleaved && h("a", { class: "tag", href: `/compare?run=${run.id}` }, "A/B");
  const notes = run.notes && h("span", { class: "hint", title: run.notes }, run.notes);
  return h(
    "tr",
    null,
    h("td", "ticks", ticks(run, picks)),
    h("td", null, h("div", "line", link, runTags(run), arms, stateMix(run), notes)),
    h("td", "wide-only", run.benchmark),
    h("td", "widest-only mono", revisionName(run)),
    h("td", "number", duration(run.gpu_per_frame_ns)),
    h("td", "number widest-only", integer(run.frames || null)),
    h("td", "number wide-only faint", moment(run.started_at ?? run.received_at)),
    h("td", "row-actions", rowActions(run)),
  );
}

/**
 * @param {ListedRun[]} runs of one state
 * @param {Picks} picks
 */
function stateGroup(runs, picks) {
  const state = runs[0].state ?? "unknown";
  const label = state === "unknown" ? "state unknown" : state;
  const ids = runs.map((run) => run.id);
  const all = picks.selecting && tickBox(picks, "selected", ids, `Select all in ${label}`);
  const count = h("span", "hint", counted(runs.length, "run"));
  const title = h("div", "line", all, spoken("State: "), h("span", "name", label), count);
  // A wider span would bring back the columns that a narrow window hides.
  const rest = COLUMNS.slice(2).map(([, classes]) => h("td", classes));
  const head = h("tr", "group", h("th", { scope: "rowgroup", colspan: 2 }, title), rest);
  const rows = runs.map((run) => runRow(run, picks));
  return h("tbody", null, head, rows);
}

/**
 * @param {ListedRun[]} runs of one project and device
 * @param {Picks} picks
 */
function deviceGroup(runs, picks) {
  const head = tableHead(...COLUMNS);
  head.querySelector(".pass-time")?.setAttribute("title", PASS_TIME.meaning);
  const states = grouped(runs, (run) => run.state ?? "unknown");
  const bodies = states.map((group) => stateGroup(group, picks));
  const [project, device] = [runs[0].project, deviceName(runs[0].device)];
  const title = h("h2", null, h("span", "faint", project, " / "), h("span", "name", device));
  return h("section", "device-group", title, h("table", "runs boxed", head, bodies));
}

/**
 * @param {ListedRun[]} runs
 * @param {Picks} picks
 */
export function runsTable(runs, picks) {
  const groups = grouped(runs, (run) => [run.project, run.device?.id]);
  return groups.map((group) => deviceGroup(group, picks));
}
