// The difference between two texts, line by line.

/** @typedef {{ sign: " " | "+" | "-", text: string, before?: number, after?: number }} DiffLine */

/** A larger changed middle is shown as wholly replaced. It takes two bytes a cell. */
const MAX_CELLS = 16e6;

/**
 * `lengths[i * (b.length + 1) + j]` is the longest common subsequence of a[i..] and b[j..].
 * @param {string[]} a
 * @param {string[]} b
 */
function commonLengths(a, b) {
  const width = b.length + 1;
  if ((a.length + 1) * width > MAX_CELLS) return null;
  const lengths = new Uint16Array((a.length + 1) * width);
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1, at = i * width + j; j >= 0; j--, at--) {
      lengths[at] =
        a[i] === b[j]
          ? lengths[at + width + 1] + 1
          : Math.max(lengths[at + width], lengths[at + 1]);
    }
  }
  return lengths;
}

/**
 * @param {string[]} a
 * @param {string[]} b
 * @returns {DiffLine["sign"][]}
 */
function edits(a, b) {
  const [lengths, width] = [commonLengths(a, b), b.length + 1];
  /** @type {DiffLine["sign"][]} */
  const signs = [];
  for (let i = 0, j = 0; i < a.length || j < b.length;) {
    const keep = lengths && i < a.length && a[i] === b[j];
    const dropFirst = !lengths || lengths[(i + 1) * width + j] >= lengths[i * width + j + 1];
    const sign = keep ? " " : i < a.length && (j === b.length || dropFirst) ? "-" : "+";
    signs.push(sign);
    if (sign !== "+") i++;
    if (sign !== "-") j++;
  }
  return signs;
}

/**
 * Every line of both texts, with its numbers.
 * @param {string} before
 * @param {string} after
 * @returns {DiffLine[]}
 */
export function diffLines(before, after) {
  const [a, b] = [before, after].map((text) =>
    text ? text.replace(/\r?\n$/, "").split(/\r?\n/) : [],
  );
  const shorter = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < shorter && a[head] === b[head]) head++;
  while (head + tail < shorter && a.at(-1 - tail) === b.at(-1 - tail)) tail++;

  const middle = edits(a.slice(head, a.length - tail), b.slice(head, b.length - tail));
  const signs = [...Array(head).fill(" "), ...middle, ...Array(tail).fill(" ")];
  let [i, j] = [0, 0];
  return signs.map((sign) => ({
    sign,
    text: sign === "+" ? b[j] : a[i],
    before: sign === "+" ? undefined : ++i,
    after: sign === "-" ? undefined : ++j,
  }));
}

/**
 * The changed lines and their neighbours. A number stands for that many lines left out.
 * @param {DiffLine[]} lines
 * @param {number} context
 */
export function withContext(lines, context) {
  /** @type {(DiffLine | number)[]} */
  const kept = [];
  lines.forEach((line, i) => {
    const near = lines.slice(Math.max(0, i - context), i + context + 1);
    const last = kept.at(-1);
    if (near.some(({ sign }) => sign !== " ")) kept.push(line);
    else if (typeof last === "number") kept[kept.length - 1] = last + 1;
    else kept.push(1);
  });
  return kept;
}
