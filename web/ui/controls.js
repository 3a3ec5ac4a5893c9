// Buttons, menus and search boxes.
import { h, isTyping } from "../core/dom.js";
import { icon } from "./icon.js";

/** @import { Attributes, Child } from "../core/dom.js" */
/** @import { IconName } from "./icon.js" */

const TYPING_PAUSE_MS = 150;

/**
 * Give an `id` to any control that outlives a redraw: focus returns to it by that.
 * @param {Child} content
 * @param {() => unknown} onclick
 * @param {Attributes} [attributes]
 */
export function button(content, onclick, attributes) {
  return h("button", { type: "button", onclick, ...attributes }, content);
}

/**
 * @param {IconName} name
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {Attributes} [attributes]
 */
export function iconButton(name, label, onclick, attributes) {
  const named = { class: "bare", "aria-label": label, title: label };
  return button(icon(name), onclick, { ...named, ...attributes });
}

/**
 * @param {string} id
 * @param {string} label
 * @param {[value: string, text: string][]} choices
 * @param {string | null} chosen is offered even if it is not among the choices
 * @param {(value: string) => void} onChange
 */
export function menu(id, label, choices, chosen, onChange) {
  const known = !chosen || choices.some(([value]) => value === chosen);
  const options = (known ? choices : [...choices, [chosen, chosen]]).map(([value, text]) =>
    h("option", { value, selected: value === (chosen ?? "") }, text),
  );
  const select = h("select", { id, "aria-label": label }, options);
  select.addEventListener("change", () => onChange(select.value));
  return select;
}

/**
 * The slash key leads to it.
 * @param {AbortSignal} signal
 * @param {string} label
 * @param {string | null} value
 * @param {(text: string) => void} onSearch
 */
export function searchBox(signal, label, value, onSearch) {
  const input = h("input", { id: "search", type: "search", value, placeholder: label });
  input.ariaLabel = label;
  let timer = 0;
  input.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(() => signal.aborted || onSearch(input.value.trim()), TYPING_PAUSE_MS);
  });
  const onKey = (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "/" || isTyping(event)) return;
    event.preventDefault();
    input.select();
  };
  addEventListener("keydown", onKey, { signal });
  return input;
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  return h("label", "field", h("span", null, label), control);
}

/** @param {string | Promise<string>} text */
export async function copyText(text) {
  // Safari lets a page copy only within the click, so text that is on its way goes as a promise.
  if (navigator.clipboard && typeof text !== "string" && "ClipboardItem" in window) {
    const blob = text.then((value) => new Blob([value], { type: "text/plain" }));
    const written = navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
    await Promise.all([text, written]);
    return;
  }
  if (navigator.clipboard) return navigator.clipboard.writeText(await text);
  // Plain HTTP to another machine is not a secure context, and has only the old way.
  const focused = document.activeElement;
  const holder = document.body.appendChild(h("textarea", "spoken", await text));
  holder.select();
  document.execCommand("copy");
  holder.remove();
  if (focused instanceof HTMLElement) focused.focus();
}
