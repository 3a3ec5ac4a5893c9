import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { lstatSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { lockedRun, output, refused, saved } from "../support/cli.js";
import { BUILD, run, scratch, withDaemon } from "../support/daemon.js";
import { reserveAddress } from "../support/ports.js";

const samegear = (...args) => run("samegear", args);

/** Runs a line of shell in which "$0" is the command. */
function shell(line, env) {
  const options = { encoding: "utf8", env: { ...process.env, ...env } };
  return spawnSync("sh", ["-c", line, join(BUILD, "samegear")], options);
}

async function withServer(handler, body) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  try {
    return await body(`http://127.0.0.1:${server.address().port}`);
  } finally {
    await new Promise((resolve) => server.close(resolve));
  }
}

test("every command has help with an example", async () => {
  const overview = await output(samegear("--help"));
  const names = overview.match(/^Commands\n([^]*?)\n\n/m)[1].match(/(?<=^ {2})[a-z]+/gm);
  assert.ok(names.includes("compare"));
  for (const name of names) {
    const example = new RegExp(`^Examples?\n.*samegear ${name}`, "m");
    assert.match(await output(samegear(name, "--help")), example);
  }
  assert.match(await output(samegear("help", "import")), /--unit UNIT[^]*--started-at/);
  assert.match(await output(samegear("--version")), /^samegear \d+\.\d+/);
  await refused(samegear(), /^Usage: /);
});

test("slips get a suggestion", async () => {
  await refused(samegear("comapre"), /did you mean `samegear compare`/);
  await refused(samegear("ls"), /did you mean `samegear runs`/);
  await refused(samegear("compare", "--treshold=2%"), /--treshold; did you mean --threshold/);
  await refused(samegear("runs", "--zzz"), /`samegear runs --help` lists them/);
  await refused(samegear("import", "--title", "--dirty"), /--title needs a value/);
  await refused(samegear("show"), /show needs RUN/);
  await refused(samegear("show", "a", "b"), /"b" is one argument too many/);
  await refused(samegear("runs", "--config", "a.json"), /no flag --config/);
  await refused(samegear("runs", "--limit", "0"), /whole number from 1/);
});

test("a slip is reported as JSON wherever --json stands", async () => {
  for (const args of [
    ["--json", "runs", "--zzz"],
    ["runs", "--zzz", "--json"],
    ["comapre", "--json"],
  ]) {
    assert.equal(JSON.parse(await output(samegear(...args), 2)).error.code, "bad_input");
  }
});

test("a wrong address says what to do", async () => {
  await withServer(
    (_, response) => response.end("<html>"),
    (url) => refused(samegear("runs", "--url", url), /does not answer like samegeard/),
  );
  const closed = `http://${await reserveAddress()}`;
  await refused(samegear("--url", closed, "runs"), /Start one with `samegeard/);
  await refused(samegear("runs", "--url", "ftp://127.0.0.1:1"), /not a daemon's address/);
});

test("a proxy in the environment does not capture loopback", () =>
  withDaemon((daemon) =>
    withServer(
      (_, response) => response.writeHead(502).end(),
      async (proxy) => {
        const env = { http_proxy: proxy, ALL_PROXY: proxy, no_proxy: "", NO_PROXY: "" };
        const { port } = new URL(daemon.url);
        for (const url of [`${daemon.url}/api/v1/`, `localhost:${port}`]) {
          await output(daemon.cli(["runs", "--url", url], { env }));
        }
      },
    ),
  ));

test("runs filters and pages, and devices counts", () =>
  withDaemon(async (daemon) => {
    const ids = [];
    for (const branch of ["main", "a&b=c", "main"]) {
      ids.unshift(await daemon.post(lockedRun(2), { branch }));
    }
    const listed = async (...args) => {
      const env = { SAMEGEAR_BRANCH: "not a filter" };
      return (await output(daemon.cli(["runs", ...args], { env }))).match(/^[0-9a-f]{16}/gm);
    };
    assert.deepEqual(await listed("--all", "--state", "medium, locked"), ids);
    assert.deepEqual(await listed("--branch", "a&b=c"), [ids[1]]);
    assert.equal(await listed("--search", "nothing"), null);
    const { stderr } = await daemon.cli(["runs", "-n", "2"]);
    assert.deepEqual(await listed("--cursor", stderr.match(/--cursor (\S+)/)[1]), [ids[2]]);

    assert.match(await output(daemon.cli(["devices"])), /Apple M3 +3 .* medium, locked +3$/m);
    for (const [path, ...args] of [
      ["/runs", "runs"],
      ["/devices", "devices"],
      [`/runs/${ids[0]}`, "show", ids[0]],
    ]) {
      assert.deepEqual(
        JSON.parse(await output(daemon.cli([...args, "--json"]))),
        await daemon.get(path),
      );
    }
  }));

test("show draws the heaviest series as a tree, with the findings", () =>
  withDaemon(async (daemon) => {
    const series = [
      { name: "light", durations: [0.001] },
      { name: "main", kind: "command_buffer", durations: [0.211] },
      { name: "small", parent: ["main"], durations: [0.007] },
      { name: "large", parent: ["main"], durations: [0.04] },
    ];
    const id = await daemon.post({ unit: "ms", series, conditions: { size: "4K" } });
    const text = await output(daemon.cli(["show", id.slice(0, 8), "--limit", "3"]));
    assert.match(text, /^conditions +size=4K$/m);
    assert.match(text, /^Findings\n.*78%/m);
    assert.match(
      text,
      /^main .* 211 µs .*78% unaccounted\n {2}large .*\n {2}small .*\nand 1 lighter/m,
    );
  }));

test("users' text cannot steer a terminal", () =>
  withDaemon(async (daemon) => {
    const name = "a\x1b]0;x\x07\r\n\x9b2J\u202eb";
    const series = [{ ...lockedRun(2).series[0], name, track: name }];
    const fields = { title: name, tags: [name], device: { gpu: name }, [name]: 1, series };
    const path = saved(`${name}.json`, lockedRun(2, fields));
    const id = await daemon.post(lockedRun(2, fields));
    const commands = [["import", path], ["runs"], ["devices"], ["show", id], ["show", name]];
    for (const args of [...commands, ["compare", id, path], ["show", id, "--json"]]) {
      const { stdout, stderr } = await daemon.cli(args);
      assert.doesNotMatch((stdout + stderr).replaceAll("\n", ""), /[\p{Cc}\u202e]/u);
      assert.match(stdout + stderr, /2J\\u202eb/);
    }
  }));

test("export writes a whole file or leaves the old one", () =>
  withDaemon(async (daemon) => {
    const id = await daemon.post(lockedRun(2));
    const { text } = await daemon.request("GET", `/runs/${id}/export`);
    assert.equal(await output(daemon.cli(["export", id])), text);

    const path = saved("run.json", "old");
    await refused(daemon.cli(["export", id, "-o", path, "--format", "x"]), /format is "x"/);
    const cramped = shell(`ulimit -f 1; "$0" export ${id} -o "$FILE" --url ${daemon.url}`, {
      FILE: path,
    });
    await refused(cramped, /cannot write .*run\.json: File too large/);
    assert.equal(readFileSync(path, "utf8"), "old");
    assert.deepEqual(readdirSync(dirname(path)), ["run.json"]);

    const link = join(scratch(), "link");
    symlinkSync(path, link);
    await output(daemon.cli(["export", id, "-o", link]));
    assert.equal(readFileSync(path, "utf8"), text);
    assert.ok(lstatSync(link).isSymbolicLink());
  }));

test("a failed write to stdout is an error", () =>
  withDaemon(async (daemon) => {
    const id = await daemon.post(lockedRun(2));
    for (const args of ["runs", `export ${id}`, "add a=1ms", "--help"]) {
      await refused(
        shell(`"$0" ${args} >&-`, { SAMEGEAR_URL: daemon.url }),
        /cannot write the output/,
      );
    }
  }));

test("delete removes all that it is given, or none", () =>
  withDaemon(async (daemon) => {
    const [first, second] = [await daemon.post(lockedRun(1)), await daemon.post(lockedRun(2))];
    await refused(daemon.cli(["delete", first, "0000000000000001"]), /nothing was deleted/);
    const text = await output(daemon.cli(["delete", first, first.slice(0, 8), second]));
    assert.equal(text, `Deleted ${first}\nDeleted ${second}\n`);
    assert.deepEqual(
      JSON.parse(await output(daemon.cli(["show", first, "--json"]), 2)),
      (await daemon.request("GET", `/runs/${first}`)).json,
    );
  }));

test("the list of runs names its GPU figure as the dashboard does", () =>
  withDaemon(async (daemon) => {
    await daemon.post({ unit: "ms", series: [{ name: "blur", durations: [2, 2] }] });
    assert.match((await daemon.cli(["runs"])).stdout, /passes\/frame.*\n.* 2\.00 ms/);
  }));
