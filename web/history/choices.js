// The menus that choose a history: its benchmark, device, branch, variant and state.
import { address, go, here, parameter } from "../core/address.js";
import { h } from "../core/dom.js";
import { deviceName } from "../core/format.js";
import { menu } from "../ui/controls.js";

/** @import { History, Line } from "./types.js" */

const NONE = "none";

/**
 * The parameters that name exactly this history.
 * @param {Line} line
 */
export function lineQuery({ project, benchmark, device, branch, variant }) {
  const rest = { device: device?.id ?? NONE, branch: branch ?? NONE, variant: variant ?? NONE };
  return { project, benchmark, ...rest };
}

/**
 * Each menu offers what the ones before it allow, and a choice resets the ones after it.
 * @type {{ label: string, keys: string[], name: (line: Line) => string }[]}
 */
const LEVELS = [
  {
    label: "Benchmark",
    keys: ["project", "benchmark"],
    name: (line) => `${line.project} / ${line.benchmark}`,
  },
  { label: "Device", keys: ["device"], name: (line) => deviceName(line.device) },
  { label: "Branch", keys: ["branch"], name: (line) => line.branch ?? "No branch" },
  { label: "Variant", keys: ["variant"], name: (line) => line.variant ?? "No variant" },
];

/**
 * The address that fixes the first `depth` levels as this line has them.
 * @param {Line} line
 * @param {number} depth
 */
function addressOf(line, depth) {
  const keys = LEVELS.slice(0, depth).flatMap((level) => level.keys);
  const fixed = Object.entries(lineQuery(line)).filter(([key]) => keys.includes(key));
  return address("/history", Object.fromEntries(fixed));
}

/**
 * @param {Line[]} lines
 * @param {History} history
 */
export function choices(lines, history) {
  const menus = LEVELS.map(({ label, name }, i) => {
    const open = [...lines, history].filter((one) => addressOf(one, i) === addressOf(history, i));
    const options = new Map(open.map((line) => [addressOf(line, i + 1), name(line)]));
    const needless = label === "Variant" && options.size === 1 && !history.variant;
    const chosen = addressOf(history, i + 1);
    return !needless && menu(label.toLowerCase(), label, [...options], chosen, go);
  });
  /** @type {[string, string][]} */
  const states = history.states.map((label) => [label, label]);
  const chooseState = (/** @type {string} */ state) => go(here({ ...lineQuery(history), state }));
  const state =
    states.length > 1 &&
    menu("state", "State", [["", "Any state"], ...states], parameter("state"), chooseState);
  return h("div", "actions narrowing", menus, state);
}
