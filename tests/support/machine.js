// Stand-ins for the hardware of the machine that the tests run on.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { BUILD, scratch } from "./daemon.js";

/** The options of a test that needs Linux's loader or its files. */
export const onlyLinux = { skip: process.platform !== "linux" && "it needs Linux" };

/** The environment of a machine with one NVIDIA GPU, half of whose time goes to this process. */
export const rivalOnNvidia = () => ({
  SAMEGEAR_SYSFS: scratch(),
  SAMEGEAR_NVML: join(BUILD, "tests/unit/state/nvml_test.so"),
  FAKE_NVML_RIVAL: `${process.pid}`,
});

/** A tree for SAMEGEAR_SYSFS, with one Intel GPU at this clock. */
export function intelSysfs(clockMhz) {
  const root = scratch();
  const card = join(root, "class/drm/card0");
  mkdirSync(join(card, "device"), { recursive: true });
  writeFileSync(join(card, "device/uevent"), "DRIVER=i915\n");
  writeFileSync(join(card, "gt_act_freq_mhz"), `${clockMhz}\n`);
  return root;
}

/** The clocks that were read in a run, each once: a sampler that was held up repeats itself. */
export async function clocksOf(daemon, id) {
  const { states = [] } = await daemon.get(`/runs/${id}/export`);
  return [...new Set(states.flatMap((state) => state.clock_mhz ?? []))];
}
