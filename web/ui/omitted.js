// The line under a table that lists only some of the series.
import { remember } from "../core/address.js";
import { fill, h } from "../core/dom.js";
import { integer } from "../core/format.js";
import { Region } from "../core/region.js";
import { addressWantsAll, keepWide } from "../core/top.js";
import { button } from "./controls.js";

/** @import { Scope } from "../core/region.js" */

/**
 * Says how many series are not listed. `load` has them fetched, once, if there are any. So does an
 * address that needs them, while the page is drawn without.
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
    keepWide();
    remember({ all: "true" });
    fill(region.node, h("p", "caption", "Fetching the other series…"));
    region.show(() => fetchAll().then(() => null));
  };
  if (!omitted) return { node: null, load };
  const more = button(`Show ${integer(omitted)} more`, load);
  fill(region.node, h("p", "caption", listed, " ", more));
  if (addressWantsAll()) load();
  return { node: region.node, load };
}
