// Files dropped on a page.
import assert from "node:assert/strict";
import { join } from "node:path";
import { browserTests, eventually, stopTimers, visit } from "../support/browser.js";
import { ROOT } from "../support/daemon.js";

const test = browserTests();
const names = (page) => page.locator(".runs a.name").allInnerTexts();
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const listed = async (daemon, figure) => (await daemon.get("/runs")).runs.map((run) => run[figure]);
const REFUSED = { expected: /status of 4\d\d/ };

/** A PresentMon log with three frames of one swap chain, and two of another. */
function frameLog(first, second) {
  const rows = [first, first, first, second, second].map((chain) => `${chain},8\n`);
  return ["Application,ProcessID,SwapChainAddress,MsBetweenPresents\n", ...rows].join("");
}

function drop(page, files) {
  return page.evaluate((entries) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of entries) dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, Object.entries(files));
}

test(
  "dropped files become runs, and a missing unit is asked for once",
  async (page, daemon) => {
    await visit(page, "/devices");
    await drop(page, { "a.csv": "blur\n3\n5\n", "b.csv": "blur\n7\n9\n" });
    await page.getByRole("dialog", { name: "a.csv was not added" }).waitFor();
    await page.getByRole("combobox", { name: "Unit of the times" }).selectOption("us");
    await press(page, "Try again");
    await eventually(() => names(page), ["b.csv", "a.csv"]);
    await eventually(() => listed(daemon, "gpu_per_frame_ns"), [8000, 4000]);
  },
  { expected: /status of 4\d\d.*name=a\.csv/ },
);

test(
  "each refusal brings up the setting that mends it",
  async (page, daemon) => {
    const cases = [
      ["blur (ms)\tao (ms)\n1,500\t1.500\n", "Decimal mark", (box) => box.selectOption("comma")],
      ["blur (ms),draws\n1.5,3\n2,4\n", "Columns to leave out", (box) => box.fill("draws")],
      [frameLog("game.exe,1,0x1", "editor.exe,2,0x2"), "Process", (box) => box.fill("editor")],
      [
        frameLog("game.exe,1,0x1", "editor.exe,2,0x2"),
        "Keep them all",
        (box) => box.selectOption("true"),
      ],
    ];
    await visit(page, "/runs");
    for (const [text, label, answer] of cases) {
      await drop(page, { [`${label}.csv`]: text });
      await answer(page.getByRole("dialog").locator("form > .fields").getByLabel(label).last());
      await press(page, "Try again");
      await page.getByRole("link", { name: `${label}.csv` }).waitFor();
    }
    assert.equal((await daemon.get("/runs")).runs.length, cases.length);
  },
  REFUSED,
);

test(
  "an answer for a file that was given up on is not used for the next",
  async (page) => {
    await visit(page, "/runs");
    await drop(page, { "a.csv": "blur\n3\nslow\n", "b.csv": "blur\n7\n9\n" });
    await page.getByRole("combobox", { name: "Unit of the times" }).selectOption("us");
    await press(page, "Try again");
    await page.getByRole("alert").getByText("slow").waitFor();
    await press(page, "Cancel");
    await page.getByRole("dialog", { name: "b.csv was not added" }).waitFor();
  },
  REFUSED,
);

test("another swap chain can be chosen than the one that the importer kept", async (page, daemon) => {
  const frames = () => listed(daemon, "frames");
  await stopTimers(page);
  await visit(page, "/runs");
  await drop(page, { "log.csv": frameLog("game.exe,1,0x1", "game.exe,1,0x2") });
  await press(page, "Choose what to keep…");
  await eventually(frames, [3]);
  await page.getByLabel("Swap chain").fill("0x2");
  await press(page, "Replace the run");
  await eventually(frames, [2]);
});

test("a folder is not taken for a daemon that has gone away", async (page) => {
  await visit(page, "/runs");
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [join(ROOT, "tests/data")], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await session.send("Input.dispatchDragEvent", { type, x: 200, y: 200, data });
  await page.getByRole("dialog").getByText("This is a folder").waitFor();
  assert.equal(await page.locator("#connection").innerText(), "");
});
