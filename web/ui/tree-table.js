// A table of series as a tree. Only the rows in view exist, so its size does not matter.
// The address holds its selection (`series`), search (`find`) and closed branches (`closed`).
import { listParameter, parameter, remember } from "../core/address.js";
import { fill, h } from "../core/dom.js";
import { words } from "../core/format.js";
import { icon } from "./icon.js";
import { matchingLines, treeLines } from "./tree.js";

/** @import { Attributes, Child } from "../core/dom.js" */
/** @import { Named } from "../core/types.js" */
/** @import { TreeLine } from "./tree.js" */

const ROW_PX = 30; // as --row in the style sheet
const SPARE_ROWS = 8;
const ROWS_IN_VIEW = 24; // the most that the box is ever tall

/** Where each table was scrolled to, so that a live run can be redrawn under the reader. */
const scrolled = new Map();

/**
 * @template T
 * @typedef {object} TreeColumn
 * @property {Child} title
 * @property {string} [classes]
 * @property {Attributes} [head] more attributes of its heading
 * @property {(item: T) => Child} cell
 */

/**
 * @template T
 * @typedef {object} TreeOptions
 * @property {string} label
 * @property {T[]} items
 * @property {TreeColumn<T>[]} columns the first is indented
 * @property {(item: T) => string} keyOf
 * @property {(a: T, b: T) => number} [order]
 * @property {T} [selected]
 * @property {(item: T) => void} [onSelect]
 */

/** @template {Named} T */
export class TreeTable {
  /** @type {TreeLine<T>[]} */
  #lines = [];
  #first = 0;
  #closed = new Set(listParameter("closed"));
  #body = h("tbody");

  /** @param {TreeOptions<T>} options */
  constructor(options) {
    this.options = options;
    this.selected = options.selected;
    const titles = options.columns.map(({ title, classes, head }) =>
      h("th", { scope: "col", class: classes, ...head }, title),
    );
    const grid = { id: "tree", role: "treegrid", tabindex: 0, "aria-label": options.label };
    this.table = h("table", grid, h("thead", null, h("tr", null, titles)), this.#body);
    this.node = h("div", "tree", this.table);
    this.table.addEventListener("keydown", (event) => this.#onKey(event));
    this.node.addEventListener("scroll", () => this.#onScroll());
    this.#arrange();
    this.#placeOnceShown();
  }

  /** @param {string} text */
  search(text) {
    remember({ find: text });
    this.node.scrollTop = this.#first = 0;
    this.#arrange();
  }

  #placeOnceShown() {
    const observer = new ResizeObserver(() => {
      if (this.node.clientHeight === 0) return;
      observer.disconnect();
      const earlier = scrolled.get(location.href);
      if (earlier === undefined) this.#reveal();
      else this.node.scrollTop = earlier;
      this.#onScroll();
    });
    observer.observe(this.node);
  }

  #arrange() {
    const { items, order, keyOf } = this.options;
    const text = parameter("find") ?? "";
    const isClosed = (/** @type {T} */ item) => this.#closed.has(keyOf(item));
    this.#lines = text ? matchingLines(items, text, order) : treeLines(items, { order, isClosed });
    this.nested = this.#lines.some((line) => line.branch);
    this.table.ariaRowCount = String(this.#lines.length + 1);
    this.#draw();
  }

  #onScroll() {
    scrolled.clear();
    scrolled.set(location.href, this.node.scrollTop);
    const top = Math.floor(this.node.scrollTop / ROW_PX / SPARE_ROWS) * SPARE_ROWS;
    const first = Math.max(0, top - SPARE_ROWS);
    if (first === this.#first) return;
    this.#first = first;
    this.#draw();
  }

  #draw() {
    const first = Math.min(this.#first, this.#lines.length);
    const shown = this.#lines.slice(first, first + ROWS_IN_VIEW + 3 * SPARE_ROWS);
    const nothing = h("td", "faint", "No match.");
    fill(
      this.#body,
      spacer(first),
      shown.map((line, i) => this.#row(line, first + i)),
      spacer(this.#lines.length - first - shown.length),
      this.#lines.length === 0 && h("tr", null, nothing),
    );
    const active = this.#body.querySelector("[aria-selected=true]");
    if (active) this.table.setAttribute("aria-activedescendant", active.id);
    else this.table.removeAttribute("aria-activedescendant");
  }

  /**
   * @param {TreeLine<T>} line
   * @param {number} index
   */
  #row(line, index) {
    const { item, depth, branch } = line;
    const cells = this.options.columns.map(({ classes, cell }, i) =>
      h("td", classes, i === 0 ? this.#indented(line, cell(item)) : cell(item)),
    );
    const attributes = {
      id: `tree-row-${index}`,
      "aria-rowindex": index + 2,
      "aria-level": depth + 1,
      "aria-selected": String(item === this.selected),
      "aria-expanded": branch && String(!this.#closed.has(this.options.keyOf(item))),
      onclick: () => this.#select(item),
    };
    return h("tr", attributes, cells);
  }

  /**
   * @param {TreeLine<T>} line
   * @param {Child} content
   */
  #indented({ item, depth, branch }, content) {
    const onclick = (/** @type {Event} */ event) => {
      event.stopPropagation();
      this.#setClosed(item, !this.#closed.has(this.options.keyOf(item)));
    };
    const twist = h("span", { class: "twist", onclick: branch && onclick }, branch && icon("open"));
    const place = { class: "indent", style: { "--depth": depth }, title: item.path.join(" › ") };
    return h("div", place, this.nested && twist, content);
  }

  /**
   * @param {T} item
   * @param {boolean} closed
   */
  #setClosed(item, closed) {
    this.#closed[closed ? "add" : "delete"](this.options.keyOf(item));
    remember({ closed: [...this.#closed].join(",") });
    this.#arrange();
  }

  /** @param {T} item */
  #select(item) {
    if (item === this.selected) return;
    this.selected = item;
    if (this.options.onSelect) remember({ series: this.options.keyOf(item) });
    this.#draw();
    this.options.onSelect?.(item);
  }

  #selectedIndex() {
    return this.#lines.findIndex((line) => line.item === this.selected);
  }

  #reveal() {
    const top = Math.max(0, this.#selectedIndex()) * ROW_PX;
    const room = this.node.clientHeight - (this.table.tHead?.offsetHeight ?? 0) - ROW_PX;
    this.node.scrollTop = Math.min(top, Math.max(this.node.scrollTop, top - room));
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.target !== this.table || event.altKey || this.#lines.length === 0) return;
    const [at, last] = [this.#selectedIndex(), this.#lines.length - 1];
    const steps = {
      ArrowUp: -1,
      ArrowDown: 1,
      PageUp: -10,
      PageDown: 10,
      Home: -at,
      End: last + 1,
    };
    const step = steps[/** @type {keyof typeof steps} */ (event.key)];
    if (step !== undefined) {
      this.#select(this.#lines[Math.max(0, Math.min(last, at + step))].item);
      this.#reveal();
    } else if (/^Arrow(Left|Right)$/.test(event.key) && this.#lines[at]?.branch) {
      this.#setClosed(this.#lines[at].item, event.key === "ArrowLeft");
    } else {
      return;
    }
    event.preventDefault();
  }
}

/**
 * Stands for the rows out of view.
 * @param {number} rows
 */
function spacer(rows) {
  return rows > 0 && h("tr", { "aria-hidden": "true", style: { height: `${rows * ROW_PX}px` } });
}

/**
 * A name, with its kind or track where that tells it from others.
 * @param {Named & { measurable?: false }} item
 */
export function seriesLabel({ name, kind, track, parent, measurable }) {
  const unusual = kind !== "pass" && kind !== name && words(kind);
  const hint = measurable === false ? "not timed" : parent === null && (track || unusual);
  return [h("span", "name", name), hint && h("span", "hint", hint)];
}
