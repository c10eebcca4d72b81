// What a tool shows.

/**
 * @template {Element} T
 * @param {Element} within
 * @param {string} selector
 * @param {new () => T} kind
 * @returns {T}
 */
export function find(within, selector, kind) {
  const found = within.querySelector(selector);
  if (found instanceof kind) return found;
  throw new Error(`the form has no ${selector}`);
}

/**
 * @param {HTMLFormElement} form
 * @param {string} html
 */
export function showHtml(form, html) {
  const output = find(form, ".pac-output", HTMLElement);
  const mathjax = Reflect.get(window, "MathJax");
  mathjax?.typesetClear?.([output]);
  output.innerHTML = html;
  showFrame(form, 0);
  if (mathjax?.startup?.promise && output.querySelector(".math")) {
    mathjax.startup.promise = mathjax.startup.promise.then(() => mathjax.typesetPromise([output])).catch(console.error);
  }
}

/**
 * Of a stepper's frames, show only the one that is `move` after the present one.
 * @param {HTMLFormElement} form
 * @param {number} move
 */
export function showFrame(form, move) {
  const frames = [...form.querySelectorAll(".pac-frame")];
  const present = frames.findIndex((frame) => !frame.hasAttribute("hidden"));
  const wanted = frames[present + move] ? present + move : present;
  for (const [i, frame] of frames.entries()) frame.toggleAttribute("hidden", i !== wanted);
  for (const button of form.querySelectorAll("[data-move]")) {
    button.ariaDisabled = String(!frames[wanted + Number(button.getAttribute("data-move"))]);
    button.parentElement?.removeAttribute("hidden");
  }
}
