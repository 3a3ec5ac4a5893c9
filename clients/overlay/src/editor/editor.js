// The live A/B window: pick a shader, edit it, and watch the verdict. Loaded on first use.
import { h } from "../../../../web/core/dom.js";
import { sentence } from "../../../../web/core/format.js";
import intervalStyles from "../../../../web/styles/interval.css";
import { icon } from "../../../../web/ui/icon.js";
import { addStyles } from "../panel/stage.js";
import { messageOf, notice, outLink, refiller, saveFile, setUsable } from "../panel/view.js";
import { floatingWindow } from "../panel/window.js";
import { CodeBox } from "./code.js";
import styles from "./editor.css";
import { onFileDrop, readShaderFile } from "./file.js";
import { progressText, verdictTable } from "./progress.js";

/** @import { Overlay } from "../api.js" */
/** @import { Message } from "./code.js" */

const MAX_MESSAGES = 20;

/**
 * The one to offer first.
 * @param {Overlay["parts"]} parts
 */
function dearestShader({ shaders, recorder }) {
  const costs = shaders.list().map(({ name, handles }) => {
    return {
      name,
      ns: [...handles].reduce((ns, pass) => ns + (recorder.stats(pass).meanNs || 0), 0),
    };
  });
  return costs.reduce((most, shader) => (shader.ns > most.ns ? shader : most)).name;
}

export class Editor {
  #overlay;
  /** Edits by shader, so that looking at another loses none. @type {Map<string, string>} */
  #drafts = new Map();
  #shader = "";
  #isStarting = false;
  #code = new CodeBox(() => this.#drafts.set(this.#shader, this.#code.text));
  #picker = h("select", { "aria-label": "Shader", onchange: () => this.#pick(this.#picker.value) });
  #chooser = h("input", { type: "file", hidden: true, onchange: () => this.#chosen() });
  #errors = h("div", { class: "errors", role: "alert" });
  #progress = h("div", "progress");
  #phase = h("p", "faint");
  #spoken = h("p", { class: "spoken", role: "status" });
  #start = h("button", { class: "primary", title: "Ctrl+Enter", onclick: () => this.#run() });
  #stop = h("button", { onclick: () => this.#end(false) }, "Stop");
  #keep = h("button", { onclick: () => this.#end(true) }, "Keep the edit");
  #show = {
    shaders: refiller(this.#picker),
    progress: refiller(this.#progress),
    phase: refiller(this.#phase),
    spoken: refiller(this.#spoken),
    start: refiller(this.#start),
  };

  /**
   * @param {Overlay} overlay
   * @param {ShadowRoot} root
   * @param {() => void} onClose
   */
  constructor(overlay, root, onClose) {
    this.#overlay = overlay;
    const close = () => ((this.element.hidden = true), onClose());
    const closer = h(
      "button",
      { class: "bare", "aria-label": "Close", onclick: close },
      icon("close"),
    );
    const actions = h(
      "div",
      "tools",
      this.#start,
      this.#stop,
      this.#keep,
      this.#phase,
      this.#spoken,
    );
    /** @type {HTMLElement} */
    this.element = floatingWindow(
      { look: "editor", label: "Live A/B" },
      [h("strong", null, "Live A/B"), closer],
      [this.#tools(), this.#code.element, this.#errors, this.#progress, actions],
    );
    this.element.addEventListener("keydown", (event) => {
      if (event.key === "Escape") close();
      else if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.#run();
      else return;
      event.preventDefault();
    });
    onFileDrop(this.element, (file) => this.#load(file));
    addStyles(root, intervalStyles, styles);
    root.append(this.element);
  }

  #tools() {
    const save = () => saveFile(new Blob([this.#code.text]), `${this.#shader}.wgsl`);
    return h(
      "div",
      "tools",
      this.#picker,
      h("button", { onclick: () => this.#chooser.click() }, "Open or drop a file"),
      h("button", { onclick: save }, "Save"),
      h("button", { onclick: () => this.#revert() }, "Revert"),
      this.#chooser,
    );
  }

  open() {
    this.element.hidden = false;
    this.draw();
    this.#picker.focus();
  }

  /** @param {string} name */
  #pick(name) {
    const kept = this.#overlay.parts.swapper.sourceOf(name);
    this.#shader = this.#picker.value = name;
    this.#code.text = this.#drafts.get(name) ?? kept ?? this.#named(name)?.source ?? "";
    this.#errors.replaceChildren();
  }

  /** @param {string} name */
  #named(name) {
    return this.#overlay.parts.shaders.list().find((shader) => shader.name === name);
  }

  /** To the page's own source, which can then be compared with an edit that was kept. */
  #revert() {
    this.#drafts.set(this.#shader, this.#named(this.#shader)?.source ?? "");
    this.#pick(this.#shader);
  }

  #chosen() {
    const file = this.#chooser.files?.[0];
    if (file) this.#load(file);
    this.#chooser.value = ""; // so that the same file can be chosen again once it has changed
  }

  /** @param {File} file */
  async #load(file) {
    try {
      this.#drafts.set(this.#shader, await readShaderFile(file));
    } catch (error) {
      return this.#fail(error);
    }
    this.#pick(this.#shader);
    await this.#run();
  }

  async #run() {
    if (this.#isStarting || !this.#shader) return;
    this.#isStarting = true;
    this.#errors.replaceChildren();
    this.draw();
    await this.#overlay.swap(this.#shader, this.#code.text).catch((error) => this.#fail(error));
    this.#isStarting = false;
    this.draw();
  }

  /** @param {boolean} keep */
  async #end(keep) {
    const stopping = this.#overlay.parts.swapper.experiment?.stop({ keep });
    await stopping?.catch((error) => this.#fail(error));
    this.draw();
  }

  /** @param {unknown} error */
  #fail(error) {
    const all = /** @type {{ messages?: Message[] }} */ (error).messages ?? [];
    const placed = all.filter(({ line }) => line > 0).slice(0, MAX_MESSAGES);
    const entries = placed.map((message) => {
      const link = h(
        "button",
        { onclick: () => this.#code.select(message) },
        `Line ${message.line}`,
      );
      return h("p", "problem", link, message.text);
    });
    if (entries.length === 0) entries.push(h("p", "problem", sentence(messageOf(error))));
    this.#errors.replaceChildren(...entries);
    this.#code.mark(placed);
    if (placed.length > 0) this.#code.select(placed[0]);
  }

  draw() {
    if (this.element.hidden) return;
    const isRunning = Boolean(this.#overlay.parts.swapper.experiment);
    this.#drawShaders();
    this.#drawVerdict(isRunning);
    const label = this.#isStarting ? "Compiling…" : isRunning ? "Restart" : "Compare";
    this.#show.start(label, () => label);
    setUsable(this.#start, !this.#isStarting && Boolean(this.#shader));
    setUsable(this.#stop, isRunning);
    setUsable(this.#keep, isRunning);
  }

  #drawShaders() {
    const { parts, experiment } = this.#overlay;
    const shaders = parts.shaders.list();
    const options = shaders.map(({ name, passes }) => {
      const others = passes.filter((pass) => pass !== name).slice(0, 3);
      const where =
        passes.length === 0 ? " (not drawn)" : others.length ? ` (in ${others.join(", ")})` : "";
      return [name, name + where];
    });
    this.#show.shaders(options, () => options.map(([value, text]) => h("option", { value }, text)));
    if (this.#shader) this.#picker.value = this.#shader;
    else if (experiment) {
      this.#drafts.set(experiment.shader, experiment.sources[1].source);
      this.#pick(experiment.shader);
    } else if (shaders.length > 0) this.#pick(dearestShader(parts));
  }

  /** @param {boolean} isRunning */
  #drawVerdict(isRunning) {
    const { parts, experiment, options } = this.#overlay;
    if (!experiment) return this.#show.phase(0, () => "Old and new alternate, with no reload.");
    const { comparison, run, problem, pollProblem } = experiment;
    const passes = this.#named(experiment.shader)?.passes ?? [];
    const trouble = problem ?? pollProblem;
    this.#show.progress([comparison, trouble], () => [
      trouble && notice(sentence(trouble)),
      comparison && verdictTable(/** @type {any} */ (comparison), passes),
    ]);
    const isSettled = Boolean(comparison?.settled);
    const isKept = parts.swapper.sourceOf(experiment.shader) === experiment.sources[1].source;
    const text = progressText({ isRunning, isSettled, isKept });
    const address = `${options.url}/compare?run=${run.id}`;
    this.#show.phase([text, address], () => [text, " ", outLink(address, "Open the comparison")]);
    this.#show.spoken([isSettled, run.id], () => isSettled && `Verdict: ${comparison?.verdict}`);
  }
}
