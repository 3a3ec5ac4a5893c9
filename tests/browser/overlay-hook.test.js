// The hook on its own: frames, names, and readings that go wrong.
import assert from "node:assert/strict";
import { openPage } from "../support/browser.js";
import { coarsenTimestamps } from "../support/webgpu.js";
import { hookTests, play, readings } from "./hooked/scenario.js";

const test = hookTests();
const namesOf = (run) => Object.keys(readings(run)).sort();

test("a tick's callbacks share a frame, and ticks that draw nothing make none", async (t) => {
  const run = await play(t, async ({ Gpu, tick }) => {
    const gpu = await Gpu.open();
    cancelAnimationFrame(requestAnimationFrame(() => gpu.submit("cancelled")));
    for (let frame = 0; frame < 5; frame++) {
      requestAnimationFrame(() => gpu.submit("first"));
      await tick();
      for (const start = performance.now(); performance.now() - start < 3;);
      gpu.submit("second");
      await tick();
    }
  });
  assert.equal(run.frames, 5);
  assert.deepEqual(readings(run), { first: [5, 0], second: [5, 0] });
  assert.equal(run.named("frame").count, 5);
  assert.ok(run.named("requestAnimationFrame").per_frame_ns > 2.8e6, "counts work after an await");
  assert.deepEqual(run.named("submit").path, ["requestAnimationFrame", "submit"]);
});

test("without animation, submits make the frames, and uploads and compiles are timed", async (t) => {
  const run = await play(t, async ({ Gpu }) => {
    const gpu = await Gpu.open();
    const { device } = gpu;
    const module = device.createShaderModule({ code: "@compute @workgroup_size(1) fn step() {}" });
    await device.createComputePipelineAsync({ layout: "auto", compute: { module } });
    const buffer = device.createBuffer({ size: 4, usage: GPUBufferUsage.COPY_DST });
    const usage = GPUTextureUsage.COPY_DST;
    const texture = device.createTexture({ size: [1], format: "r8unorm", usage });
    for (let frame = 0; frame < 4; frame++) {
      device.queue.writeBuffer(buffer, 0, new Uint8Array(4));
      device.queue.writeTexture({ texture }, new Uint8Array(1), {}, [1]);
      gpu.submit("a");
      device.queue.submit([gpu.encode("a")].values());
      await device.queue.onSubmittedWorkDone();
    }
  });
  assert.equal(run.frames, 4);
  assert.deepEqual(readings(run), { a: [8, 0] });
  for (const name of ["submit", "writeBuffer", "writeTexture"])
    assert.equal(run.named(name).count, 4);
  const compiles = run.series.filter(({ kind }) => kind === "compile").map(({ name }) => name);
  assert.deepEqual(compiles.sort(), [
    "createComputePipelineAsync step()",
    "createRenderPipeline main()",
    "createShaderModule step",
    "createShaderModule vs+main",
  ]);
});

test("names outlast a shader edit, an inserted pass, and objects that leave the view", async (t) => {
  const scenario = async ({ Gpu, tick, fill }, edited) => {
    const gpu = await Gpu.open();
    const [sky, rock] = [gpu.pipeline(fill(1), "sky"), gpu.pipeline(fill(0), "rock")];
    const tone = gpu.pipeline(fill(edited ? 0.2 : 0.1, "tone"));
    const extra = edited ? [{ pipelines: [gpu.pipeline(fill(0.3, "extra"))] }] : [];
    for (const pipelines of [[sky, rock], [sky], [rock]]) {
      await tick();
      gpu.submit(...extra, { pipelines }, { pipelines: [tone] });
    }
  };
  const before = { "rock → rgba8unorm 8x8": [3, 0], "tone() → rgba8unorm 8x8": [3, 0] };
  assert.deepEqual(readings(await play(t, scenario)), before);
  const after = readings(await play(t, scenario, { argument: true }));
  assert.deepEqual(after, { ...before, "extra() → rgba8unorm 8x8": [3, 0] });
});

test("alike passes are told apart by target or source, never by their order", async (t) => {
  const scenario = async ({ Gpu, tick, fill }, reversed) => {
    const gpu = await Gpu.open();
    const blur = { pipelines: [gpu.pipeline(fill(1), "blur")] };
    const passes = [blur, blur, { ...blur, view: gpu.target(4) }];
    for (const shade of [0.1, 0.2]) passes.push({ pipelines: [gpu.pipeline(fill(shade))] });
    await tick();
    gpu.submit(...(reversed ? passes.reverse() : passes));
  };
  const [run, reversed] = [await play(t, scenario), await play(t, scenario, { argument: true })];
  assert.deepEqual(readings(run), readings(reversed));
  assert.equal(namesOf(run).length, 4);
  assert.equal(run.named("blur → rgba8unorm 8x8").count, 2);
});

test("labels that count frames do not make series without end", async (t) => {
  const run = await play(t, async ({ Gpu }) => {
    const gpu = await Gpu.open();
    gpu.send(...Array.from({ length: 600 }, (_, frame) => gpu.many(1, `frame ${frame}`)));
  });
  assert.equal(run.named("frame #").count, 200);
  assert.match(run.warnings.join(), /over 400 names/);
});

test("a page's own timestamps are kept, and its passes are timed all the same", async (t) => {
  const run = await play(t, async ({ Gpu }) => {
    const gpu = await Gpu.open({ requiredFeatures: new Set(["timestamp-query"]) });
    const { device } = gpu;
    const { QUERY_RESOLVE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
    const querySet = device.createQuerySet({ type: "timestamp", count: 4 });
    const resolved = device.createBuffer({ size: 32, usage: QUERY_RESOLVE | COPY_SRC });
    const read = device.createBuffer({ size: 32, usage: COPY_DST | MAP_READ });
    const encoder = device.createCommandEncoder();
    const draw = (label, beginningOfPassWriteIndex, endOfPassWriteIndex) => {
      const timestampWrites = { querySet, beginningOfPassWriteIndex, endOfPassWriteIndex };
      gpu.draw(encoder, { label, timestampWrites });
    };
    draw("overwritten", 1, 0);
    draw("both", 0, 1);
    draw("start", 2, undefined);
    draw("end", undefined, 3);
    encoder.resolveQuerySet(querySet, 0, 4, resolved, 0);
    encoder.copyBufferToBuffer(resolved, 0, read, 0, 32);
    gpu.send(encoder.finish());
    querySet.destroy();
    await read.mapAsync(GPUMapMode.READ);
    const stamps = new BigUint64Array(read.getMappedRange());
    return [1, 2, 3].map((i) => Number(stamps[i] - stamps[i - 1]));
  });
  assert.deepEqual(readings(run), {
    overwritten: [1, 0],
    both: [1, 0],
    start: [1, 0],
    end: [1, 0],
  });
  assert.equal(run.named("both").total_ns, run.result[0]);
  assert.ok(
    run.result.every((gapNs) => gapNs >= 0),
    `the page read ${run.result}`,
  );
});

test("a page sees only the features that it asked for", async (t) => {
  const { result } = await play(t, async ({ Gpu, hook }) => {
    const seen = ({ device: { features } }) => [
      features.has("timestamp-query"),
      [...features].includes("timestamp-query"),
      features.size === [...features.keys()].length && features instanceof GPUSupportedFeatures,
    ];
    const plain = seen(await Gpu.open());
    const asked = seen(await Gpu.open({ requiredFeatures: ["timestamp-query"] }));
    return { plain, asked, timed: hook.devices.map(({ timestamps }) => timestamps) };
  });
  assert.deepEqual(result, {
    plain: [false, false, true],
    asked: [true, true, true],
    timed: [true, true],
  });
});

test("a page's mistakes give the errors that they give without the hook", async (t) => {
  const mistakes = async ({ Gpu }) => {
    const gpu = await Gpu.open({ requiredFeatures: ["timestamp-query"] });
    const { device } = gpu;
    const querySet = device.createQuerySet({ type: "timestamp", count: 2 });
    const outcomes = [];
    const attempt = async (mistake) => {
      device.pushErrorScope("validation");
      await (async () => mistake(device.createCommandEncoder()))().catch((e) =>
        outcomes.push(`${e}`),
      );
      outcomes.push((await device.popErrorScope())?.message.split("\n")[0]);
    };
    await attempt((encoder) => encoder.beginRenderPass());
    await attempt((encoder) => encoder.beginRenderPass({ colorAttachments: [{ view: 1 }] }));
    await attempt((encoder) => encoder.beginComputePass({ timestampWrites: null }));
    await attempt((encoder) => (encoder.beginComputePass(), gpu.send(encoder.finish())));
    await attempt((encoder) => (encoder.popDebugGroup(), gpu.send(encoder.finish())));
    await attempt((encoder) => (encoder.finish(), encoder.beginComputePass().end()));
    await attempt(() => gpu.submit({ timestampWrites: { querySet } }));
    await attempt(() => gpu.submit({ timestampWrites: { querySet, endOfPassWriteIndex: 9 } }));
    await attempt(() => device.queue.submit());
    await attempt(() => device.createRenderPipelineAsync({}));
    await attempt(() => Gpu.open({ requiredFeatures: 3 }));
    await attempt(() => requestAnimationFrame(null));
    await attempt(() => gpu.submit("fine"));
    return outcomes;
  };
  const run = await play(t, mistakes);
  await t.page.goto("/blank.html");
  const bare = await t.page.evaluate(`import("/rig.js").then(${mistakes})`);
  assert.deepEqual(run.result, bare);
  assert.equal(bare.filter(Boolean).length, 12);
  assert.deepEqual([readings(run).fine, run.warnings], [[1, 0], []]);
});

test("a submit that fails validation gives lost readings, not those of earlier passes", async (t) => {
  const run = await play(t, async ({ Gpu, hook }) => {
    const gpu = await Gpu.open();
    gpu.send(gpu.many(2048, "good"));
    await hook.drained();
    gpu.device.pushErrorScope("validation");
    const encoder = gpu.device.createCommandEncoder();
    encoder.pushDebugGroup("group");
    gpu.draw(encoder, { label: "bad" });
    gpu.send(encoder.finish());
    return Boolean(await gpu.device.popErrorScope());
  });
  assert.ok(run.result);
  assert.deepEqual(readings(run), { good: [2048, 0], group: [0, 1], "group/bad": [0, 1] });
});

test("an encoder counts in the frame that submits it, and holds nothing up if none does", async (t) => {
  const run = await play(t, async ({ Gpu, tick, recorder, hook }) => {
    const gpu = await Gpu.open();
    const forgotten = gpu.encode("forgotten");
    let late;
    for (let frame = 0; frame < 6; frame++) {
      await tick();
      gpu.many(600, "dropped");
      gpu.submit("kept");
      if (frame === 3) late = gpu.encode("late");
    }
    gpu.send(late, forgotten);
    await hook.drained();
    return recorder.stats(recorder.list().find(({ name }) => name === "late").handle).lastFrame;
  });
  assert.deepEqual(readings(run), { kept: [6, 0], late: [1, 0], forgotten: [0, 1] });
  assert.equal(run.result, 5);
});

test("with every read-back buffer in use, readings are lost and the page goes on", async (t) => {
  const run = await play(t, async ({ Gpu, hook }) => {
    const gpu = await Gpu.open();
    for (let burst = 0; burst < 11; burst++) gpu.send(gpu.many(1024, "burst"));
    await hook.drained();
    gpu.submit("afterwards");
  });
  assert.deepEqual(readings(run), { burst: [10 * 1024, 1024], afterwards: [1, 0] });
});

test("zero and reversed timestamps are lost readings, and equal ones are zero", async (t) => {
  const prepare = () => {
    const { getMappedRange } = GPUBuffer.prototype;
    GPUBuffer.prototype.getMappedRange = function (...range) {
      const stamps = new BigUint64Array(getMappedRange.apply(this, range));
      [stamps[0], stamps[3], stamps[5]] = [0n, stamps[2] - 5n, stamps[4]];
      return stamps.buffer;
    };
  };
  const scenario = async ({ Gpu }) => (await Gpu.open()).submit("zero", "reversed", "equal");
  const run = await play(t, scenario, { prepare });
  assert.deepEqual(readings(run), { zero: [0, 1], reversed: [0, 1], equal: [1, 0] });
  assert.equal(run.named("equal").total_ns, 0);
});

test("Chrome's coarse step is detected, and only where it is there", async (t) => {
  const scenario = async ({ Gpu, hook }) => {
    (await Gpu.open()).submit("a", "a", "a");
    await hook.drained();
    return hook.devices[0].stepNs;
  };
  const exact = await play(t, scenario);
  const page = await openPage(t.browser, t.site);
  await coarsenTimestamps(page);
  const coarse = await play({ ...t, page }, scenario);
  await page.close();
  assert.deepEqual([exact.result, coarse.result], [1, 65536]);
  assert.deepEqual([exact.warnings, readings(coarse)], [[], { a: [3, 0] }]);
  assert.match(coarse.warnings.join(), /--enable-webgpu-developer-features/);
});

test("each device has a track, which passes to the one that replaces it", async (t) => {
  const run = await play(t, async ({ Gpu, hook }) => {
    const [first, second] = [await Gpu.open(), await Gpu.open()];
    first.submit("main");
    second.submit("side");
    await hook.drained();
    first.submit("main");
    first.device.destroy();
    await first.device.lost;
    first.submit("main");
    (await Gpu.open()).submit("main");
  });
  assert.deepEqual(readings(run), { main: [2, 2], side: [1, 0] });
  assert.deepEqual([run.named("main").track, run.named("side").track], ["GPU", "GPU 2"]);
});

test("without timestamps it says so, and still gives CPU times", async (t) => {
  const prepare = () =>
    Object.defineProperty(GPUAdapter.prototype, "features", { value: new Set() });
  const scenario = async ({ Gpu, tick }) => {
    const gpu = await Gpu.open();
    await tick();
    gpu.submit("untimed");
    await tick();
  };
  const run = await play(t, scenario, { prepare });
  assert.match(run.warnings.join(), /no timestamps/);
  assert.deepEqual([run.named("untimed").measurable, run.named("submit").count], [false, 1]);
});

test("the overlay's own passes are timed apart from the page's", async (t) => {
  const run = await play(t, async ({ Gpu, hook, recorder, frames }) => {
    await Gpu.open();
    const [entry] = hook.devices;
    const encode = (encoder, timestampWrites) =>
      encoder.beginComputePass({ timestampWrites }).end();
    const time = (handle) => new Promise((done) => entry.timeOwn(handle, encode, done));
    const probe = recorder.series({ name: "probe", kind: "probe", ownClock: true });
    return [await time(0), await time(probe), entry.gpuNs, frames.index];
  });
  const [unsampledNs, sampledNs, ...untouched] = run.result;
  assert.ok(unsampledNs >= 0);
  assert.deepEqual([run.named("probe").total_ns, ...untouched], [sampledNs, 0, 0]);
  assert.deepEqual(readings(run), {});
});
