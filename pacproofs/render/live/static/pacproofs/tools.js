// Wires each form to the checker. The package makes the forms and all that they show; this only carries them.

import { ask, stop, wake } from "./checker.js";
import { find, showFrame, showHtml } from "./output.js";
import { keepInLink, selectLine } from "./text.js";

/**
 * @param {HTMLFormElement} form
 * @param {string} name
 */
const field = (form, name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

/**
 * @param {HTMLFormElement} form
 * @param {Record<string, string>} more Besides the form's own fields
 */
function run(form, more) {
  const status = find(form, "[role=status]", HTMLElement);
  const bar = find(form, "progress", HTMLProgressElement);
  const stopper = find(form, ".pac-status button", HTMLButtonElement);
  /** @param {import("./checker.js").Reply} reply */
  function hear(reply) {
    if (reply.status !== undefined && status.textContent !== reply.status) status.textContent = reply.status;
    if (reply.progress === undefined) bar.removeAttribute("value");
    else bar.value = reply.progress;
    if (reply.done && document.activeElement === stopper) find(form, "fieldset button", HTMLElement).focus();
    bar.hidden = stopper.hidden = Boolean(reply.done);
    form.classList.toggle("pac-busy", !reply.done);
    for (const [name, value] of Object.entries(reply.fields ?? {})) field(form, name).value = value;
    if (typeof reply.html === "string") showHtml(form, reply.html);
    if (reply.line) selectLine(find(form, "textarea", HTMLTextAreaElement), reply.line);
  }
  const typed = () => Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value)]));
  const id = `tool-${[...document.forms].indexOf(form)}`;
  if (form.dataset.eager === undefined) showHtml(form, ""); // an old verdict must not stand beside new text
  hear({ status: "Waiting for the checker…" });
  const fields = () => ({ ...typed(), ...more, form: id });
  ask({ tool: form.dataset.tool ?? "", fields, hear, replaces: more.action ? undefined : form });
}

/** @param {HTMLFormElement} form Some of its controls are only for some of its claims. */
function showControls(form) {
  for (const part of form.querySelectorAll("[data-for]")) {
    part.toggleAttribute("hidden", !part.getAttribute("data-for")?.split(" ").includes(field(form, "claim").value));
    if (part instanceof HTMLOptionElement && part.hidden) part.selected = false;
  }
}

/** @param {HTMLFormElement} form */
function wire(form) {
  find(form, "fieldset", HTMLFieldSetElement).disabled = false;
  find(form, "[role=status]", HTMLElement).textContent = "";
  find(form, ".pac-status button", HTMLButtonElement).onclick = () => stop();
  form.onsubmit = (event) => {
    event.preventDefault();
    run(form, { action: event.submitter?.getAttribute("value") ?? "" });
  };
  form.oninput = ({ target }) => {
    wake();
    if (!(target instanceof HTMLInputElement || target instanceof HTMLSelectElement)) return;
    if (target.dataset.sets) field(form, target.dataset.sets).value = target.value;
    const slider = form.querySelector(`[data-sets="${target.name}"]`);
    if (slider instanceof HTMLInputElement && Number(target.value)) slider.value = target.value;
    showControls(form);
    if (target.dataset.sets && "eager" in form.dataset) run(form, {});
  };
  form.onchange = ({ target }) => {
    const waits = target instanceof HTMLElement && ("quiet" in target.dataset || "sets" in target.dataset);
    if ("eager" in form.dataset && !waits) run(form, {});
  };
  form.onclick = (event) => {
    if (!(event.target instanceof Element)) return;
    const picture = event.target.closest("[data-click]");
    const move = event.target.closest("[data-move]");
    const step = event.target.closest(".pac-to-step");
    const line = event.target.closest("[data-line]");
    if (line) selectLine(find(form, "textarea", HTMLTextAreaElement), Number(line.getAttribute("data-line")));
    if (move) showFrame(form, Number(move.getAttribute("data-move")));
    if (step) {
      event.preventDefault(); // the address may hold the reader's text
      document.getElementById(step.getAttribute("href")?.slice(1) ?? "")?.scrollIntoView();
    }
    if (picture) {
      const { x, y, width, height } = picture.getBoundingClientRect();
      const at = { across: `${(event.clientX - x) / width}`, down: `${(event.clientY - y) / height}` };
      run(form, { action: picture.getAttribute("data-click") ?? "", ...at });
    }
  };
  showControls(form);
  showFrame(form, 0);
  if (form.querySelector(".pac-share")) keepInLink(form);
}

for (const form of document.forms) if (form.dataset.tool) wire(form);
