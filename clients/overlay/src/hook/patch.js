// Replaces a method of the browser's, so that the page can hardly tell.

/** @typedef {(this: any, ...args: any[]) => any} Method */

/**
 * Replaces `owner[name]` with what `wrap` makes of it. The replacement keeps the original's name,
 * length and attributes, so the page can wrap it in turn. A missing or frozen method is left alone.
 * @param {any} owner a prototype, or undefined where the browser lacks the class
 * @param {string} name
 * @param {(original: Method) => Method} wrap
 */
export function patch(owner, name, wrap) {
  const original = owner?.[name];
  if (typeof original !== "function") return;
  const replacement = wrap(original);
  for (const key of ["name", "length"])
    Object.defineProperty(replacement, key, { value: original[key] });
  Reflect.set(owner, name, replacement);
}

/** Callbacks of one event. One that throws stops neither the others nor the page. */
export class Listeners {
  /** @type {Set<(value: any) => void>} */
  #callbacks = new Set();

  /** @param {(error: unknown) => void} onFault */
  constructor(onFault) {
    this.onFault = onFault;
  }

  /**
   * @param {(value: any) => void} callback
   * @returns {() => void} removes it again
   */
  add(callback) {
    this.#callbacks.add(callback);
    return () => void this.#callbacks.delete(callback);
  }

  /** @param {unknown} value */
  call(value) {
    for (const callback of this.#callbacks) {
      try {
        callback(value);
      } catch (error) {
        this.onFault(error);
      }
    }
  }
}
