// The shell: draws the page that the address names, and again whenever the address changes.
import { DARK } from "./charts/palette.js";
import { onNavigation } from "./core/address.js";
import { LOGIN_NEEDED, daemonLost, forgetEarly } from "./core/api.js";
import { watchConnection } from "./core/connection.js";
import { byId, h } from "./core/dom.js";
import { Region } from "./core/region.js";
import { loginForm, showVisitor } from "./ui/login.js";
import { emptyState } from "./ui/notice.js";
import { acceptDrops } from "./ui/upload.js";

/** @import { Scope } from "./core/region.js" */
/** @typedef {{ draw(scope: Scope, id: string): Promise<Node[]> }} Page */

/** @type {[RegExp, () => Promise<Page>][]} */
const PAGES = [
  [/^\/(?:runs\/?|index\.html)?$/, () => import("./runs/page.js")],
  [/^\/runs\/([^/]+)\/?$/, () => import("./run/page.js")],
  [/^\/runs\/([^/]+)\/timeline\/?$/, () => import("./timeline/page.js")],
  [/^\/compare\/?$/, () => import("./compare/page.js")],
  [/^\/history\/?$/, () => import("./history/page.js")],
  [/^\/devices\/?$/, () => import("./devices/page.js")],
];

const main = new Region(null, byId("page"));
let drawnPath = "";
let codeIsMissing = false;
/** @type {HTMLElement | undefined} */
let login;

/** @param {Scope} scope */
async function drawPage(scope) {
  if (login) return [login];
  for (const [pattern, load] of PAGES) {
    const match = pattern.exec(location.pathname);
    if (!match) continue;
    const page = await load().catch(pageCodeFailed);
    return page.draw(scope, match[1]);
  }
  document.title = "No such page · samegear";
  return [
    emptyState("There is no page at this address", h("a", { href: "/runs" }, "See the runs")),
  ];
}

/** @returns {never} */
function pageCodeFailed() {
  codeIsMissing = true;
  throw daemonLost();
}

function markCurrentTab() {
  const path = location.pathname === "/" ? "/runs" : location.pathname;
  for (const link of document.querySelectorAll(".top nav a"))
    link.ariaCurrent = link.getAttribute("href") === path ? "page" : null;
}

/** @param {{ quiet?: boolean }} [options] */
async function draw({ quiet = false } = {}) {
  const [first, samePage] = [!drawnPath, drawnPath === location.pathname];
  drawnPath = location.pathname;
  markCurrentTab();
  if (!first) forgetEarly();
  if (!samePage && !first) main.clear();
  const drawn = await main.show(drawPage, { quiet });
  if (!drawn || samePage || first) return;
  main.node.focus({ preventScroll: true });
  scrollTo(0, history.state?.scroll ?? 0);
}

async function askForLogin() {
  if (login) return;
  login = loginForm();
  document.body.classList.add("logged-out");
  await draw();
  login.querySelector("input")?.focus();
}

addEventListener(LOGIN_NEEDED, askForLogin);
// A browser remembers a module that failed to load, until the document is loaded again.
watchConnection(byId("connection"), () => (codeIsMissing ? location.reload() : draw()));
onNavigation(draw);
// Charts hold the colours that they were drawn with.
DARK.addEventListener("change", () => draw({ quiet: true }));
acceptDrops();
draw();
showVisitor(byId("visitor"));
