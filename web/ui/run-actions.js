// What can be done to a run, from any page: pin, edit and delete.
import { redraw } from "../core/address.js";
import { ApiError, deleteRun, editRun, get } from "../core/api.js";
import { h } from "../core/dom.js";
import { counted, runName } from "../core/format.js";
import { field } from "./controls.js";
import { ask } from "./dialog.js";
import { attempt, toast } from "./notice.js";

/** @import { RunHead } from "../core/types.js" */

const NAMES_IN_VIEW = 8;

/** @param {RunHead} run */
export function togglePin(run) {
  return attempt(async () => {
    await editRun(run.id, { pinned: !run.pinned });
    redraw();
  });
}

/**
 * The newest pinned run that `run` can be held against, or null.
 * @param {RunHead} run
 * @param {AbortSignal} signal
 * @returns {Promise<RunHead | null>}
 */
export async function pinnedBaseline({ id, project, benchmark, device }, signal) {
  const query = { pinned: "true", project, benchmark, device: device?.id ?? "none", limit: 2 };
  /** @type {{ runs: RunHead[] }} */
  const { runs } = await get("/runs", query, signal);
  return runs.find((run) => run.id !== id) ?? null;
}

/** @param {RunHead} run */
function editableText(run) {
  const { title, variant, project, benchmark, branch, commit, notes } = run;
  const [gpu, machine, tags] = [run.device?.gpu, run.device?.machine, run.tags.join(", ")];
  return { title, variant, project, benchmark, gpu, machine, branch, commit, tags, notes };
}

/** @param {[string, string | null | undefined]} entry */
function editField([name, value]) {
  const label = { gpu: "GPU", tags: "Tags, with commas between them" }[name];
  const control =
    name === "notes" ? h("textarea", { name, rows: 4 }, value) : h("input", { name, value });
  const whole = field(label ?? name[0].toUpperCase() + name.slice(1), control);
  whole.classList.toggle("wide", name === "notes" || name === "tags");
  return whole;
}

/** @param {RunHead} run */
export async function editLabels(run) {
  const before = Object.entries(editableText(run));
  const saved = await ask({
    title: `Edit ${runName(run)}`,
    body: h("div", "fields", before.map(editField)),
    verb: "Save",
    action: (values) => {
      // Only what was changed is sent, so a field that a live client sets meanwhile is kept.
      const changed = before.filter(([name, old]) => values[name] !== (old ?? ""));
      const tags = values.tags.split(",").flatMap((tag) => tag.trim() || []);
      const entries = changed.map(([name]) => [name, name === "tags" ? tags : values[name]]);
      return editRun(run.id, Object.fromEntries(entries));
    },
  });
  if (saved) redraw();
}

/** @param {RunHead} run */
async function deleteIfThere(run) {
  try {
    await deleteRun(run.id);
  } catch (error) {
    if (!(error instanceof ApiError && error.status === 404)) throw error;
  }
}

/**
 * Gives whether they were deleted.
 * @param {RunHead[]} runs
 */
export async function confirmDelete(runs) {
  const names = runs.slice(0, NAMES_IN_VIEW).map((run) => h("li", "name", runName(run)));
  const [more, pinned] = [runs.length - names.length, runs.filter((run) => run.pinned).length];
  const deleted = await ask({
    title: `Delete ${counted(runs.length, "run")}?`,
    body: [
      h("ul", "names", names, more > 0 && h("li", "faint", `and ${more} more`)),
      pinned > 0 && h("p", null, `That includes ${counted(pinned, "pinned baseline")}.`),
      h("p", null, "This cannot be undone."),
    ],
    verb: "Delete",
    danger: true,
    action: async () => {
      for (const run of runs) await deleteIfThere(run);
    },
  });
  if (deleted) toast(`Deleted ${counted(runs.length, "run")}.`);
  return deleted;
}
