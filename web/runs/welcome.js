// What an empty database shows: how to send a first run from each client.
import { h } from "../core/dom.js";
import { button, copyText } from "../ui/controls.js";
import { panel } from "../ui/labels.js";
import { attempt, toast } from "../ui/notice.js";
import { addFilesButton } from "../ui/upload.js";

const DEFAULT_URL = "http://127.0.0.1:4327";

/** @typedef {{ zmq: string, zmq_key?: string }} Health only a shared daemon has a key */

/** @param {Health} health */
function recipes({ zmq, zmq_key: key }) {
  const endpoint = key ? zmq.replace("://", `://${key}@`) : zmq;
  const header = key ? ' \\\n  -H "Authorization: Bearer $SAMEGEAR_TOKEN"' : "";
  const url = location.origin === DEFAULT_URL ? "" : ` \\\n  --url ${location.origin}`;
  const run = '{"unit": "ms", "series": [{"name": "blur", "durations": [1.2, 1.3]}]}';
  const overlay = `<script src="${location.origin}/overlay.js"${key ? ' data-token="…"' : ""}></script>`;
  return [
    {
      title: "Profile a WebGPU page",
      text: "Put this before the page's scripts, and press Record baseline in its panel.",
      code: overlay,
    },
    {
      title: "Record a page without editing it",
      text: "Starts Chrome with exact timestamps, and records for ten seconds.",
      code: `samegear record --page http://localhost:5173 --seconds 10${url}`,
    },
    {
      title: "Record a Vulkan or Metal app",
      text: "Needs no change to the app. Metal's hook has not run on Apple hardware yet, so try doctor first.",
      code: `samegear doctor${url}\nsamegear record --variant baseline${url} -- ./MyApp`,
    },
    {
      title: "Import a file",
      text: "A CSV with a column for each pass, a run file or a trace.",
      code: `samegear import timings.csv --unit ms${url}`,
    },
    {
      title: "Type in what Xcode shows",
      text: "Several readings from captures at one locked performance state.",
      code: `samegear add --capture --locked medium \\\n  lighting=2.7,2.5,3.0ms${url}`,
    },
    {
      title: "Post from a script",
      text: "The body is any file that can be imported.",
      code: `curl ${location.origin}/api/v1/runs${header} --data-binary \\\n  '${run}'`,
    },
    {
      title: "Record with libsamegear",
      text: "The run appears here while your program is still drawing.",
      code: [
        "struct gear_run *run = gear_open(&(struct gear_options){",
        `    .benchmark = "sponza", .endpoint = "${endpoint}"});`,
        'gear_series blur = gear_name(run, &(struct gear_series_options){.name = "blur"});',
        "gear_span(run, blur, frame, start_ns, duration_ns); /* each frame */",
        "gear_close(run, NULL);",
      ].join("\n"),
    },
  ];
}

/** @param {ReturnType<typeof recipes>[number]} recipe */
function recipePanel({ title, text, code }) {
  const copy = () => attempt(() => copyText(code).then(() => toast("Copied.")));
  const action = button("Copy", copy, { "aria-label": `Copy: ${title}` });
  return panel(title, action, h("p", "faint", text), h("pre", null, h("code", null, code)));
}

/** @param {Health} health */
export function welcome(health) {
  const needs = "This daemon is shared: set SAMEGEAR_TOKEN, and for live programs SAMEGEAR_KEY.";
  return h(
    "div",
    "welcome",
    h("h1", null, "Send your first run"),
    h("p", "faint", "Record before and after a change. Runs appear here as they arrive."),
    health.zmq_key && h("p", "faint", needs),
    h(
      "div",
      "drop-zone writes",
      h("p", null, "Drop a file anywhere on this page"),
      addFilesButton(),
    ),
    h("h2", "spoken", "Other ways"),
    recipes(health).map(recipePanel),
  );
}
