// The address holds each view's state. Pages read it as they draw, and write it on every change.

/** @typedef {Record<string, string | number | string[] | null | undefined>} Parameters */

const NAVIGATION = "samegear:navigation";

/** @param {string} name */
export function parameter(name) {
  return new URLSearchParams(location.search).get(name) || null;
}

/**
 * Every value of a parameter that is given several times.
 * @param {string} name
 */
export function parameters(name) {
  return new URLSearchParams(location.search).getAll(name).filter(Boolean);
}

/**
 * The items of a parameter, with commas between them.
 * @param {string} name
 */
export function listParameter(name) {
  return [...new Set(parameters(name).flatMap((list) => list.split(",")))].filter(Boolean);
}

/**
 * Some parameters by name, to be handed on to the API.
 * @param {...string} names
 */
export function parameterMap(...names) {
  return Object.fromEntries(names.map((name) => [name, parameter(name)]));
}

/** @param {string} name */
export function numberParameter(name) {
  const value = Number(parameter(name) ?? NaN);
  return Number.isFinite(value) ? value : null;
}

/**
 * An empty value removes a parameter, and an array repeats it.
 * @param {string} path
 * @param {Parameters} [changes]
 * @param {string} [search] the query to start from
 */
export function address(path, changes = {}, search = "") {
  const query = new URLSearchParams(search);
  for (const [name, value] of Object.entries(changes)) {
    const [first, ...rest] = [value].flat().filter((item) => item != null && item !== "");
    if (first === undefined || rest.length > 0) query.delete(name);
    if (first !== undefined) query.set(name, String(first));
    for (const item of rest) query.append(name, String(item));
  }
  const text = query.toString().replaceAll("%2C", ",");
  return text ? `${path}?${text}` : path;
}

/**
 * This page's address, with some parameters changed.
 * @param {Parameters} changes
 */
export function here(changes) {
  return address(location.pathname, changes, location.search);
}

/**
 * Records a change that the page has drawn by itself.
 * @param {Parameters} changes
 */
export function remember(changes) {
  history.replaceState(history.state, "", here(changes));
}

/**
 * Draws another address, as a step that Back undoes.
 * @param {string} url
 */
export function go(url) {
  history.replaceState({ scroll: scrollY }, "");
  history.pushState(null, "", url);
  redraw();
}

/**
 * Draws the page again from fresh data.
 * @param {{ quiet?: boolean }} [detail] `quiet` shows no sign of loading
 */
export function redraw(detail = {}) {
  dispatchEvent(new CustomEvent(NAVIGATION, { detail }));
}

/** @param {MouseEvent} event */
function followLink(event) {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  const modified = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (!link || modified || event.defaultPrevented || link.origin !== location.origin) return;
  if (link.pathname.startsWith("/api/")) return;
  event.preventDefault();
  if (link.hash) document.getElementById(link.hash.slice(1))?.focus();
  else go(link.href);
}

/** @param {(options: { quiet?: boolean }) => void} draw */
export function onNavigation(draw) {
  addEventListener(NAVIGATION, (event) => draw(/** @type {CustomEvent} */ (event).detail));
  addEventListener("popstate", () => draw({}));
  addEventListener("click", followLink);
}
