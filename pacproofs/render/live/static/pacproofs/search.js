// Sphinx quotes a page's source under each result of a search. This has it quote words, and no TeX.

/** @type {Record<string, string>} */
const SIGNS = { varepsilon: "ε", delta: "δ", eta: "η", le: "≤", ge: "≥", in: "∈", ln: "ln", Pr: "Pr" };

/** @param {string} tex */
function inWords(tex) {
  const text = tex.replace(/\\[()[\],]|\\math(cal|rm|bb)/g, "").replace(/\\(\w+)/g, (all, name) => SIGNS[name] ?? all);
  return /\\|[_^]\{/.test(text) ? "…" : text.replace(/[{}]/g, "");
}

/** @type {{htmlToText: (html: string, anchor: string) => string} | undefined} */
// @ts-expect-error Sphinx's own script declares it
const search = typeof Search === "undefined" ? undefined : Search;
if (search) {
  const htmlToText = search.htmlToText;
  search.htmlToText = (html, anchor) => {
    const page = new DOMParser().parseFromString(html, "text/html");
    for (const part of page.querySelectorAll(".no-search:not(.math), .pac-formula")) part.remove();
    for (const part of page.querySelectorAll(".math")) part.replaceWith(inWords(part.textContent ?? ""));
    return htmlToText(page.documentElement.outerHTML, anchor);
  };
}

// Sphinx scores a heading that holds the whole phrase no higher than a title that holds one of its words.
/** @type {{term: number, score?: (result: [string, string, string, string, number, string, string]) => number} | undefined} */
const scorer = Reflect.get(window, "Scorer");
if (scorer) scorer.score ??= ([, , , , score, , kind]) => score + (kind === "title" ? scorer.term : 0);
