// A modal form, which stays open and shows the reason if its action fails.
import { fill, h } from "../core/dom.js";
import { button } from "./controls.js";
import { errorText } from "./notice.js";

/** @import { Child } from "../core/dom.js" */

/**
 * @typedef {object} Question
 * @property {string} title
 * @property {Child} body
 * @property {string} verb the label of the button that submits
 * @property {(values: Record<string, string>) => Promise<unknown>} action
 * @property {boolean} [danger] puts the focus on Cancel
 * @property {string} [problem] an error to open with
 */

/**
 * Gives whether the action was carried out.
 * @param {Question} question
 * @returns {Promise<boolean>}
 */
export function ask({ title, body, verb, action, danger = false, problem }) {
  const alert = h("p", { class: "problem", role: "alert" }, problem);
  const submit = h("button", { type: "submit", class: danger ? "danger" : "primary" }, verb);
  const cancel = button("Cancel", () => dialog.close(), { autofocus: danger });
  const heading = h("h2", { id: "dialog-title" }, title);
  const form = h("form", null, heading, alert, body, h("div", "actions", cancel, submit));
  const dialog = h("dialog", { "aria-labelledby": heading.id }, form);

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    submit.disabled = true;
    try {
      await action(Object.fromEntries([...new FormData(form)].map(([k, v]) => [k, String(v)])));
      dialog.close("done");
    } catch (error) {
      fill(alert, errorText(error));
      submit.disabled = false;
    }
  });
  document.body.appendChild(dialog).showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "done");
    });
  });
}
