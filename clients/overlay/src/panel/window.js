// A floating box, moved by dragging its header or with the arrow keys.
import { h } from "../../../../web/core/dom.js";
import { icon } from "../../../../web/ui/icon.js";
import { recall, remember } from "./memory.js";

/** @import { Child } from "../../../../web/core/dom.js" */

const STEP_PX = 16;
/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @param {{ look: string, label: string }} names `look` is its class, and the key of its place
 * @param {Child} head
 * @param {...Child} content
 */
export function floatingWindow({ look, label }, head, ...content) {
  const gripLabel = `Move ${label}, with the arrow keys`;
  const grip = h("button", { class: "bare grip", "aria-label": gripLabel }, icon("grip"));
  const header = h("header", null, grip, head);
  const box = h("section", { class: `window ${look}`, "aria-label": label }, header, ...content);

  /** The style sheet keeps the box on the screen. @type {(right: number, top: number) => void} */
  function place(right, top) {
    box.style.setProperty("--right", `${right}px`);
    box.style.setProperty("--top", `${top}px`);
    remember(look, [right, top]);
  }
  /** @returns {(dx: number, dy: number) => void} moves the box from where it is now */
  function mover() {
    const { right, top } = box.getBoundingClientRect();
    const gap = document.documentElement.clientWidth - right;
    return (dx, dy) => place(gap - dx, top + dy);
  }

  const kept = recall(look);
  if (Array.isArray(kept)) place(Number(kept[0]), Number(kept[1]));
  onDrag(header, mover);
  grip.addEventListener("keydown", (event) => {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    mover()(STEP_PX * arrow[0], STEP_PX * arrow[1]);
  });
  return box;
}

/**
 * @param {HTMLElement} handle
 * @param {() => (dx: number, dy: number) => void} begin
 */
function onDrag(handle, begin) {
  handle.addEventListener("pointerdown", (down) => {
    const target = /** @type {Element} */ (down.target);
    if (down.button !== 0 || target.closest("button:not(.grip), select")) return;
    const move = begin();
    handle.setPointerCapture(down.pointerId);
    handle.onpointermove = (event) => {
      event.stopPropagation();
      move(event.clientX - down.clientX, event.clientY - down.clientY);
    };
    handle.onlostpointercapture = () => (handle.onpointermove = null);
  });
}
