// Finds slices by name anywhere in the run, and steps through them in time order.
import { parameter, remember } from "../core/address.js";
import { get } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { counted, duration, integer } from "../core/format.js";
import { button, searchBox } from "../ui/controls.js";
import { attempt } from "../ui/notice.js";

/** @import { Scope } from "../core/region.js" */
/** @import { Search } from "../core/types.js" */
/** @import { Flame, Marked } from "./flame.js" */

class Finder {
  status = h("span", { class: "faint", role: "status" });

  /**
   * @param {AbortSignal} signal
   * @param {string} run
   * @param {Flame} flame
   */
  constructor(signal, run, flame) {
    this.flame = flame;
    /** @type {(q: string, from?: number, skip?: number) => Promise<Search>} */
    this.ask = (q, from, skip) => get(`/runs/${run}/search`, { q, from_ns: from, skip }, signal);
  }

  /** @param {string} text */
  async highlight(text) {
    if (text.toLowerCase() === this.flame.search) return;
    remember({ q: text });
    Object.assign(this.flame, { search: text.toLowerCase(), marked: null });
    this.flame.repaint();
    const found = text && (await this.ask(text));
    if (text.toLowerCase() === this.flame.search && !this.flame.marked)
      fill(this.status, found && counted(found.count, "match", "matches"));
  }

  /**
   * After the last match comes the first.
   * @param {string} text
   */
  async next(text) {
    const { marked, view } = this.flame;
    const [from, skip] = marked ? [marked.start_ns, marked.tied] : [Math.floor(view.from), 0];
    const later = await this.ask(text, from, skip);
    const found = later.hits.id.length > 0 ? later : await this.ask(text);
    const { id, start_ns: starts, duration_ns: lengths } = found.hits;
    if (id.length === 0) return;
    const tied = found === later && starts[0] === from ? skip + 1 : 1;
    const place = `${integer(found.before + 1)} of ${integer(found.count)}`;
    this.#show(place, { id: id[0], start_ns: starts[0], tied }, lengths[0]);
  }

  /** @param {string} text */
  async longest(text) {
    const { series } = await this.ask(text);
    const timed = series.flatMap(({ id, longest }) =>
      longest?.start_ns == null ? [] : { id, ...longest },
    );
    const [best] = timed.sort((a, b) => b.duration_ns - a.duration_ns);
    if (!best) return;
    const start = best.start_ns ?? 0;
    const { id, start_ns: starts } = (await this.ask(text, start)).hits;
    const tied = 1 + id.findIndex((one, i) => one === best.id && starts[i] === start);
    this.#show("Longest", { id: best.id, start_ns: start, tied }, best.duration_ns);
  }

  /**
   * @param {string} place
   * @param {Marked} slice
   * @param {number} length
   */
  #show(place, slice, length) {
    this.flame.seek(slice, length);
    fill(this.status, `${place}: ${duration(length)} at ${duration(slice.start_ns, 4)}`);
  }
}

/**
 * @param {Scope} scope
 * @param {string} run
 * @param {Flame} flame
 */
export function searchControls({ signal }, run, flame) {
  const finder = new Finder(signal, run, flame);
  /** @param {"next" | "longest"} [step] */
  const act = (step) =>
    attempt(async () => {
      const text = box.value.trim();
      await finder.highlight(text);
      if (step && text) await finder[step](text);
    });
  const box = searchBox(signal, "Find a slice", parameter("q"), () => act());
  box.addEventListener("keydown", (event) => event.key === "Enter" && act("next"));
  act();
  const steps = [
    button("Next match", () => act("next"), { id: "match" }),
    button("Longest", () => act("longest"), { id: "longest" }),
  ];
  return h("div", "actions", finder.status, box, steps);
}
