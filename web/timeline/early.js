// Runs before the page's other modules have loaded, so that the daemon reads the run meanwhile.
import { numberParameter } from "../core/address.js";
import { askEarly } from "../core/api.js";
import { TOP_SERIES } from "../core/top.js";

/** The span that the address names, and the place to ask the API for. */
export function shownPlace() {
  const [frame, from, to] = ["frame", "from_ns", "to_ns"].map(numberParameter);
  const span = from !== null && to !== null && from < to ? { from, to } : null;
  return { span, place: frame === null ? { from_ns: span?.from, to_ns: span?.to } : { frame } };
}

const [, id] = /^\/runs\/([^/]+)\/timeline/.exec(location.pathname) ?? [];
if (id) {
  askEarly(`/runs/${id}/timeline`, shownPlace().place);
  askEarly(`/runs/${id}`, { top: TOP_SERIES });
}
