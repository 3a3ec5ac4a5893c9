// What the page says when it has no figures to show: errors, empty states, notes and toasts.
import { ApiError } from "../core/api.js";
import { byId, fill, h, spoken } from "../core/dom.js";
import { counted, sentence } from "../core/format.js";
import { icon } from "./icon.js";

/** @import { Child } from "../core/dom.js" */

const TOAST_MS = 6000;
const NOTES_IN_VIEW = 4;

/**
 * @param {string} title
 * @param {...Child} more
 */
export function emptyState(title, ...more) {
  return h("div", "empty", h("h2", null, title), ...more.map((part) => h("p", null, part)));
}

/** @param {unknown} error */
export function errorText(error) {
  // Anything but the daemon's refusal is a fault of the page, which belongs in the console.
  if (!(error instanceof ApiError)) reportError(error);
  return sentence(error instanceof Error ? error.message : String(error));
}

/**
 * @param {unknown} error
 * @param {() => void} retry
 */
export function failure(error, retry) {
  const status = error instanceof ApiError ? error.status : 500;
  const hopeless = status >= 400 && status < 500;
  const box = emptyState(
    status === 404 ? "Not found" : "This could not be shown",
    errorText(error),
    hopeless
      ? h("a", { href: "/runs" }, "See the runs")
      : h("button", { type: "button", onclick: retry }, "Try again"),
  );
  box.role = "alert";
  return box;
}

/**
 * @param {"warning" | "advice" | "info"} kind
 * @param {...Child} content
 */
export function note(kind, ...content) {
  return h("li", `note ${kind}`, icon(kind), h("span", null, spoken(`${kind}: `), ...content));
}

/**
 * A long list is folded, so that it cannot push the figures out of sight.
 * @param {HTMLElement[]} items
 */
export function notes(items) {
  if (items.length === 0) return null;
  if (items.length <= NOTES_IN_VIEW + 1) return h("ul", "notes", items);
  const rest = items.slice(NOTES_IN_VIEW);
  const more = h("summary", null, counted(rest.length, "more note"));
  const folded = h("li", null, h("details", null, more, h("ul", "notes", rest)));
  return h("ul", "notes", items.slice(0, NOTES_IN_VIEW), folded);
}

/**
 * Replaces the toast on show. Without content it only takes that away.
 * @param {...Child} content
 */
export function toast(...content) {
  const box = h("div", "toast", ...content);
  fill(byId("toasts"), content.length > 0 && box);
  const leave = () => (box.matches(":hover, :focus-within") ? wait() : box.remove());
  const wait = () => void setTimeout(leave, TOAST_MS);
  wait();
}

/**
 * Runs what a button does, and shows a failure as a toast.
 * @param {() => Promise<unknown>} action
 */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    toast(errorText(error));
  }
}
