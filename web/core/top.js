// A trace can have tens of thousands of series. A page opens with those that matter most, and
// fetches the rest once the reader searches, sorts or asks for them.
import { parameter } from "./address.js";

export const TOP_SERIES = 200; // of each kind

/** The page that has fetched every series. A live run's table must not shrink at each redraw. */
let widenedPath = "";

export function addressWantsAll() {
  return ["all", "find", "sort"].some(parameter);
}

export function keepWide() {
  widenedPath = location.pathname;
}

/** The parameters that ask the API for the series that a page is drawn with. */
export function topQuery() {
  if (widenedPath === location.pathname && addressWantsAll()) return {};
  const named = ["series", "breakdown"].map((name) => parameter(name) ?? "");
  return { top: TOP_SERIES, keep: named.filter((id) => /^[1-9]\d{0,17}$/.test(id)) };
}
