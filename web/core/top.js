// A trace can have tens of thousands of series. A page opens with those that matter most, and
// fetches the rest once the reader searches, sorts or asks for them.
import { button } from "../ui/controls.js";
import { parameter, remember } from "./address.js";
import { fill, h } from "./dom.js";
import { integer } from "./format.js";
import { Region } from "./region.js";

/** @import { Scope } from "./region.js" */

export const TOP_SERIES = 200; // of each kind

/** The parameters that ask the API for as many series as the address needs. */
export function topQuery() {
  if (["all", "find", "sort"].some(parameter)) return {};
  const named = ["series", "breakdown"].map((name) => parameter(name) ?? "");
  return { top: TOP_SERIES, keep: named.filter((id) => /^[1-9]\d{0,17}$/.test(id)) };
}

/**
 * Says how many series are not listed. `load` has them fetched, once, if there are any.
 * @param {Scope} scope
 * @param {{ series_omitted?: number }} reply
 * @param {string} listed Which ones are listed, as a sentence
 * @param {() => Promise<void>} fetchAll
 */
export function omittedSeries(scope, { series_omitted: omitted }, listed, fetchAll) {
  const region = new Region(scope);
  const load = () => {
    if (!omitted) return;
    omitted = 0;
    remember({ all: "true" });
    fill(region.node, h("p", "caption", "Fetching the other series…"));
    region.show(() => fetchAll().then(() => null));
  };
  if (!omitted) return { node: null, load };
  const more = button(`Show ${integer(omitted)} more`, load);
  fill(region.node, h("p", "caption", listed, " ", more));
  return { node: region.node, load };
}
