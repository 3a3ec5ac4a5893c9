// Builds elements. Strings always become text nodes, so no name is ever read as markup.

/** @typedef {Node | string | number | null | undefined | false} Leaf */
/** @typedef {Leaf | (Leaf | Leaf[])[]} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | object>} Attributes */

/**
 * `onclick` and its like take listeners, and `style` takes a map of properties. An attribute that
 * is null, undefined or false is left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes | string | null} [attributes] a string gives the classes alone
 * @param {...Child} children
 */
export function h(tag, attributes, ...children) {
  const element = document.createElement(tag);
  const given = typeof attributes === "string" ? { class: attributes } : (attributes ?? {});
  for (const [name, value] of Object.entries(given)) setAttribute(element, name, value);
  element.append(...nodes(children));
  return element;
}

/**
 * @param {HTMLElement} element
 * @param {string} name
 * @param {Attributes[string]} value
 */
function setAttribute(element, name, value) {
  if (value == null || value === false) return;
  if (typeof value === "function") {
    element.addEventListener(name.slice("on".length), /** @type {EventListener} */ (value));
  } else if (name === "style") {
    // The content security policy forbids the attribute, but not these calls.
    for (const [property, text] of Object.entries(value)) element.style.setProperty(property, text);
  } else {
    element.setAttribute(name, value === true ? "" : String(value));
  }
}

/**
 * Flattens children, without the ones that a condition has left empty.
 * @param {Child[]} children
 * @returns {Node[]}
 */
export function nodes(children) {
  return children
    .flat(2)
    .filter((child) => child != null && child !== false && child !== "")
    .map((child) => (child instanceof Node ? child : new Text(String(child))));
}

/**
 * @param {Element} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  const focused = element.contains(document.activeElement) ? document.activeElement?.id : null;
  element.replaceChildren(...nodes(children));
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the document has no #${id}`);
  return element;
}

/**
 * Text for screen readers alone.
 * @param {Child} text
 */
export function spoken(text) {
  return h("span", "spoken", text);
}

/**
 * Whether a key belongs to a field or a dialog, and so is no shortcut.
 * @param {KeyboardEvent} event
 */
export function isTyping({ target, ctrlKey, metaKey, altKey }) {
  const fields = "input:not([type=checkbox]), textarea, select, dialog";
  return ctrlKey || metaKey || altKey || (target instanceof Element && !!target.closest(fields));
}
