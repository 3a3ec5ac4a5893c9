// The flame chart's pointer and keys.
import { hideTooltip, showTooltip } from "../charts/tooltip.js";
import { isTyping } from "../core/dom.js";

/** @import { Flame } from "./flame.js" */

const KEY_ZOOM = 0.8;
const KEY_PAN = 0.1;
const ZOOM_PER_PX = 0.002;
const LINE_PX = 20;

/**
 * @param {Flame} flame
 * @param {WheelEvent} event
 */
function onWheel({ view, node }, event) {
  event.preventDefault();
  const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : LINE_PX;
  const [dx, dy] = [unit * event.deltaX, unit * event.deltaY];
  if (event.shiftKey) node.scrollTop += dx + dy;
  else if (Math.abs(dx) > Math.abs(dy)) view.pan(dx / node.clientWidth);
  else view.zoom(Math.exp(ZOOM_PER_PX * dy), event.offsetX / node.clientWidth);
  hideTooltip();
}

/**
 * Keys go by their place, so the four stay together on any layout.
 * @param {Flame} flame
 * @param {KeyboardEvent} event
 * @param {number} anchor
 */
function onKey({ view, node }, event, anchor) {
  if (isTyping(event)) return;
  const arrows = event.target === node ? event.code : "";
  if (event.code === "KeyW") view.zoom(KEY_ZOOM, anchor);
  else if (event.code === "KeyS") view.zoom(1 / KEY_ZOOM, anchor);
  else if (event.code === "KeyA" || arrows === "ArrowLeft") view.pan(-KEY_PAN);
  else if (event.code === "KeyD" || arrows === "ArrowRight") view.pan(KEY_PAN);
  else return;
  event.preventDefault();
  hideTooltip();
}

/**
 * @param {AbortSignal} signal
 * @param {Flame} flame
 */
export function listen(signal, flame) {
  const { canvas, node, view } = flame;
  /** Keys zoom about the pointer, or about the middle without one. */
  let anchor = 0.5;
  /** @type {PointerEvent | null} */
  let held = null;

  canvas.addEventListener("pointerdown", (event) => {
    held = event;
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("lostpointercapture", () => (held = null));
  canvas.addEventListener("pointermove", (event) => {
    anchor = event.offsetX / node.clientWidth;
    const slice = held ? null : flame.sliceAt(event.offsetX, event.offsetY);
    if (slice) showTooltip(slice.details, event.clientX, event.clientY);
    else hideTooltip();
    if (!held) return;
    node.scrollTop += held.clientY - event.clientY;
    view.pan((held.clientX - event.clientX) / node.clientWidth);
    held = event;
  });
  canvas.addEventListener("pointerleave", () => {
    anchor = 0.5;
    hideTooltip();
  });
  canvas.addEventListener("dblclick", (event) => {
    const slice = flame.sliceAt(event.offsetX, event.offsetY);
    if (slice) view.fit(slice.start, slice.length, 0.05);
  });
  canvas.addEventListener("wheel", (event) => onWheel(flame, event), { passive: false });
  addEventListener("keydown", (event) => onKey(flame, event, anchor), { signal });
  signal.addEventListener("abort", hideTooltip);
}
