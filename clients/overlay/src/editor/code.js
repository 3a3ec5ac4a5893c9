// A WGSL text box: a plain textarea, laid over lines that carry the numbers, colours and errors.
import { h } from "../../../../web/core/dom.js";

/** @typedef {{ line: number, column: number, length: number, text: string }} Message from line 1 */

const KEYWORDS = `alias break case const const_assert continue continuing default diagnostic discard
  else enable false fn for if let loop override requires return struct switch true var while`;
const LOOKS = ["comment", "keyword", "attribute", "number"];
const TOKEN = new RegExp(
  String.raw`(//.*)|\b(${KEYWORDS.split(/\s+/).join("|")})\b|(@\w+)|\b(\d[\w.]*)`,
  "g",
);

/** @param {string} text */
function lineElement(text) {
  const line = h("div", "line");
  let end = 0;
  for (const match of text.matchAll(TOKEN)) {
    const look = LOOKS[match.slice(1).findIndex(Boolean)];
    line.append(text.slice(end, match.index), h("span", look, match[0]));
    end = match.index + match[0].length;
  }
  line.append(text.slice(end));
  return line;
}

export class CodeBox {
  /** @type {string[]} */
  #shown = [];
  #lines = h("div", { class: "lines", "aria-hidden": "true" });
  #input = h("textarea", {
    "aria-label": "WGSL source",
    wrap: "off",
    spellcheck: "false",
    autocapitalize: "off",
  });
  element = h("div", "code", h("div", "sheet", this.#lines, this.#input));

  /** @param {() => void} onEdit */
  constructor(onEdit) {
    this.#input.addEventListener("input", () => (this.#paint(), onEdit()));
    this.#input.addEventListener("keydown", (event) => this.#indent(event));
  }

  get text() {
    return this.#input.value;
  }

  set text(text) {
    this.#input.value = text;
    this.#input.setSelectionRange(0, 0);
    this.element.scrollTo(0, 0);
    this.#paint();
  }

  focus() {
    this.#input.focus({ preventScroll: true });
  }

  /** @param {Message[]} messages shown at their lines, until the next edit */
  mark(messages) {
    for (const line of this.#lines.querySelectorAll(".wrong")) {
      line.classList.remove("wrong");
      line.removeAttribute("data-message");
    }
    for (const { line, text } of messages) {
      const element = this.#lines.children[line - 1];
      element?.classList.add("wrong");
      element?.setAttribute("data-message", text.split("\n")[0]);
    }
    this.#input.ariaInvalid = String(messages.length > 0);
  }

  /** @param {Message} message */
  select({ line, column, length }) {
    const before = this.#shown.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
    const start = before + Math.max(0, column - 1);
    this.focus();
    this.#input.setSelectionRange(start, start + length);
    const top = /** @type {HTMLElement | undefined} */ (this.#lines.children[line - 1])?.offsetTop;
    this.element.scrollTo(0, (top ?? 0) - this.element.clientHeight / 2);
  }

  /** Generated shaders run to thousands of lines, so only the edited stretch is made anew. */
  #paint() {
    const [old, lines] = [this.#shown, this.text.split("\n")];
    const most = Math.min(old.length, lines.length);
    let [head, tail] = [0, 0];
    while (head < most && old[head] === lines[head]) head++;
    while (head + tail < most && old.at(-1 - tail) === lines.at(-1 - tail)) tail++;
    const elements = [...this.#lines.children];
    for (const element of elements.slice(head, old.length - tail)) element.remove();
    for (const text of lines.slice(head, lines.length - tail))
      this.#lines.insertBefore(lineElement(text), elements[old.length - tail] ?? null);
    this.#shown = lines;
    this.mark([]);
  }

  /**
   * A new line keeps the indent. Tab is left alone, so that the keyboard can always leave.
   * @param {KeyboardEvent} event
   */
  #indent(event) {
    if (event.key !== "Enter" || event.ctrlKey || event.metaKey || event.isComposing) return;
    const before = this.text.slice(0, this.#input.selectionStart);
    const indent = /^[ \t]*/.exec(before.slice(before.lastIndexOf("\n") + 1))?.[0];
    // Deprecated, but the only edit that the browser's undo knows of.
    if (document.execCommand("insertText", false, `\n${indent}`)) event.preventDefault();
  }
}
