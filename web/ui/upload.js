// Adds files as runs, from a drop anywhere on the page or from the file picker.
import { go, redraw } from "../core/address.js";
import { ApiError, postRun } from "../core/api.js";
import { h } from "../core/dom.js";
import { counted } from "../core/format.js";
import { button, field, menu } from "./controls.js";
import { ask } from "./dialog.js";
import { errorText, toast } from "./notice.js";

/** @typedef {Record<string, string>} Settings */

/** What the importer may ask for. @type {{ name: string, label: string, choices?: string[] }[]} */
const QUESTIONS = [
  { name: "unit", label: "Unit of the times", choices: ["ns", "us", "ms", "s"] },
  { name: "decimal", label: "Decimal mark", choices: ["point", "comma"] },
  { name: "ignore", label: "Columns to leave out" },
  { name: "page", label: "Page" },
  { name: "process", label: "Process" },
  { name: "swap_chain", label: "Swap chain" },
  { name: "nth", label: "Which run of the file" },
];

/** @type {typeof QUESTIONS} */
const LABELS = [
  { name: "project", label: "Project" },
  { name: "benchmark", label: "Benchmark" },
  { name: "gpu", label: "GPU" },
];

/**
 * @param {(typeof QUESTIONS)[number]} question
 * @param {Settings} settings
 */
function settingField({ name, label, choices }, settings) {
  /** @type {[string, string][] | undefined} */
  const options = choices && ["", ...choices].map((choice) => [choice, choice || "Not given"]);
  const control = options
    ? menu(`setting-${name}`, label, options, settings[name], () => {})
    : h("input", { value: settings[name] });
  control.name = name;
  return field(label, control);
}

/**
 * The settings that the refusal names come first; the others are a click away.
 * @param {string} message
 * @param {Settings} settings
 */
function settingFields(message, settings) {
  const named = QUESTIONS.filter(({ name }) =>
    new RegExp(`--${name}\\b|\\b${name}=`).test(message.replace(/(?<=\w)-(?=\w)/g, "_")),
  );
  const others = [...QUESTIONS.filter((question) => !named.includes(question)), ...LABELS];
  const fields = (/** @type {typeof QUESTIONS} */ questions) =>
    h("div", "fields", ...questions.map((question) => settingField(question, settings)));
  return [fields(named), h("details", null, h("summary", null, "More settings"), fields(others))];
}

/**
 * Gives null if the user gave up on the file.
 * @param {File} file
 * @param {Settings} settings what was answered for an earlier file of the same drop; is updated
 */
async function addFile(file, settings) {
  toast(`Adding ${file.name}…`);
  try {
    return await postRun(file, settings);
  } catch (error) {
    /** @type {Awaited<ReturnType<typeof postRun>> | null} */
    let added = null;
    toast();
    await ask({
      title: `${file.name} was not added`,
      problem: errorText(error),
      body: error instanceof ApiError && error.status > 0 && settingFields(error.message, settings),
      verb: "Try again",
      action: async (values) => (added = await postRun(file, Object.assign(settings, values))),
    });
    return added;
  }
}

/** @param {File[]} files */
async function addFiles(files) {
  /** @type {Settings} */
  const settings = {};
  const added = [];
  for (const file of files) {
    const run = await addFile(file, settings);
    if (run) added.push(run);
  }
  if (added.length === 0) return;

  const warnings = added.flatMap((run) => run.warnings).length;
  toast(
    `Added ${counted(added.length, "run")}`,
    warnings > 0 ? `, with ${counted(warnings, "warning")}. ` : ". ",
    added.length === 1 && h("a", { href: `/runs/${added[0].id}` }, "Open it"),
  );
  if (/^\/(runs\/?)?$/.test(location.pathname)) redraw();
  else go("/runs");
}

export function addFilesButton() {
  const picker = h("input", { type: "file", multiple: true });
  picker.addEventListener("change", () => {
    addFiles([...(picker.files ?? [])]);
    picker.value = "";
  });
  return button("Add files…", () => picker.click(), { id: "add-files" });
}

export function acceptDrops() {
  const mark = (/** @type {boolean} */ on) => document.body.classList.toggle("dropping", on);
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    mark(true);
  });
  addEventListener("dragleave", (event) => event.relatedTarget || mark(false));
  addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    mark(false);
    addFiles([...event.dataTransfer.files]);
  });
}
