// A shared daemon's login, and who is logged in. The token goes to the daemon once, and is not kept.
import { ApiError, get, logIn, logOut } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { button, field } from "./controls.js";
import { attempt, errorText } from "./notice.js";

/** @param {string} token */
async function enter(token) {
  // fetch would throw for what a header cannot carry, as if the daemon were away.
  if (!/^[!-~]+$/.test(token))
    throw new ApiError(400, "that is not a token; one is samegear_ and 64 hex digits");
  await logIn(token);
  await get("/session").catch(() => {
    throw new ApiError(400, "the token is good, but this browser did not keep the login's cookie");
  });
  location.reload();
}

/** It stands in the place of the page, so the address that was asked for opens afterwards. */
export function loginForm() {
  document.title = "Log in · samegear";
  const secret = { type: "password", autocomplete: "current-password", required: true };
  const input = h("input", { id: "token", name: "token", ...secret });
  const problem = h("p", { class: "problem", role: "alert" });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    enter(input.value.trim()).catch((error) => {
      fill(problem, errorText(error));
      input.select();
    });
  };
  const command = h("code", null, "samegear token create NAME");
  return h(
    "form",
    { class: "login", method: "post", onsubmit },
    h("h1", null, "Log in"),
    field("Token", input),
    problem,
    h("button", { type: "submit", class: "primary" }, "Log in"),
    h("p", "faint", "Whoever runs this daemon can make you a token with ", command, "."),
  );
}

/**
 * Names the token in `box`, and hides from a reader every control of the class `writes`. It does
 * nothing on a daemon with no login.
 * @param {HTMLElement} box
 */
export async function showVisitor(box) {
  /** @type {{ name: string | null, write: boolean } | null} */
  const visitor = await get("/session").catch(() => null);
  if (!visitor?.name) return;
  document.body.classList.toggle("read-only", !visitor.write);
  const leave = () => attempt(() => logOut().then(() => location.reload()));
  fill(
    box,
    h("span", "name", visitor.name),
    !visitor.write && h("span", "tag", "read only"),
    button("Log out", leave),
  );
}
