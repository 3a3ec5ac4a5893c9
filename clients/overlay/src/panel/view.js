// Small pieces that the panel and the editor share. Redrawing touches only what has changed.
import { h, nodes } from "../../../../web/core/dom.js";
import { icon } from "../../../../web/ui/icon.js";

/** @import { Child } from "../../../../web/core/dom.js" */

/**
 * @param {Node} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent === text) return;
  // A text node that stays keeps its style and its place in the layout.
  const { firstChild, lastChild } = node;
  const isPlain = text && firstChild instanceof Text && firstChild === lastChild;
  (isPlain ? firstChild : node).textContent = text;
}

/**
 * @param {Element} element
 * @returns {(key: unknown, build: () => Child) => void} fills it anew whenever `key` differs
 */
export function refiller(element) {
  /** @type {string | undefined} */
  let shown;
  return (key, build) => {
    const wanted = JSON.stringify([key]);
    if (wanted !== shown) element.replaceChildren(...nodes([build()]));
    shown = wanted;
  };
}

/**
 * Unlike `disabled`, this leaves the focus where it is.
 * @param {HTMLElement} button
 * @param {boolean} isUsable
 */
export function setUsable(button, isUsable) {
  if (button.ariaDisabled !== String(!isUsable)) button.ariaDisabled = String(!isUsable);
}

/** @param {...Child} content */
export function notice(...content) {
  return h("p", "note", icon("warning"), h("span", null, ...content));
}

/**
 * @param {string} href
 * @param {string} text
 */
export function outLink(href, text) {
  return h("a", { href, target: "_blank", rel: "noopener" }, text);
}

/**
 * @param {Blob} blob
 * @param {string} name
 */
export function saveFile(blob, name) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
