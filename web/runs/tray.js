// The bar at the foot of the list: what is ticked, and what can be done with it.
import { address, go, here, redraw, remember } from "../core/address.js";
import { h } from "../core/dom.js";
import { counted, runName } from "../core/format.js";
import { Region } from "../core/region.js";
import { button } from "../ui/controls.js";
import { SIDE_NAMES, sideMark } from "../ui/labels.js";
import { confirmDelete, pinnedBaseline } from "../ui/run-actions.js";
import { syncTicks } from "./table.js";

/** @import { Scope } from "../core/region.js" */
/** @import { RunHead } from "../core/types.js" */
/** @import { Side } from "../ui/labels.js" */
/** @import { Picks } from "./picks.js" */

/** @param {Picks} picks */
export function selectButton(picks) {
  const toggle = () => go(here({ mode: picks.selecting ? null : "select", selected: null }));
  const attributes = { id: "select-mode", class: "writes" };
  return button(picks.selecting ? "Done" : "Select to delete", toggle, attributes);
}

/**
 * @param {Side} side
 * @param {RunHead[]} runs
 * @param {boolean} [fromPin]
 */
function sideSummary(side, runs, fromPin) {
  const text = runs.length === 1 ? runName(runs[0]) : counted(runs.length, "run");
  return h(
    "div",
    { class: "line", title: runs.map(runName).join("\n") },
    sideMark(side),
    runs.length > 0
      ? [h("span", "faint wide-only", SIDE_NAMES[side]), h("strong", "name", text)]
      : h("span", "faint name", `Tick a ${side}`),
    fromPin && h("span", "tag", "pinned"),
  );
}

/**
 * Several runs on a side are repeats of one thing, unless the user asks for each by itself.
 * @param {RunHead[]} baselines
 * @param {RunHead[]} candidates
 */
function compareLinks(baselines, candidates) {
  if (baselines.length === 0 || candidates.length === 0) return null;
  const baseline = baselines.map((run) => run.id).join(",");
  const ids = candidates.map((run) => run.id);
  const together = address("/compare", { baseline, candidate: ids.join(",") });
  const apart = address("/compare", { baseline, candidate: ids[0], also: ids.slice(1) });
  const several = ids.length > 1;
  return [
    several && h("a", { class: "button", href: apart }, "Compare each"),
    h("a", { class: "button primary", href: together }, several ? "Compare as repeats" : "Compare"),
  ];
}

/**
 * @param {Scope} scope
 * @param {Picks} picks
 */
async function sidesTray({ signal }, picks) {
  const ticked = await picks.runs("baseline", signal);
  const candidates = await picks.runs("candidate", signal);
  const wantsPin = ticked.length === 0 && candidates.length > 0;
  const pin = wantsPin ? await pinnedBaseline(candidates[0], signal) : null;
  const baselines = pin && !picks.ids("candidate").includes(pin.id) ? [pin] : ticked;
  const clear = () => {
    picks.set("baseline", picks.ids("baseline"), false);
    picks.set("candidate", picks.ids("candidate"), false);
  };
  const any = ticked.length + candidates.length > 0;
  return [
    sideSummary("baseline", baselines, baselines !== ticked),
    sideSummary("candidate", candidates),
    h("div", "actions", any && button("Clear", clear), compareLinks(baselines, candidates)),
  ];
}

/**
 * @param {Scope} scope
 * @param {Picks} picks
 */
async function deleteTray({ signal }, picks) {
  const runs = await picks.runs("selected", signal);
  const remove = async () => {
    if (!(await confirmDelete(runs))) return;
    for (const side of /** @type {const} */ (["baseline", "candidate"]))
      picks.set(side, picks.ids("selected"), false);
    remember({ mode: null, selected: null });
    redraw();
  };
  const attributes = { id: "delete", class: "danger writes", disabled: runs.length === 0 };
  return [
    h("div", "line", `${counted(runs.length, "run")} selected`),
    h("div", "actions", button("Delete…", remove, attributes)),
  ];
}

/**
 * @param {Scope} scope
 * @param {Picks} picks
 */
export function tray(scope, picks) {
  const region = new Region(scope, h("section", { class: "tray", "aria-label": "Ticked runs" }));
  const show = () =>
    region.show((inner) => (picks.selecting ? deleteTray : sidesTray)(inner, picks));
  picks.addEventListener("change", () => {
    syncTicks(document, picks);
    show();
  });
  show();
  return region.node;
}
