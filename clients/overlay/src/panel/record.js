// "Record baseline" and "Record modified", and the comparison of the two.
import { h } from "../../../../web/core/dom.js";
import { counted, sentence } from "../../../../web/core/format.js";
import { recall, remember } from "./memory.js";
import { verdictLine } from "./verdict.js";
import { messageOf, notice, outLink, refiller, setText, setUsable } from "./view.js";

/** @import { Comparison } from "../../../../web/core/types.js" */
/** @import { Overlay } from "../api.js" */
/** @import { Recording } from "../recording.js" */
/** @typedef {"baseline" | "modified"} Variant */
/** @typedef {{ id: string, url: string, frames: number }} Take a stored run */

const SIDES = /** @type {const} */ ([
  { variant: "baseline", look: "baseline", letter: "A" },
  { variant: "modified", look: "candidate", letter: "B" },
]);

export class RecordControls {
  #overlay;
  /** @type {{ variant: Variant, recording: Recording, endsAt: number } | undefined} */
  #active;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  /** @type {Pick<Comparison, "verdict" | "summary"> | undefined} */
  #comparison;
  #problem = "";
  #awaitsDaemon = false;
  #result = h("div", { class: "result", role: "status" });
  #showResult = refiller(this.#result);
  #sides = SIDES.map(({ variant, look, letter }) => {
    const [label, caption] = [h("span"), h("p", "faint")];
    const mark = h("span", { class: `side ${look}`, "aria-hidden": "true" }, letter);
    const button = h("button", { onclick: () => this.#toggle(variant) }, mark, label);
    return { variant, button, label, caption, showCaption: refiller(caption) };
  });

  /** @param {Overlay} overlay */
  constructor(overlay) {
    this.#overlay = overlay;
    /** A reload is how most changes reach the page. @type {Partial<Record<Variant, Take>>} */
    this.takes = { ...recall(this.#key) };
    const columns = this.#sides.map(({ button, caption }) => h("div", null, button, caption));
    this.element = h("div", "record", h("div", "pair", columns), this.#result);
    this.#compare();
  }

  get #key() {
    return `runs ${this.#overlay.options.url} ${this.#overlay.options.benchmark}`;
  }

  /** @param {Variant} variant */
  #toggle(variant) {
    if (this.#active?.variant === variant) return void this.#stop();
    if (this.#active || this.#overlay.parts.recorder.recording) return;
    const ms = 1000 * this.#overlay.options.seconds;
    this.#problem = "";
    try {
      const recording = this.#overlay.record({ variant });
      this.#active = { variant, recording, endsAt: performance.now() + ms };
      this.#timer = setTimeout(() => this.#stop(), ms);
    } catch (error) {
      this.#problem = messageOf(error);
    }
    this.draw();
  }

  async #stop() {
    const active = this.#active;
    if (!active?.endsAt) return;
    clearTimeout(this.#timer);
    active.endsAt = 0;
    this.draw();
    // A run that is not stored keeps its id when its file is imported, so it counts all the same.
    const { id, url, frames } = await active.recording.stop();
    this.#active = undefined;
    if (frames > 0) this.takes[active.variant] = { id, url, frames };
    else this.#problem = "The page drew no frames during that recording.";
    remember(this.#key, this.takes);
    await this.#compare();
  }

  #query() {
    const { baseline, modified } = this.takes;
    return baseline && modified && { baseline: baseline.id, candidate: modified.id };
  }

  get #isAllStored() {
    return (this.#overlay.run?.link.state ?? "stored") === "stored";
  }

  async #compare() {
    const query = this.#query();
    this.#comparison = undefined;
    this.#awaitsDaemon = !this.#isAllStored;
    if (query && !this.#awaitsDaemon) {
      const answer = await this.#overlay.parts.recorder.compare(query).catch(messageOf);
      if (JSON.stringify(query) !== JSON.stringify(this.#query())) return;
      if (typeof answer === "string") this.#problem = `No verdict: ${answer}`;
      else this.#comparison = { verdict: answer.verdict, summary: answer.summary };
    }
    this.draw();
  }

  draw() {
    if (this.#awaitsDaemon && this.#isAllStored) this.#compare();
    const active = this.#active;
    const isBusy = Boolean(active) || this.#overlay.parts.recorder.recording;
    for (const { variant, button, label, showCaption } of this.#sides) {
      const isActive = active?.variant === variant;
      const take = this.takes[variant];
      const progress = isActive && progressText(active.endsAt);
      setText(label, `${isActive ? "Stop" : "Record"} ${variant}`);
      setUsable(button, isActive || !isBusy);
      button.classList.toggle("active", isActive);
      showCaption([progress, take], () => progress || (take && this.#runLink(take)));
    }
    const query = !active && this.#query();
    this.#showResult([query, this.#comparison, this.#problem], () => [
      this.#problem && notice(sentence(this.#problem)),
      query && this.#comparison && verdictLine(this.#comparison),
      query &&
        outLink(this.#address(`compare?${new URLSearchParams(query)}`), "Open the comparison"),
    ]);
  }

  /** @param {Take} take */
  #runLink({ id, frames }) {
    return outLink(this.#address(`runs/${encodeURIComponent(id)}`), counted(frames, "frame"));
  }

  /** @param {string} path */
  #address(path) {
    return `${this.#overlay.options.url}/${path}`;
  }
}

/** @param {number} endsAt 0 once stopped */
function progressText(endsAt) {
  if (!endsAt) return "Storing…";
  return `${Math.max(0, Math.ceil((endsAt - performance.now()) / 1000))} s left`;
}
