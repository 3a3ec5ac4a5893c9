// Runs before the page's other modules have loaded, so that the daemon compares meanwhile.
import { askEarly } from "../core/api.js";
import { topQuery } from "../core/top.js";
import { shownComparison } from "./query.js";

const asked = shownComparison();
if (asked) askEarly("/compare", { ...asked.query, ...topQuery() });
