// The table of steps, and accepting them.
import { here, parameterMap, redraw } from "../core/address.js";
import { markStep } from "../core/api.js";
import { h } from "../core/dom.js";
import { change, duration, interval, moment } from "../core/format.js";
import { button, field } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { scroller, tableHead, verdictBadge } from "../ui/labels.js";
import { attempt } from "../ui/notice.js";
import { lineQuery } from "./choices.js";

/** @import { History, Step } from "./types.js" */

const MOST_NOTE_LETTERS = 250;

/** @param {string} commit */
export function shortCommit(commit) {
  return /^[\da-f]+$/i.test(commit) ? commit.slice(0, 7) : commit;
}

/**
 * As git takes it.
 * @param {Step} step
 */
export function rangeName({ from, to, exact }) {
  return exact ? shortCommit(to) : `${shortCommit(from)}..${shortCommit(to)}`;
}

/** @param {{ path: string[] }} series */
export function pathName({ path }) {
  return path.join(" / ");
}

/**
 * Why nobody need look into the step, as a word and its meaning.
 * @param {Step} step
 */
export function excuseOf({ accepted, ignored, excused, undone_at: undone }) {
  if (accepted) return ["accepted", moment(accepted.at)];
  if (ignored) return ["ignored", "samegear.json ignores this series"];
  if (excused) return ["excused", "Ignored or looser passes account for it"];
  return undone ? ["undone", `The cost came back at ${shortCommit(undone)}`] : null;
}

/** @param {Step} step */
export function comparisonAddress(step) {
  return `/compare${new URL(step.url).search}`;
}

/**
 * @param {History} history
 * @param {Step} step
 */
function stepQuery(history, { commit, series }) {
  return { ...lineQuery(history), ...parameterMap("state", "like", "threshold"), commit, series };
}

/**
 * @param {History} history
 * @param {Step} step
 */
async function accept(history, step) {
  const input = h("input", { name: "note", maxlength: MOST_NOTE_LETTERS, autocomplete: "off" });
  const done = await ask({
    title: `Accept ${change(step.change)} in ${pathName(step)}?`,
    body: field("Why it is worth it (optional)", input),
    verb: "Accept",
    action: ({ note }) => markStep({ ...stepQuery(history, step), note: note.trim() }, true),
  });
  if (done) redraw();
}

/**
 * @param {History} history
 * @param {Step} step
 */
function decision(history, step) {
  const attributes = { id: `decide-${step.series}-${step.commit}`, class: "writes" };
  const reopen = () => markStep(stepQuery(history, step), false).then(() => redraw());
  return step.accepted
    ? button("Reopen", () => attempt(reopen), attributes)
    : button("Accept…", () => accept(history, step), attributes);
}

/** @param {Step} step */
function status(step) {
  const [word, title] = excuseOf(step) ?? [];
  const mark = word ? h("span", { class: "tag", title }, word) : verdictBadge(step.verdict);
  const remarks = [...step.also_changed.map((name) => `new ${name}`), step.accepted?.note];
  const text = remarks.filter(Boolean).join(", ");
  return h("div", "line", mark, text && h("span", { class: "name", title: text }, text));
}

/**
 * @param {History} history
 * @param {Step} step
 */
function stepRow(history, step) {
  const at = history.commits.find(({ commit }) => commit === step.commit)?.at ?? null;
  const link = { href: comparisonAddress(step), title: "Compare the two ends of the range" };
  return h(
    "tr",
    null,
    h("td", null, h("a", link, h("code", null, rangeName(step)))),
    h("td", "wide-only faint", moment(at)),
    h(
      "td",
      { title: pathName(step) },
      h("a", { href: here({ series: step.series }) }, pathName(step)),
    ),
    h("td", { class: "number", title: interval(step) }, change(step.change)),
    h("td", "number wide-only", duration(step.before_ns, 4)),
    h("td", "number wide-only", duration(step.after_ns, 4)),
    h("td", "status", status(step)),
    h("td", "decision", decision(history, step)),
  );
}

/** @param {History} history */
export function stepsTable(history) {
  const head = tableHead(
    ["Commits", "range"],
    ["When", "wide-only when"],
    ["Series"],
    ["Change", "number"],
    ["Before", "number wide-only"],
    ["After", "number wide-only"],
    ["Status", "status"],
    ["Decision", "decision unseen"],
  );
  const rows = history.steps.map((step) => stepRow(history, step));
  return scroller("Steps", h("table", { id: "steps" }, head, h("tbody", null, rows)));
}
