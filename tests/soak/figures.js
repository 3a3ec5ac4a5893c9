// What a scenario is told, and how it prints its figures beside their targets.

export const MB = 1e6;
export const MEMORY_LIMIT_MB = 512;
export const RESPONSIVE_MS = 2000;

export function setting(name, otherwise) {
  const value = Number(process.env[name] || otherwise);
  if (!(value > 0)) throw new Error(`${name} is "${process.env[name]}"; give a positive number`);
  return value;
}

let state = setting("SEED", 1);

/** A whole number from `least` to `most`, from a sequence that SEED decides. */
export function between(least, most) {
  state = (state * 48271) % 2147483647;
  return least + (state % (most - least + 1));
}

export function quantile(values, share) {
  return [...values].sort((a, b) => a - b)[Math.floor(share * (values.length - 1))];
}

const shown = (value) => value.toLocaleString("en-US", { maximumFractionDigits: 1 });

export function note(what, value, target = "") {
  console.log(`  ${what.padEnd(62)}${shown(value).padStart(12)}  ${target}`.trimEnd());
}

function judge(what, value, target, met) {
  note(what, value, `${target}${met ? "" : "  MISSED"}`);
  if (!met) process.exitCode = 1;
}

export const atLeast = (what, value, least) =>
  judge(what, value, `at least ${shown(least)}`, value >= least);
export const atMost = (what, value, most) =>
  judge(what, value, `at most ${shown(most)}`, value <= most);

/** A target for time or memory, which means nothing under a sanitizer or inside a test. */
export function costsAtMost(what, value, most) {
  if (process.env.SANITIZE || process.env.UNTIMED) note(what, value, "not judged");
  else atMost(what, value, most);
}
