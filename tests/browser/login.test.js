// The dashboard and the overlay, against a daemon that needs tokens.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { startSharedDaemon, tokenCommand } from "../support/access.js";
import { assertAccessible, drawn, launchBrowser, openPage } from "../support/browser.js";
import { lockedRun } from "../support/cli.js";
import { openSite } from "../support/webgpu.js";

let browser, daemon, site, page, id;

before(async () => {
  [browser, daemon, site] = await Promise.all([launchBrowser(), startSharedDaemon(), openSite()]);
  id = await daemon.post(lockedRun(2), { title: "confidential" });
  page = await openPage(browser, daemon);
});

after(async () => {
  await browser?.close();
  site?.close();
  await daemon?.stop();
});

const press = (name) => page.getByRole("button", { name, exact: true }).click();
const shows = (text) => page.getByText(text).first().waitFor();

async function logIn(token) {
  await page.getByLabel("Token").fill(token);
  await press("Log in");
}

test("a link asks for a token, and then opens; a writer may edit, and log out", async () => {
  await page.goto(`/runs/${id}`);
  await logIn("samegear_wrong");
  await shows("does not know that token");
  assert.doesNotMatch(await page.content(), /confidential/);
  await assertAccessible(page);

  await logIn(` ${daemon.token} `);
  await press("Pin as baseline");
  await shows("Unpin");
  assert.equal(page.url(), `${daemon.url}/runs/${id}`);
  const kept = () => [document.cookie, localStorage.length, sessionStorage.length];
  assert.deepEqual(await page.evaluate(kept), ["", 0, 0]);

  await press("Log out");
  await page.getByLabel("Token").waitFor();
});

test("a reader sees no control that writes, and is asked again once revoked", async () => {
  await logIn(await tokenCommand(daemon.access, "create", "guest"));
  await Promise.all([shows("read only"), shows("confidential")]);
  await drawn(page); // or a request still to come would ask for the token before the click does
  assert.equal(await page.getByRole("button", { name: /Unpin|Edit|Delete/ }).count(), 0);

  await tokenCommand(daemon.access, "revoke", "guest");
  await page.getByRole("link", { name: "Devices" }).click();
  await page.getByLabel("Token").waitFor();
  const unexpected = page.problems.filter((problem) => !/status of 401/.test(problem));
  assert.deepEqual(unexpected, []);
});

test("the overlay stores with a token from its element, and not from its address", async () => {
  const record = async (query, token) => {
    await page.goto(`${site.url}/blank.html`);
    const load = async ([src, dataset]) => {
      const script = Object.assign(document.createElement("script"), { src });
      Object.assign(script.dataset, dataset);
      await new Promise((done) => document.head.append(Object.assign(script, { onload: done })));
      return window.samegear.record().stop();
    };
    return page.evaluate(load, [`${daemon.url}/overlay.js?${query}`, token ? { token } : {}]);
  };
  const without = await record(`token=${daemon.token}`);
  assert.equal(without.stored, false);
  assert.match(without.problem, /`token` option/);
  assert.equal((await record("", daemon.token)).stored, true);
});
