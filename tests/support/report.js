// Reads the file in which a hook or the layer tells `record` what happens.
import { existsSync, readFileSync } from "node:fs";

import { until } from "./daemon.js";

/**
 * Gives `lines`, the rest of each line that begins with a word, and `told`, which waits for one.
 * @param {string} path
 * @param {RegExp} [ignored] lines to leave out
 */
export function reportAt(path, ignored) {
  const lines = (word) =>
    (existsSync(path) ? readFileSync(path, "utf8") : "")
      .split("\n")
      .filter((line) => line.startsWith(`${word} `) && !ignored?.test(line))
      .map((line) => line.slice(word.length + 1));
  return { lines, told: (word, index = 0) => until(() => lines(word)[index], `${word} ${index}`) };
}
