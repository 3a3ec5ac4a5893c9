// The head of a run's pages: its name and labels, what can be done with it, and the two tabs.
import { address, go } from "../core/address.js";
import { apiAddress } from "../core/api.js";
import { h } from "../core/dom.js";
import { deviceName, moment, revisionName, runName } from "../core/format.js";
import { later } from "../core/region.js";
import { button } from "../ui/controls.js";
import { runTags } from "../ui/labels.js";
import { confirmDelete, editLabels, pinnedBaseline, togglePin } from "../ui/run-actions.js";

/** @import { Scope } from "../core/region.js" */
/** @import { Run } from "../core/types.js" */

/**
 * @param {Scope} scope
 * @param {Run} run
 */
async function compareLink({ signal }, run) {
  const link = (/** @type {string} */ text, /** @type {string} */ href) =>
    h("a", { class: "button primary", href }, text);
  if (run.interleaved) return link("Compare the arms", address("/compare", { run: run.id }));
  const pinned = await pinnedBaseline(run, signal);
  const { project, benchmark, id: candidate } = run;
  return pinned
    ? link("Compare with pinned", address("/compare", { baseline: pinned.id, candidate }))
    : link("Compare with…", address("/runs", { project, benchmark, candidate }));
}

/**
 * @param {Scope} scope
 * @param {Run} run
 */
function actions(scope, run) {
  const remove = async () => (await confirmDelete([run])) && go("/runs");
  return h(
    "div",
    "actions",
    button(run.pinned ? "Unpin" : "Pin as baseline", () => togglePin(run), {
      id: "pin",
      class: "writes",
    }),
    button("Edit", () => editLabels(run), { id: "edit", class: "writes" }),
    button("Delete…", remove, { id: "delete", class: "writes" }),
    !run.samples_dropped_at &&
      later(scope, (inner) => compareLink(inner, run), h("div", "unannounced")),
  );
}

/** @param {Run} run */
function labels(run) {
  const conditions = Object.entries(run.conditions).map(([name, value]) => `${name}: ${value}`);
  const parts = [
    `${run.project} / ${run.benchmark}`,
    deviceName(run.device),
    revisionName(run),
    ...[run.api, run.browser, run.os, run.driver && `driver ${run.driver}`, run.host],
    ...conditions,
    moment(run.started_at ?? run.received_at),
  ];
  return h("p", "faint", parts.filter(Boolean).join(" · "));
}

/**
 * @param {Run} run
 * @param {"Overview" | "Timeline"} current
 */
function tabs({ id, duration_ns: length, series, samples_dropped_at: dropped }, current) {
  if (dropped) return null;
  const tab = (/** @type {string} */ name, /** @type {string} */ href) =>
    h("a", { href, "aria-current": name === current && "page" }, name);
  const download = (/** @type {string} */ text, /** @type {string} */ format) =>
    h("a", { href: apiAddress(`/runs/${id}/export`, { format }), download: true }, text);
  const views = [tab("Overview", `/runs/${id}`), tab("Timeline", `/runs/${id}/timeline`)];
  const hasStarts = length !== null || series.some((one) => one.own_clock);
  const trace = hasStarts && download("Chrome trace", "chrome");
  return h(
    "div",
    "tab-row",
    h("nav", { class: "tabs", "aria-label": "Views of the run" }, views),
    h("div", "aside", "Export", download("Run file", "run"), trace),
  );
}

/**
 * @param {Scope} scope
 * @param {Run} run
 * @param {"Overview" | "Timeline"} current
 */
export function runHeader(scope, run, current) {
  const title = h("div", "line heading", h("h1", "name", runName(run)), runTags(run));
  const top = h("div", "title-row", title, actions(scope, run));
  return h("div", "run-header", top, labels(run), tabs(run, current));
}
