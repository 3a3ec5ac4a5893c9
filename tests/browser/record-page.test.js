// `samegear record --page`, with the real Chromium on SwiftShader.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { output, refused, saved } from "../support/cli.js";
import { Daemon, launch, scratch, until } from "../support/daemon.js";
import { intelSysfs, onlyLinux } from "../support/machine.js";
import { ownPlace } from "../support/ports.js";
import { openSite } from "../support/webgpu.js";

// A name that is not loopback to the daemon, which would refuse such a page's own requests.
const FOREIGN_HOST = "game.test";
const LOOPBACK_ONLY = `--host-resolver-rules=MAP ${FOREIGN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`;

/** Draws the pass "paint" for ever, and calls `each(frame, device)` first. */
const painting = (each = "() => {}") => `(async () => {
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  const view = device.createTexture({size: [8, 8], format: "rgba8unorm", usage: 16}).createView();
  const each = ${each};
  let frame = 0;
  requestAnimationFrame(function draw() {
    each(frame++, device);
    const encoder = device.createCommandEncoder();
    const colorAttachments = [{view, loadOp: "clear", storeOp: "store"}];
    encoder.beginRenderPass({label: "paint", colorAttachments}).end();
    device.queue.submit([encoder.finish()]);
    requestAnimationFrame(draw);
  });
})()`;

/** An `each` that runs `code` once the recording has lasted `count` frames. */
const whenRecorded = (count, code) => `((recorded) => (frame, device) => {
  if (samegear.status().recording && ++recorded === ${count}) { ${code} }
})(0)`;

let daemon, site;
before(async () => ([daemon, site] = await Promise.all([Daemon.start(), openSite()])));
after(() => (site?.close(), daemon?.stop()));

function serve(name, script, headers) {
  site.pages.set(name, { body: `<!doctype html><script>${script}</script>`, headers });
  return site.url + name;
}

function processesUsing(folder) {
  const lines = execFileSync("ps", ["-A", "-ww", "-o", "pid=,args="], { encoding: "utf8" });
  return lines.split("\n").filter((line) => line.includes(folder));
}

/** A renderer, such as that of the empty first page, may have ended since it was listed. */
function killIfThere(pid) {
  try {
    process.kill(pid, "SIGKILL");
  } catch (error) {
    if (error.code !== "ESRCH") throw error;
  }
}

/** Starts a recording. `finished` also checks that it leaves no process, and only `kept` files. */
function record(page, args = [], { env, software = true, kept = 0 } = {}) {
  const folder = scratch();
  const browser = ["--headless", `--software=${software}`, "--chrome-flag=--window-size=200,200"];
  const flags = [...browser, "--warmup=0", "--timeout=60", ...args];
  const command = launch(
    "samegear",
    ["record", "--page", page, `--chrome-flag=${LOOPBACK_ONLY}`, ...flags],
    {
      env: {
        SAMEGEAR_URL: daemon.url,
        SAMEGEAR_CHROME: process.env.CHROMIUM ?? "",
        TMPDIR: folder,
        ...env,
      },
    },
  );
  const finished = command.finished.then((result) => {
    assert.deepEqual(processesUsing(folder), []);
    assert.equal(readdirSync(folder).length, kept, String(readdirSync(folder)));
    return result;
  });
  const begun = () => until(() => /Recording|samegear:/.test(command.output.stderr));
  /** The page may be well into the recording before the command has heard that it began. */
  const reached = (told) => Promise.race([told().then(begun), finished]);
  return { ...command, finished, folder, begun, reached };
}

/** The run that a recording stored, and its run file. */
async function stored({ finished }) {
  const stdout = await output(finished);
  assert.match(stdout, /^[0-9a-f]{16}\n$/);
  const run = await daemon.get(`/runs/${stdout.trim()}`);
  assert.equal(run.status, "complete");
  return { ...run, file: await daemon.get(`/runs/${run.id}/export`) };
}

/** Gives a script that tells the test when it runs, and a promise of that. */
function signal() {
  const path = `/signal-${site.pages.size}`;
  let came = false;
  site.pages.set(path, {
    get body() {
      came = true;
      return "";
    },
  });
  return [`fetch("${path}")`, () => until(() => came, path)];
}

/** Records a page until it has drawn 20 frames, and then presses Ctrl-C. */
async function recordFrames(makePage, args, options) {
  const [tell, told] = signal();
  const recording = record(makePage(painting(whenRecorded(20, tell))), args, options);
  await recording.reached(told);
  recording.child.kill("SIGINT");
  return stored(recording);
}

async function storesNothing(body) {
  const { runs } = await daemon.get("/runs");
  await body();
  assert.equal((await daemon.get("/runs")).runs.length, runs.length);
}

const named = (series, name) => series.find((one) => one.name === name);

test("records a foreign page with a strict policy until Ctrl-C, under the given fields", async () => {
  const origin = site.url.replace("127.0.0.1", FOREIGN_HOST);
  const policy = { "content-security-policy": "default-src 'self' 'unsafe-inline'" };
  const run = await recordFrames(
    (script) => `${serve("/strict.html", script, policy).replace(site.url, origin)}?token=secret`,
    ["--variant=baseline", `--chrome-flag=--unsafely-treat-insecure-origin-as-secure=${origin}`],
    { env: { SAMEGEAR_PROJECT: "game" } },
  );
  assert.deepEqual(
    [run.project, run.variant, run.title, run.conditions.trace],
    ["game", "baseline", `${origin}/strict.html`, "off"],
  );
  assert.ok(named(run.series, "paint").count >= 18);
  assert.doesNotMatch(JSON.stringify(run), /secret/);
});

test("reaches a worker in a frame from another site", async () => {
  const other = site.url.replace("127.0.0.1", "localhost");
  const run = await recordFrames(
    (script) => {
      site.pages.set("/worker.js", script);
      serve("/inner.html", `new Worker("/worker.js")`);
      return serve("/outer.html", `document.write('<iframe src="${other}/inner.html"></iframe>')`);
    },
    [`--chrome-flag=${LOOPBACK_ONLY}, EXCLUDE localhost`],
  );
  assert.ok(named(run.series, "paint").count >= 18);
});

test("leaves the start-up out, and stops by itself", async () => {
  const loading = `(frame, device) => frame === 0 && device.createShaderModule({code: ""})`;
  // However slow the machine, the time runs out only after some whole frames.
  const lingering = `{
    const { record } = samegear;
    const linger = ({ stop }) => ({ async stop() {
      while (samegear.status().run.frames < 3) await new Promise(requestAnimationFrame);
      return stop();
    }});
    samegear = { ...samegear, record: (fields) => linger(record(fields)) };
  }`;
  const page = saved("a page.html", `<script>${lingering}; ${painting(loading)}</script>`);
  const run = await stored(record(page, ["--warmup=0.3", "--seconds=0.5"]));
  assert.ok(named(run.series, "paint").count > 0);
  assert.deepEqual(
    run.series.filter(({ kind }) => kind === "compile"),
    [],
  );
});

test("keeps the whole frames of a page whose window closes", async () => {
  // An eager overlay hands over readings as they arrive. Until the command has cleared the
  // window's history, the browser refuses to close it.
  const each = `((firstFrame) => () => {
    const { recording, frame } = samegear.status();
    if (recording) firstFrame ??= frame;
    const paint = samegear.stats().find(({ name }) => name === "paint");
    if (paint?.lastFrame >= firstFrame + 20) close();
  })()`;
  const page = serve("/closing.html", `samegear.configure({eager: true}); ${painting(each)}`);
  const { file, warnings } = await stored(record(page, ["--seconds=600"]));
  const frames = file.series.find(({ kind }) => kind === "frame").frames;
  assert.deepEqual(named(file.series, "paint").frames, frames);
  assert.match(String(warnings), /ended early/);
});

test("a trace shares the run's clock and frames, and names what made a frame late", async () => {
  const [tell, told] = signal();
  const each = `((recorded, last) => function each(frame, device) {
    if (!samegear.status().recording) return;
    if (++recorded === 10) (function simulateCloth() {
      // The profiler sees only the time in which it really runs, which the ticks count.
      for (let ticks = 0, last, end = Date.now() + 1500; last < end || ticks < 200;)
        if (last !== (last = Date.now())) ticks++;
    })();
    if (recorded === 15) device.createComputePipeline({label: "late", layout: "auto", compute: {
      module: device.createShaderModule({code: "@compute @workgroup_size(1) fn main() {}"})}});
    if (recorded === 15) device.queue.onSubmittedWorkDone().then(() => (last = recorded + 17));
    if (recorded === last) ${tell};
  })(0)`;
  const recording = record(serve("/hitch.html", painting(each)), ["--trace"]);
  await recording.reached(told);
  recording.child.kill("SIGINT");
  const { file, series, findings, conditions } = await stored(recording);

  const [frames, ...more] = file.series.filter(({ kind }) => kind === "frame");
  assert.deepEqual(more, []);
  const longest = ({ durations }) => durations.indexOf(Math.max(...durations));
  const cloth = named(file.series, "simulateCloth");
  assert.equal(cloth.kind, "js");
  assert.equal(cloth.frames[longest(cloth)], 9);
  const callback = named(file.series, "requestAnimationFrame");
  assert.ok(callback.durations[callback.frames.indexOf(9)] > 1.49e9);
  const callbacks = named(file.series, "FireAnimationFrame");
  assert.deepEqual([...new Set(callbacks.frames)], frames.frames);

  const compiles = series.filter(({ kind }) => kind === "compile");
  assert.ok(compiles.some(({ name, track }) => /late/.test(name) && /^GPU Process/.test(track)));
  assert.match(JSON.stringify(findings), /simulateCloth/);
  assert.equal(conditions.trace, "on");
  assert.doesNotMatch(JSON.stringify(file), /user-data-dir|samegear-test/);
});

test("says why there is nothing to record, and stores nothing", () =>
  storesNothing(async () => {
    await refused(record(`${site.url}/missing.html`).finished, /missing.html.*answers 404/);
    await refused(
      record(serve("/broken.html", "undefinedThing()"), ["--timeout=3"]).finished,
      /did not use WebGPU within 3.00 s; it threw ReferenceError: undefinedThing/,
    );
    const page = saved("modules.html", '<script type="module" src="scene.js"></script>');
    await refused(record(page, ["--timeout=0.01"]).finished, /if it loads modules, serve it/);
    await refused(
      record(serve("/gpu.html", painting()), ["--chrome-flag=--disable-gpu"], { software: false })
        .finished,
      /no GPU for WebGPU.*--software/,
    );
  }));

test("a crash or SIGTERM leaves neither a run nor a browser", () =>
  storesNothing(async () => {
    const page = serve("/plain.html", painting());
    const crashing = record(page);
    await crashing.begun();
    for (const line of processesUsing(crashing.folder))
      if (line.includes("--type=renderer")) killIfThere(parseInt(line));
    await refused(crashing.finished, /the page crashed/);

    const ended = record(page);
    await ended.begun();
    ended.child.kill("SIGTERM");
    const { signal: cause, stdout } = await ended.finished;
    assert.deepEqual([cause, stdout], ["SIGTERM", ""]);
  }));

test("keeps the recording as a file when the daemon has gone", async () => {
  const passing = await Daemon.start(await ownPlace());
  const [tell, told] = signal();
  const page = serve("/kept.html", painting(whenRecorded(20, tell)));
  const recording = record(page, ["--url", passing.url], { kept: 1 });
  await recording.reached(told);
  await passing.stop();
  recording.child.kill("SIGINT");
  // Which of its two ports is missed first depends on how much had been acknowledged.
  await refused(
    recording.finished,
    /(does not answer|stopped answering).*samegear import \S+\.gear/,
  );
  const file = join(recording.folder, readdirSync(recording.folder)[0]);
  const { series } = await stored({ finished: daemon.cli(["import", file]) });
  assert.ok(named(series, "paint"));
  await refused(record(page, ["--url", passing.url]).finished, /start one|samegeard/);
});

test("refuses what it can before it starts a browser", async () => {
  const page = `${site.url}/blank.html`;
  await refused(daemon.cli(["record"]), /--page URL/);
  await refused(record("no-such.html").finished, /neither a file nor an address/);
  await refused(record(page, ["--seconds=soon"]).finished, /--seconds is "soon"/);
  await refused(record(page, ["--seconds=0"]).finished, /--seconds is 0/);
  await refused(record(page, ["--warmup=-1"]).finished, /--warmup is "-1"/);
  await refused(record(page, ["--chrome=/no/chrome"]).finished, /"\/no\/chrome".*SAMEGEAR_CHROME/);
  await refused(record(page, ["--chrome=false"]).finished, /the browser did not start/);
});

test("the GPU's state is recorded beside a page", onlyLinux, async () => {
  const flags = ["--locked", "medium", "--sampler", "card0"];
  const env = { SAMEGEAR_SYSFS: intelSysfs(1100) };
  const page = (script) => serve("/states.html", script);
  const { states, file } = await recordFrames(page, flags, { env });
  assert.deepEqual(
    states.map(({ label }) => label),
    ["medium, locked"],
  );
  assert.ok(file.states.some((state) => state.clock_mhz === 1100));
});
