// Which arm each frame shows.

/** The daemon pairs the arms within blocks of this many frames. */
export const BLOCK_FRAMES = 4;

/**
 * A B B A or B A A B, by a toss for each block. Either cancels a steady drift, and the toss keeps
 * work that the page does every few frames from always landing on one arm.
 * @param {() => boolean} toss by default not Math.random, which a page may have seeded or replaced
 * @returns {(frame: number) => number} to be called for each frame in turn, from a block's first
 */
export function armSchedule(toss = () => crypto.getRandomValues(new Uint8Array(1))[0] < 128) {
  let outer = 0;
  return (frame) => {
    const place = frame % BLOCK_FRAMES;
    if (place === 0) outer = Number(toss());
    return place === 0 || place === BLOCK_FRAMES - 1 ? outer : 1 - outer;
  };
}
