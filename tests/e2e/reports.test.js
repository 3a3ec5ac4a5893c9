import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { lockedRun, output, refused, saved } from "../support/cli.js";
import { postRecorded } from "../support/corpus.js";
import { Daemon, scratch } from "../support/daemon.js";

let daemon, regression;
before(async () => {
  daemon = await Daemon.start();
  const fields = (branch, digit) => ({ benchmark: "sponza", branch, commit: digit.repeat(40) });
  const baseline = await postRecorded(daemon, 8, fields("main", "a"));
  const candidate = await postRecorded(daemon, 10, fields("fog", "b"));
  regression = `/compare?baseline=${baseline}&candidate=${candidate}`;
});
after(() => daemon.stop());

const PARSE = `
import json, sys, xml.etree.ElementTree as tree
suite = tree.parse(sys.stdin.buffer).getroot()[0]
cases = [{**case.attrib, **case[0].attrib, "result": case[0].tag} for case in suite.iter("testcase")]
print(json.dumps({**suite.attrib, "cases": cases}))`;

/** The cases of a JUnit report, as a real parser reads them. Its counts must agree with them. */
function junitCases(xml) {
  const suite = JSON.parse(execFileSync("python3", ["-c", PARSE], { input: xml }));
  const count = (tag) => suite.cases.filter(({ result }) => result === tag).length;
  assert.deepEqual([suite.tests, suite.failures, suite.errors].map(Number), [
    suite.cases.length,
    count("failure"),
    count("error"),
  ]);
  return suite.cases;
}

const results = (xml) => junitCases(xml).map(({ name, result }) => `${name}: ${result}`);

function pass(name, ms, count = 40) {
  return { name, durations: lockedRun(ms).series[0].durations.slice(0, count) };
}

/** The comparison of two run files, with all its reports. */
async function reported(baseline, candidate, { query = "", config } = {}) {
  const a = await daemon.post(baseline);
  const b = await daemon.post(candidate, config ? { config: JSON.stringify(config) } : {});
  return daemon.get(`/compare?baseline=${a}&candidate=${b}&reports=markdown,junit,html${query}`);
}

test("the reports of a real regression tell what the JSON does", async () => {
  const { reports, series, url } = await daemon.get(`${regression}&reports=markdown,junit,html`);
  const slower = series.find(({ verdict }) => verdict === "slower");
  const change = `+${(100 * slower.change).toFixed(1)}%`;
  const lines = reports.markdown.split("\n");
  assert.equal(lines[0], "**Verdict: slower. The gate fails.** (sponza on H100)");
  const firstRow = lines.filter((line) => line.startsWith("| "))[1];
  assert.ok(firstRow.startsWith(`| ${slower.name} | slower | ${change} |`), firstRow);
  assert.match(reports.markdown, /^Baseline: .*\(main aaaaaaa\); candidate: .*\(fog bbbbbbb\)/m);
  assert.ok(reports.markdown.includes(`(<${url}>)`));

  const cases = junitCases(reports.junit);
  assert.deepEqual([cases[0].name, cases[0].result], ["gate", "failure"]);
  assert.deepEqual([cases[1].name, cases[1].result], [slower.name, "failure"]);
  assert.ok(cases[1].message.includes(change) && reports.html.includes(change));

  const rows = series.filter(({ kind }) => kind !== "probe").length + 1;
  assert.equal(reports.html.match(/<svg class="plot"/g).length, rows);
  assert.doesNotMatch(reports.html, /\b(nan|inf)\b|<script| src=|url\(/i);
});

test("format makes a report the body", async () => {
  const types = { markdown: /^text\/markdown/, junit: /^application\/xml/, html: /^text\/html/ };
  for (const [format, type] of Object.entries(types)) {
    const { reports } = await daemon.get(`${regression}&reports=${format}`);
    const { status, headers, text } = await daemon.request("GET", `${regression}&format=${format}`);
    assert.deepEqual([status, { [format]: text }], [200, reports]);
    assert.match(headers["content-type"], type);
  }
});

test("a post that fails its check gets its report, and so does one with no baseline", async () => {
  const post = (query, ms) =>
    daemon.request("POST", `/runs?benchmark=posted&against=main&fail_on=slower&${query}`, {
      body: lockedRun(ms),
    });
  const first = await post("branch=main&commit=1111111&format=html", 1);
  assert.equal(first.status, 422);
  assert.match(first.text, /<h1>posted on Apple M3: <span[^>]*>no baseline<[^]*Baseline: none;/);
  const second = await post("branch=fog&commit=2222222&format=markdown", 2);
  assert.equal(second.status, 422);
  assert.match(second.text, /^\*\*Verdict: slower\. The gate fails\.[^]*\(main 1111111\)/);
});

test("a report that cannot be made is refused by name", async () => {
  for (const [query, message] of [
    ["format=pdf", /format is "pdf"; use json, markdown, junit or html/],
    ["reports=markdown,pdf", /reports: "pdf" is not a kind of report/],
    ["format=html&reports=junit", /give only one/],
    ["label=abc:x", /use ID:NAME/],
  ]) {
    const { status, json } = await daemon.request("GET", `${regression}&${query}`);
    assert.equal(status, 400);
    assert.match(json.error.message, message);
  }
});

test("names stay text", async () => {
  const name = "- a|b `c` <b>&\"' @team #12 :tada: https://x.test www.x.test ]]>\n# d\u0001\uffff";
  const run = (ms) => lockedRun(ms, { title: name, benchmark: "<b>", series: [pass(name, ms)] });
  const { reports } = await reported(run(1), run(2));
  const cell =
    "\\- a\\|b \\`c\\` \\<b\\>\\&\"' @\u200bteam \\#\u200b12 :\u200btada: https:\u200b//x.test " +
    "www\u200b.x.test \\]\\]\\> \\# d \ufffd";
  assert.ok(reports.markdown.includes(`\n| ${cell} | slower | +100% |`), reports.markdown);
  assert.doesNotMatch(reports.markdown, /@team|#12|<b>|^# /m);
  assert.doesNotMatch(reports.html, /<b>/);
  assert.equal(junitCases(reports.junit)[1].name, name.replace("\n# d\u0001\uffff", " # d \ufffd"));
});

test("Markdown fits a comment, and counts the regressions that it leaves out", async () => {
  const names = Array.from({ length: 200 }, (_, i) => `${i} ${"@".repeat(200)}`);
  const run = (ms) => lockedRun(ms, { series: names.map((name) => pass(name, ms)) });
  const { markdown } = (await reported(run(1), run(2))).reports;
  assert.ok(Buffer.byteLength(markdown) <= 60_000);
  const listed = markdown.match(/^\| \d+ @/gm).length;
  assert.ok(listed > 50);
  assert.ok(markdown.includes(`${200 - listed} more series, ${200 - listed} of them slower.`));
});

test("Markdown leads with a regression, and folds what did not change", async () => {
  const steady = Array.from({ length: 60 }, (_, i) => pass(`steady ${i}`, 5));
  const run = (gain, loss) =>
    lockedRun(1, { series: [...steady, pass("gain", gain), pass("loss", loss)] });
  const { markdown } = (await reported(run(9, 1), run(4, 1.5))).reports;
  assert.match(markdown, /---\|\n\| loss \| slower .*\n\| gain \| faster /);
  assert.match(
    markdown,
    /<details>[^]*\| steady [^]*<\/details>\n\nLeft out: 12 more series, none/,
  );
});

test("an ignored pass fails nothing, and a broken budget fails the gate", async () => {
  const run = (ui) => lockedRun(1, { series: [pass("ui", ui), pass("lighting", 3)] });
  const rules = [
    { pass: "ui", ignore: true },
    { pass: "lighting", budget: "2ms" },
  ];
  const { reports } = await reported(run(1), run(2), { config: { rules } });
  assert.match(reports.markdown, /^\*\*Verdict: same\. The gate fails\./);
  assert.match(reports.markdown, /^\| ui \| slower \(ignored\) /m);
  assert.equal(reports.markdown.match(/over its budget of 2\.00 ms/g).length, 1);
  assert.deepEqual(results(reports.junit).slice(0, 4), [
    "gate: failure",
    "lighting: failure",
    "ui: skipped",
    "lighting: system-out",
  ]);
});

test("a row that a looser threshold lets pass says so, as does the total that it excuses", async () => {
  const run = (ui) => lockedRun(1, { series: [pass("ui", ui), pass("lighting", 3)] });
  const rules = [
    { pass: "ui", threshold: "50%" },
    { benchmark: "another", threshold: "9%" },
  ];
  const { reports } = await reported(run(1), run(1.3), { config: { rules } });
  assert.match(reports.markdown, /^\| ui \| same \(at 50%\) \| \+30/m);
  assert.match(reports.markdown, /^\| Total GPU time \| slower \(excused\) /m);
  assert.match(reports.markdown, /; 1 of 2 rules applied\./);
});

test("in JUnit, a refusal is an error, and doubt fails only when strict", async () => {
  const elsewhere = lockedRun(1, { device: { gpu: "H100" } });
  assert.deepEqual(results((await reported(lockedRun(1), elsewhere)).reports.junit), [
    "gate: error",
  ]);

  const ids = [];
  for (const ms of [1, 1.05]) ids.push(await daemon.post(lockedRun(ms, { states: [] })));
  const args = ["compare", ...ids, "--junit", "-"];
  assert.equal(results(await output(daemon.cli(args)))[0], "gate: skipped");
  assert.equal(results(await output(daemon.cli([...args, "--strict"]), 3))[0], "gate: failure");
});

test("compare writes reports of files by their paths, with no links", async () => {
  const [a, b] = [1, 2].map((ms) => saved("run.json", lockedRun(ms)));
  const cwd = scratch();
  const flags = ["--markdown", "-", "--junit", "gpu.xml", "--html", "gpu.html"];
  const { status, stdout, stderr } = await daemon.cli(["compare", a, b, ...flags], { cwd });
  assert.equal(status, 1, stderr);
  assert.match(stderr, /^SLOWER: /m);
  assert.match(stdout, /^\*\*Verdict: slower/);
  assert.deepEqual(readdirSync(cwd), ["gpu.html", "gpu.xml"]);
  for (const text of [stdout, ...readdirSync(cwd).map((name) => readFileSync(join(cwd, name)))]) {
    assert.ok(`${text}`.replaceAll("\\", "").includes(`Baseline: ${a}; candidate: ${b};`));
    assert.doesNotMatch(`${text}`, /http:/);
  }
});

test("an error takes the place of an earlier report", async () => {
  const cwd = scratch();
  writeFileSync(join(cwd, "gpu.md"), "The gate passes.");
  const args = ["compare", "0000", "1111", "--markdown", "gpu.md", "--junit", "gpu.xml"];
  await refused(daemon.cli(args, { cwd }), /there is no run/);
  assert.match(
    readFileSync(join(cwd, "gpu.md"), "utf8"),
    /^\*\*samegear could not compare.*no run/,
  );
  assert.deepEqual(results(readFileSync(join(cwd, "gpu.xml"))), ["gate: error"]);
});

test("a report never lands on an input, on another report or in the JSON", async () => {
  const input = saved("run.json", lockedRun(1));
  const cwd = scratch();
  const compare = (...flags) => daemon.cli(["compare", input, input, ...flags], { cwd });
  await refused(compare("--html", input), /is also an input/);
  await refused(compare("--markdown", "x", "--junit", "x"), /give each its own file/);
  await refused(compare("--html", "no/such.html"), /cannot write no\/such\.html/);
  assert.match(await output(compare("--json", "--markdown", "-"), 2), /both want stdout/);
  assert.deepEqual(JSON.parse(readFileSync(input)), lockedRun(1));
});
