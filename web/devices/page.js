// Devices: one benchmark's passes on every device, in every state.
import { go, here, parameter, parameterMap } from "../core/address.js";
import { get } from "../core/api.js";
import { h, nodes } from "../core/dom.js";
import { counted, deviceName } from "../core/format.js";
import { menu } from "../ui/controls.js";
import { setTitle } from "../ui/labels.js";
import { emptyState, note, notes } from "../ui/notice.js";
import { codeName, devicesTable, passesTable } from "./tables.js";

/** @import { Scope } from "../core/region.js" */
/** @import { Benchmark, DeviceState, ListedDevice } from "../core/types.js" */
/** @typedef {{ project: string, benchmark: string }} Choice */

const NARROWING = ["variant", "branch", "commit"];

/**
 * Those on most devices come first.
 * @param {ListedDevice[]} devices
 * @returns {Choice[]}
 */
function benchmarks(devices) {
  const counts = new Map();
  for (const { project, benchmark } of devices.flatMap((device) => device.benchmarks)) {
    const key = JSON.stringify({ project, benchmark });
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1]).map(([key]) => JSON.parse(key));
}

/**
 * @param {Choice[]} choices
 * @param {Choice} chosen
 */
function controls(choices, chosen) {
  /** @type {[string, string][]} */
  const names = choices.map((one, i) => [String(i), `${one.project} / ${one.benchmark}`]);
  const choose = (/** @type {string} */ i) => go(here({ ...choices[Number(i)], closed: null }));
  const filters = NARROWING.map((name) => {
    const input = h("input", { id: name, value: parameter(name), placeholder: `Any ${name}` });
    input.ariaLabel = name;
    input.addEventListener("change", () => go(here({ ...chosen, [name]: input.value.trim() })));
    return input;
  });
  const index = String(choices.indexOf(chosen));
  return h(
    "div",
    "actions narrowing",
    menu("benchmark", "Benchmark", names, index, choose),
    filters,
  );
}

/**
 * Why a difference in the tables may not be the device's.
 * @param {DeviceState[]} states
 */
function doubts(states) {
  const codes = [...new Set(states.map((state) => codeName(state) || "unlabelled"))];
  return [
    codes.length > 1 &&
      `The columns ran different code: ${codes.join(", ")}. Narrow to one variant or commit.`,
    new Set(states.map(({ timing }) => timing)).size > 1 &&
      "Some columns are captures and some are live timings, which differ on the same device.",
    states.some((state) => !state.same_code) &&
      "Some runs have no variant or clean commit, so changes of code may count as noise. " +
        "Give them a variant on the Runs page.",
  ].flatMap((text) => (text ? note("warning", text) : []));
}

/** @param {Benchmark} table */
function remarks({ findings, devices, cut }) {
  const uneven = devices.filter((device) => device.left_out > 0);
  const leftOut = uneven.map((one) => `${counted(one.left_out, "run")} on ${deviceName(one)}`);
  const why = "Left out, for crossing states or being interleaved";
  return notes([
    ...findings.map(({ text }) => note("warning", text)),
    ...doubts(devices.flatMap((device) => device.states)),
    ...(uneven.length > 0 ? [note("info", `${why}: ${leftOut.join("; ")}.`)] : []),
    ...(cut
      ? [note("info", "There are more runs or passes than fit here. Narrow the choice.")]
      : []),
  ]);
}

/** @param {Scope} scope */
export async function draw({ signal }) {
  setTitle("Devices");
  const choices = benchmarks((await get("/devices", {}, signal)).devices);
  const named = (/** @type {Choice} */ one) =>
    one.benchmark === (parameter("benchmark") ?? one.benchmark) &&
    one.project === (parameter("project") ?? one.project);
  const chosen = choices.find(named);
  if (!chosen) {
    const [title, text, href] = choices.length
      ? ["No run has this benchmark", "See the other benchmarks", "/devices"]
      : ["No devices yet", "Send a first run", "/runs"];
    return [emptyState(title, h("a", { href }, text))];
  }

  /** @type {Benchmark} */
  const table = await get("/benchmark", { ...chosen, ...parameterMap(...NARROWING) }, signal);
  const steady = table.devices.some((device) => device.states.length > 0);
  const why = table.devices.length
    ? "No matching run stayed in one state."
    : "No run of this benchmark matches.";
  return nodes([
    h("div", "title-row", h("h1", null, "Devices"), controls(choices, chosen)),
    remarks(table),
    steady
      ? [devicesTable(table), table.passes.length > 0 && passesTable(table)]
      : emptyState("Nothing to set side by side", why),
  ]);
}
