// Adds files as runs, from a drop anywhere on the page or from the file picker.
import { go, redraw } from "../core/address.js";
import { ApiError, deleteRun, postRun } from "../core/api.js";
import { h } from "../core/dom.js";
import { counted } from "../core/format.js";
import { button, field, menu } from "./controls.js";
import { ask } from "./dialog.js";
import { errorText, toast } from "./notice.js";

/** @typedef {Record<string, string>} Settings */
/** @typedef {{ id: string, warnings: string[], file: File, settings: Settings }} Added */

/** What the importer may ask for. @type {{ name: string, label: string, choices?: string[] }[]} */
const QUESTIONS = [
  { name: "unit", label: "Unit of the times", choices: ["ns", "us", "ms", "s"] },
  { name: "decimal", label: "Decimal mark", choices: ["point", "comma"] },
  { name: "ignore", label: "Columns to leave out" },
  { name: "page", label: "Page" },
  { name: "process", label: "Process" },
  { name: "swap_chain", label: "Swap chain" },
  { name: "all", label: "Keep them all", choices: ["true", "false"] },
  { name: "nth", label: "Which run of the file" },
  { name: "slices", label: "What a trace's slices measure", choices: ["gpu", "cpu"] },
  { name: "budget", label: "Frame budget, such as 60fps" },
];

/** @type {typeof QUESTIONS} */
const LABELS = [
  { name: "project", label: "Project" },
  { name: "benchmark", label: "Benchmark" },
  { name: "variant", label: "Variant" },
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
 * The settings that a refusal or a warning of the importer speaks of.
 * @param {string} message
 */
function namedIn(message) {
  const text = message.replace(/(?<=\w)-(?=\w)/g, "_");
  return QUESTIONS.filter(({ name }) => new RegExp(`--${name}\\b|\\b${name}=`).test(text));
}

/**
 * The settings that the message names come first; the others are a click away.
 * @param {string} message
 * @param {Settings} settings
 */
function settingFields(message, settings) {
  const named = namedIn(message);
  const others = [...QUESTIONS.filter((question) => !named.includes(question)), ...LABELS];
  const fields = (/** @type {typeof QUESTIONS} */ questions) =>
    h("div", "fields", ...questions.map((question) => settingField(question, settings)));
  return [fields(named), h("details", null, h("summary", null, "More settings"), fields(others))];
}

/**
 * A browser fails to send a folder just as it fails to reach a daemon, so it is found out first.
 * @param {File} file
 * @param {Settings} settings
 * @returns {Promise<Added>}
 */
async function send(file, settings) {
  const reader = file.stream().getReader();
  await reader.read().catch(() => {
    throw new ApiError(0, "this is a folder, or cannot be read; drop the files that are in it");
  });
  reader.cancel();
  return { ...(await postRun(file, settings)), file, settings };
}

/**
 * Gives null if the user gave up on the file.
 * @param {File} file
 * @param {Settings} settings what an earlier file of the same drop was added with
 */
async function addFile(file, settings) {
  toast(`Adding ${file.name}…`);
  try {
    return await send(file, settings);
  } catch (error) {
    /** @type {Added | null} */
    let added = null;
    toast();
    await ask({
      title: `${file.name} was not added`,
      problem: errorText(error),
      body: error instanceof ApiError && error.status > 0 && settingFields(error.message, settings),
      verb: "Try again",
      action: async (values) => (added = await send(file, { ...settings, ...values })),
    });
    return added;
  }
}

/**
 * Replaces a run for which the importer chose by itself, such as one tab of several.
 * @param {Added} first
 */
function chooseAgain({ id, warnings, file, settings }) {
  const choices = warnings.filter((text) => namedIn(text).length > 0);
  return ask({
    title: `Add ${file.name} again`,
    body: [choices.map((text) => h("p", null, text)), settingFields(choices.join(" "), settings)],
    verb: "Replace the run",
    action: async (values) => {
      const again = await send(file, values);
      if (again.id !== id) await deleteRun(id);
      announce([again]);
    },
  });
}

/** @param {Added[]} added */
function announce(added) {
  const warnings = added.flatMap((run) => run.warnings);
  const [only] = added.length === 1 ? added : [];
  const hasChoice = only && namedIn(warnings.join(" ")).length > 0;
  toast(
    `Added ${counted(added.length, "run")}`,
    warnings.length > 0 ? `, with ${counted(warnings.length, "warning")}. ` : ". ",
    only && h("a", { href: `/runs/${only.id}` }, "Open it"),
    hasChoice && [" ", button("Choose what to keep…", () => chooseAgain(only))],
  );
  if (/^\/(runs\/?)?$/.test(location.pathname)) redraw();
  else go("/runs");
}

/** @param {File[]} files */
async function addFiles(files) {
  /** @type {Added[]} */
  const added = [];
  for (const file of files) {
    const run = await addFile(file, added.at(-1)?.settings ?? {});
    if (run) added.push(run);
  }
  if (added.length > 0) announce(added);
}

export function addFilesButton() {
  const picker = h("input", { type: "file", multiple: true });
  picker.addEventListener("change", () => {
    addFiles([...(picker.files ?? [])]);
    picker.value = "";
  });
  return button("Add files…", () => picker.click(), { id: "add-files", class: "writes" });
}

export function acceptDrops() {
  const mark = (/** @type {boolean} */ on) => document.body.classList.toggle("dropping", on);
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (document.body.matches(".read-only, .logged-out")) event.dataTransfer.dropEffect = "none";
    else mark(true);
  });
  addEventListener("dragleave", (event) => event.relatedTarget || mark(false));
  addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    mark(false);
    addFiles([...event.dataTransfer.files]);
  });
}
