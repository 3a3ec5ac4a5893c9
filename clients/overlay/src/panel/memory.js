// What the panel remembers across reloads of its tab.

const PREFIX = "samegear.";

/**
 * @param {string} key
 * @returns {any} undefined if nothing is kept, or if the page has no storage
 */
export function recall(key) {
  try {
    return JSON.parse(sessionStorage.getItem(PREFIX + key) ?? "") ?? undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {string} key
 * @param {unknown} value
 */
export function remember(key, value) {
  try {
    sessionStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    // Storage is full or forbidden. The panel then starts afresh after a reload.
  }
}
