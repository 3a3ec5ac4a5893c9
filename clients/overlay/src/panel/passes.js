// The cost of each pass, in the order in which the page first ran them.
import { h } from "../../../../web/core/dom.js";
import { counted, duration } from "../../../../web/core/format.js";
import { setText } from "./view.js";

/** @typedef {{ name: string, path: string[], meanNs: number, p95Ns: number }} Pass */

const MAX_ROWS = 40;

function passRow() {
  const [name, bar, mean, p95] = [
    h("th", { scope: "row" }),
    h("div", "share"),
    h("td"),
    h("td", "faint"),
  ];
  /** @type {(pass: Pass, largestNs: number) => void} */
  function draw(pass, largestNs) {
    const path = pass.path.join(" › ");
    if (name.title !== path) name.title = path;
    setText(name, pass.name);
    setText(mean, duration(pass.meanNs));
    setText(p95, duration(pass.p95Ns));
    bar.style.width = `${Math.round((100 * pass.meanNs) / (largestNs || 1))}%`;
  }
  return { element: h("tr", null, name, h("td", null, bar), mean, p95), draw };
}

/** @param {Pass[]} passes */
function dearest(passes) {
  if (passes.length <= MAX_ROWS) return passes;
  const kept = new Set([...passes].sort((a, b) => b.meanNs - a.meanNs).slice(0, MAX_ROWS));
  return passes.filter((pass) => kept.has(pass));
}

export function passTable() {
  const titles = ["Pass", h("span", "spoken", "Share"), "Mean", "p95"];
  const head = h(
    "tr",
    null,
    titles.map((title) => h("th", { scope: "col" }, title)),
  );
  const [body, rest] = [h("tbody"), h("p", "faint")];
  const element = h(
    "div",
    { class: "passes", tabindex: 0, role: "group", "aria-label": "GPU time of each pass" },
    h("table", null, h("thead", null, head), body),
    rest,
  );
  /** @type {ReturnType<typeof passRow>[]} */
  const rows = [];

  /** @param {Pass[]} passes */
  function draw(passes) {
    const shown = dearest(passes);
    while (rows.length > shown.length) rows.pop()?.element.remove();
    while (rows.length < shown.length) body.append(rows[rows.push(passRow()) - 1].element);
    const largestNs = Math.max(0, ...shown.map(({ meanNs }) => meanNs));
    shown.forEach((pass, index) => rows[index].draw(pass, largestNs));
    const left = passes.length - shown.length;
    setText(rest, left ? `and ${counted(left, "cheaper pass", "cheaper passes")}` : "");
    element.hidden = passes.length === 0;
  }
  return { element, draw };
}
