// The search box and the menus above the list. Their names in the address are the API's own.
import { parameter, remember } from "../core/address.js";
import { get } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { deviceName } from "../core/format.js";
import { menu, searchBox } from "../ui/controls.js";

/** @import { Scope } from "../core/region.js" */
/** @import { ListedDevice } from "../core/types.js" */
/** @typedef {[value: string, text: string][]} Choices */

export const FILTERS = ["q", "project", "benchmark", "device", "state", "status", "pinned"];

/**
 * @param {string[]} values
 * @returns {Choices}
 */
function distinct(values) {
  const inOrder = new Intl.Collator("en", { numeric: true }).compare;
  return [...new Set(values)].sort(inOrder).map((value) => [value, value]);
}

/**
 * Each menu offers only what the ones before it leave.
 * @param {ListedDevice[]} devices
 * @returns {[name: string, label: string, all: string, choices: Choices][]}
 */
function menus(devices) {
  const [project, device] = [parameter("project"), parameter("device")];
  const benchmarks = devices.flatMap((one) => one.benchmarks);
  const inProject = benchmarks.filter((one) => !project || one.project === project);
  const states = devices.flatMap((one) => (!device || one.id === device ? one.states : []));
  return [
    ["project", "Project", "All projects", distinct(benchmarks.map((one) => one.project))],
    ["benchmark", "Benchmark", "All benchmarks", distinct(inProject.map((one) => one.benchmark))],
    ["device", "Device", "All devices", devices.map((one) => [one.id, deviceName(one)])],
    ["state", "State", "All states", distinct(states.map((one) => one.label))],
    ["status", "Status", "Any status", distinct(["recording", "complete", "interrupted"])],
    ["pinned", "Pinned", "Pinned or not", [["true", "Pinned baselines"]]],
  ];
}

/**
 * The menus fill in after the list is drawn, since counting every run's states takes longer.
 * @param {Scope} scope
 * @param {() => void} onChange
 */
export function filterControls({ signal, pending }, onChange) {
  /** @type {ListedDevice[]} */
  let devices = [];
  const holder = h("div", "contents");
  const set = (/** @type {string} */ name, /** @type {string} */ value) => {
    remember({ [name]: value, after: null });
    drawMenus();
    onChange();
  };
  const drawMenus = () => {
    const selects = menus(devices).map(([name, label, all, choices]) =>
      menu(name, label, [["", all], ...choices], parameter(name), (value) => set(name, value)),
    );
    fill(holder, selects);
  };
  const refresh = async () => {
    devices = (await get("/devices", {}, signal).catch(() => ({ devices }))).devices;
    drawMenus();
  };
  drawMenus();
  pending.push(refresh());
  const search = searchBox(signal, "Search runs", parameter("q"), (text) => set("q", text));
  return { node: h("div", { class: "filters", role: "search" }, search, holder), refresh };
}
