// The text box of a spec file, and the link that holds its text.

import { find, showHtml } from "./output.js";

/**
 * @param {HTMLTextAreaElement} box
 * @param {number} line Counted from 1
 */
export function selectLine(box, line) {
  const lines = box.value.split("\n");
  const start = lines.slice(0, line - 1).reduce((length, text) => length + text.length + 1, 0);
  box.setSelectionRange(start, start); // focus scrolls to a caret, but not to a selection
  box.focus();
  box.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
}

/**
 * The text goes after the #, which no server sees. From a link it is only put in the box, and is not run.
 * @param {HTMLFormElement} form
 */
export function keepInLink(form) {
  const box = find(form, "textarea", HTMLTextAreaElement);
  const share = find(form, ".pac-share", HTMLAnchorElement);
  const isPage = form.querySelector("[data-examples]") !== null;
  const page = new URL(`../../${document.querySelector("[data-try]")?.getAttribute("data-try")}`, import.meta.url);
  const write = () => {
    share.href = new URL(`#${new URLSearchParams({ spec: box.value })}`, isPage ? location.href : page).href;
    share.hidden = false;
  };
  const read = () => {
    const text = new URLSearchParams(location.hash.slice(1)).get("spec");
    if (isPage && text !== null && text !== box.value) {
      box.value = text;
      showHtml(form, "");
      find(form, "[role=status]", HTMLElement).textContent = "";
    }
    write();
  };
  let timer = 0;
  const keep = () => isPage && history.replaceState(null, "", share.href);
  box.oninput = () => {
    write();
    clearTimeout(timer);
    timer = setTimeout(keep, 300); // browsers limit how often the address may change
  };
  box.onchange = keep;
  form.addEventListener("submit", keep);
  box.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  };
  addEventListener("hashchange", read);
  read();
}
