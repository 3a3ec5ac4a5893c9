// The completions, in the real shells.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { output, saved } from "../support/cli.js";
import { BUILD, ROOT } from "../support/daemon.js";
import { commandNames, flagsInHelp, system } from "../support/install.js";

const cwd = dirname(saved("trace.json", ""));
const FISH = `set fish_complete_path $argv[1]
  function samegear; end; function samegeard; end
  for line in $argv[2..]; echo (complete -C $line | cut -f 1); end`;

// Each takes the folder of completions and some lines, and prints a line of offers for each.
const SHELLS = {
  bash: [join(ROOT, "tests/install/complete.bash")],
  zsh: ["-f", join(ROOT, "tests/install/complete.zsh")],
  fish: ["--no-config", "-c", FISH],
};

async function expectedOffers() {
  return {
    "samegear ": (await commandNames()).sort(),
    "samegear comp": ["compare"],
    "samegear --url runs --json comp": ["compare"],
    "samegear compare --": await flagsInHelp("samegear", "compare"),
    "samegear --json import --started": ["--started-at"],
    "samegear compare runs --thr": ["--threshold"],
    "samegear compare ": ["trace.json"],
    "samegear compare --junit ": ["trace.json"],
    "samegear compare --threshold ": [],
    "samegear compare --threshold=1% tr": ["trace.json"],
    "samegear show ": [],
    "samegear token ": ["create", "list", "revoke"],
    "samegear token --access list cr": ["create"],
    "samegear token create ": [],
    "samegear key p": ["pair", "public"],
    "samegeard --": await flagsInHelp("samegeard"),
    "samegeard --db ": ["trace.json"],
  };
}

for (const [shell, args] of Object.entries(SHELLS)) {
  const skip = spawnSync(shell, ["--version"]).status !== 0 && `it needs ${shell}`;
  test(`${shell} completes commands, actions, flags and files`, { skip }, async () => {
    const expected = await expectedOffers();
    const typed = Object.keys(expected);
    const folder = join(BUILD, "manual", shell);
    const rows = (await output(system(shell, [...args, folder, ...typed], { cwd }))).split("\n");
    const offers = typed.map((line, i) => [line, [...new Set(rows[i].match(/[^\s=]+/g))].sort()]);
    assert.deepEqual(Object.fromEntries(offers), expected);
  });
}
