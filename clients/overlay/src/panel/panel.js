// The panel on the page. It reads the rolling statistics on a timer, outside the page's frames.
import { h } from "../../../../web/core/dom.js";
import { duration, share } from "../../../../web/core/format.js";
import controls from "../../../../web/styles/controls.css";
import theme from "../../../../web/styles/theme.css";
import { icon } from "../../../../web/ui/icon.js";
import { readStats, readStatus } from "../status.js";
import { frameGraph } from "./graph.js";
import { recall, remember } from "./memory.js";
import styles from "./panel.css";
import { passTable } from "./passes.js";
import { RecordControls } from "./record.js";
import { addStyles, createStage } from "./stage.js";
import { messageOf, notice, refiller, saveFile, setText } from "./view.js";
import { floatingWindow } from "./window.js";

/** @import { Overlay } from "../api.js" */
/** @import { Cause } from "../bound.js" */
/** @import { Histories } from "./graph.js" */
/** @typedef {typeof import("../editor/editor.js")} EditorModule */
/** @typedef {ReturnType<typeof readStatus> & { histories: Histories }} Status */

const REDRAW_MS = 333;
/** Laying out new figures costs the page far more than the graph does, and they are slow means. */
const FIGURES_MS = 900;
/** A pass that has not run for this long leaves the table. */
const STALE_FRAMES = 240;

/** @type {Record<Cause, string>} */
const BOUND_BY = {
  gpu: "Bound by the GPU",
  javascript: "Bound by JavaScript",
  uploads: "Bound by uploads",
  compiling: "Bound by compiling",
  display: "Bound by the display",
  unknown: "Bottleneck unknown",
};

export class Panel {
  #overlay;
  // Made at once, so that it has its keys before any listener of the page's.
  #root = createStage();
  /** @type {ReturnType<typeof panelView> | undefined} */
  #view;
  /** @type {ReturnType<typeof setInterval> | undefined} */
  #timer;

  /** @param {Overlay} overlay */
  constructor(overlay) {
    this.#overlay = overlay;
  }

  /** @param {boolean} isShown */
  show(isShown) {
    clearInterval(this.#timer);
    if (isShown) this.#timer = setInterval(() => this.#draw(), REDRAW_MS);
    else this.#root.host.remove();
  }

  #draw() {
    if (document.hidden || !document.body) return;
    if (!this.#view) {
      addStyles(this.#root, theme, controls, styles);
      this.#view = panelView(this.#overlay, this.#root);
      this.#root.append(this.#view.element);
    }
    // Beside the body, it is no part of the page's layout. A page may sweep it away at any time.
    if (!this.#root.host.isConnected) document.documentElement.append(this.#root.host);
    this.#view.draw();
  }
}

/**
 * @param {Overlay} overlay
 * @param {ShadowRoot} root
 */
function panelView(overlay, root) {
  const parts = [
    timings(overlay),
    stateRow(overlay),
    noticeList(overlay),
    new RecordControls(overlay),
  ];
  const editor = editorButton(overlay, root);
  const body = h("div", "body", ...parts.map(({ element }) => element), editor.element);
  const [live, headline] = [h("span", "tag live", "recording"), h("span", "headline")];
  const head = [h("strong", null, "samegear"), live, headline, foldButton(body, draw)];

  function draw() {
    const { costs, histories } = overlay.parts.meter.read();
    live.hidden = !overlay.parts.recorder.recording;
    setText(headline, costs ? `${Math.round(1e9 / costs.frameNs)} fps` : "");
    headline.title = duration(costs?.frameNs);
    editor.draw();
    if (body.hidden) return;
    const status = { ...readStatus(overlay, costs), histories };
    for (const part of parts) part.draw(status);
  }
  const element = floatingWindow({ look: "panel", label: "samegear" }, head, body);
  element.addEventListener("mousedown", leaveFocus);
  return { element, draw };
}

/**
 * Whoever clicks Record goes on to steer the page, so the keyboard must stay with it.
 * @param {MouseEvent} event
 */
function leaveFocus(event) {
  const target = /** @type {Element} */ (event.target);
  if (target.closest("a, button, header, label")) event.preventDefault();
}

/**
 * @param {HTMLElement} body
 * @param {() => void} onChange
 */
function foldButton(body, onChange) {
  const button = h("button", { class: "bare fold", "aria-label": "Details" }, icon("open"));
  /** @param {boolean} isFolded */
  function fold(isFolded) {
    body.hidden = isFolded;
    button.ariaExpanded = String(!isFolded);
  }
  fold(recall("folded") === true);
  button.addEventListener("click", () => {
    fold(!body.hidden);
    remember("folded", body.hidden);
    onChange();
  });
  return button;
}

/** @param {Overlay} overlay */
function timings({ parts }) {
  const [title, reason] = [h("strong"), h("p", "faint")];
  const [graph, table] = [frameGraph(), passTable()];
  let shown = { atMs: -Infinity, subject: "" };
  /** @param {Status} status */
  function draw(status) {
    graph.draw(status.histories, status.budgetNs);
    const [atMs, subject] = [
      performance.now(),
      `${status.bound.by} ${parts.recorder.list().length}`,
    ];
    if (subject === shown.subject && atMs - shown.atMs < FIGURES_MS) return;
    shown = { atMs, subject };
    drawFigures(status);
  }
  /** @param {Status} status */
  function drawFigures({ bound, budgetNs, costs, frame }) {
    setText(title, BOUND_BY[bound.by]);
    setText(reason, bound.text);
    graph.drawLegend(costs, budgetNs);
    const timed = readStats(parts).filter(({ kind, count }) => kind === "pass" && count > 0);
    table.draw(timed.filter(({ lastFrame }) => frame - lastFrame < STALE_FRAMES));
  }
  const bound = h("div", "bound", title, reason);
  return { element: h("div", "timings", bound, graph.element, table.element), draw };
}

/** @param {Overlay} overlay */
function stateRow(overlay) {
  const [label, detail] = [h("strong"), h("p", "faint")];
  const box = h("input", { type: "checkbox" });
  box.addEventListener("change", () => {
    overlay.configure({ probes: box.checked });
    if (!box.matches(":focus-visible")) box.blur(); // a click on its label has focused it
  });
  const toggle = h("label", null, box, "Probes");
  /** @param {Status} status */
  function draw({ state, probes }) {
    setText(label, state.label);
    setText(detail, state.detail ?? "");
    box.checked = probes.enabled;
    toggle.title = `Two fixed shaders that show the GPU's state. Share of GPU time: ${share(probes.share)}`;
  }
  return { element: h("div", "state", h("p", null, "State: ", label), toggle, detail), draw };
}

/** @param {Overlay} overlay */
function noticeList(overlay) {
  const element = h("div", { class: "notes", role: "status" });
  const show = refiller(element);
  let refusal = "";

  function save() {
    const { run } = overlay;
    const file = run?.file();
    if (run && file) saveFile(file, `samegear-${run.id.slice(0, 8)}.gear`);
    else refusal = run?.fileProblem ?? "";
  }
  const offer = () => [
    h(
      "p",
      "offer",
      h("button", { onclick: save }, "Save the run"),
      h("span", "faint", "for ", h("code", null, "samegear import")),
    ),
    refusal && notice(refusal),
  ];
  /** @param {Status} status */
  function draw({ notices, recording }) {
    if (recording) refusal = "";
    const isOffered = !recording && notices.some(({ type }) => type === "daemon");
    show([notices, isOffered, refusal], () => [
      notices.map(({ text }) => notice(text)),
      isOffered && offer(),
    ]);
  }
  return { element, draw };
}

/**
 * @param {Overlay} overlay
 * @param {ShadowRoot} root
 */
function editorButton(overlay, root) {
  /** @type {InstanceType<EditorModule["Editor"]> | undefined} */
  let editor;
  const problem = h("div", { role: "alert" });
  const button = h("button", { onclick: open }, icon("swap"), "Live A/B: edit a shader");

  async function open() {
    try {
      const { Editor } = /** @type {EditorModule} */ (await overlay.loadEditor());
      editor ??= new Editor(overlay, root, () => button.focus());
      editor.open();
      problem.replaceChildren();
    } catch (error) {
      const causes = "The daemon is away, or the page's content security policy forbids it.";
      problem.replaceChildren(notice(`Cannot load the editor. ${causes} ${messageOf(error)}`));
    }
  }
  return { element: h("div", "launch", button, problem), draw: () => editor?.draw() };
}
