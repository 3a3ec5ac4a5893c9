// Runs: find runs, and pick the ones to compare.
import { here, listParameter, parameter, parameterMap, redraw } from "../core/address.js";
import { get } from "../core/api.js";
import { poll } from "../core/connection.js";
import { fill, h } from "../core/dom.js";
import { Region } from "../core/region.js";
import { setTitle } from "../ui/labels.js";
import { emptyState } from "../ui/notice.js";
import { addFilesButton } from "../ui/upload.js";
import { FILTERS, filterControls } from "./filters.js";
import { Picks } from "./picks.js";
import { runsTable } from "./table.js";
import { selectButton, tray } from "./tray.js";
import { welcome } from "./welcome.js";

/** @import { Scope } from "../core/region.js" */
/** @import { ListedRun } from "../core/types.js" */
/** @typedef {{ runs: ListedRun[], next: string | null }} RunList */

const PAGE_RUNS = 50;

/**
 * @param {AbortSignal} signal
 * @returns {Promise<RunList>}
 */
function fetchRuns(signal) {
  const cursor = listParameter("after").at(-1);
  return get("/runs", { ...parameterMap(...FILTERS), cursor, limit: PAGE_RUNS }, signal);
}

/**
 * The API pages only forwards, so the address keeps the cursor of every page on the way here.
 * @param {RunList} list
 */
function pager({ next }) {
  const trail = listParameter("after");
  const link = (/** @type {string} */ text, /** @type {string[]} */ cursors) =>
    h("a", { class: "button", href: here({ after: cursors.join(",") }), onclick: toTop }, text);
  if (!next && trail.length === 0) return null;
  return h(
    "nav",
    { class: "pager", "aria-label": "Pages of runs" },
    trail.length > 0 && link("Newer", trail.slice(0, -1)),
    h("span", "faint", `Page ${trail.length + 1}`),
    next && link("Older", [...trail, next]),
  );
}

/** @param {Event} event */
function toTop(event) {
  // Runs may have been ticked since the link was made.
  const link = /** @type {HTMLAnchorElement} */ (event.currentTarget);
  link.href = here({ after: new URL(link.href).searchParams.get("after") });
  scrollTo(0, 0);
}

function noMatch() {
  const cleared = Object.fromEntries([...FILTERS, "after"].map((name) => [name, null]));
  return emptyState("No run matches", h("a", { href: here(cleared) }, "Show all runs"));
}

/**
 * @param {RunList} list
 * @param {Picks} picks
 */
function listing(list, picks) {
  picks.learn(list.runs);
  return list.runs.length > 0 ? [runsTable(list.runs, picks), pager(list)] : noMatch();
}

/**
 * Draws the list, and keeps it current.
 * @param {Scope} scope
 * @param {Picks} picks
 * @param {RunList} [given]
 * @param {() => void} [onNews]
 */
async function liveListing({ signal }, picks, given, onNews) {
  let list = given ?? (await fetchRuns(signal));
  const node = h("div", null, listing(list, picks));
  poll(signal, async () => {
    const fresh = await fetchRuns(signal);
    if (JSON.stringify(fresh) === JSON.stringify(list)) return;
    if (fresh.runs[0]?.id !== list.runs[0]?.id) onNews?.();
    fill(node, listing((list = fresh), picks));
  });
  return node;
}

/** @param {Scope} scope */
async function firstRunGuide({ signal }) {
  poll(signal, async () => (await get("/runs", { limit: 1 }, signal)).runs.length && redraw());
  return [welcome(await get("/health", {}, signal))];
}

/** @param {Scope} scope */
export async function draw(scope) {
  setTitle("Runs");
  const first = await fetchRuns(scope.signal);
  const narrowed = [...FILTERS, "after"].some(parameter);
  if (first.runs.length === 0 && !narrowed) return firstRunGuide(scope);

  const [picks, list] = [new Picks(), new Region(scope)];
  const filters = filterControls(scope, () => show());
  const show = (/** @type {RunList | undefined} */ given = undefined) =>
    list.show((inner) => liveListing(inner, picks, given, filters.refresh));
  await show(first);
  const actions = h("div", "actions", selectButton(picks), addFilesButton());
  return [
    h("div", "title-row", h("h1", null, "Runs"), actions),
    filters.node,
    list.node,
    tray(scope, picks),
  ];
}
