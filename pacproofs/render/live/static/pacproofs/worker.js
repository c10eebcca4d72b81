// Runs the package under Pyodide. It does one job at a time, and posts each reply as it comes.

const runtime = new URL("runtime/", import.meta.url);
const PYODIDE_SHARE = 0.4; // of the start, as the progress bar shows it
let cancelled = false;

/** @param {import("./checker.js").Reply} reply */
const post = (reply) => postMessage(reply);

/** @param {string} name */
async function load(name) {
  const response = await fetch(new URL(name, runtime), { cache: "no-cache" });
  if (!response.ok) throw new Error(`${name} could not be loaded (${response.status})`);
  return response;
}

/**
 * The files of an archive, which the browser inflates while Python starts. archives.py has the format.
 * @param {string} name
 * @returns {Promise<[string, Uint8Array][]>}
 */
async function unpack(name) {
  const inflated = (await load(name)).body?.pipeThrough(new DecompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(inflated).arrayBuffer());
  const indexEnd = bytes.indexOf("\n".charCodeAt(0));
  const contents = bytes.subarray(indexEnd + 1);
  /** @type {Record<string, [number, number]>} */
  const index = JSON.parse(new TextDecoder().decode(bytes.subarray(0, indexEnd)));
  return Object.entries(index).map(([path, span]) => [path, contents.subarray(...span)]);
}

async function start() {
  let done = 0;
  /** @param {number} share */
  const advance = (share) => {
    done += share;
    post({ status: "Loading the checker…", progress: done });
  };
  advance(0);
  /** @type {{archives: Record<string, number>, addresses: Record<string, string>}} */
  const site = await (await load("site.json")).json();
  for (const [key, address] of Object.entries(site.addresses)) {
    site.addresses[key] = new URL(`../../../${address}`, runtime).href;
  }
  const total = Object.values(site.archives).reduce((a, b) => a + b);
  const unpacked = Object.entries(site.archives).map(async ([name, size]) => {
    const files = await unpack(name);
    advance(((1 - PYODIDE_SHARE) * size) / total);
    return files;
  });
  const python = import(new URL("pyodide.mjs", runtime).href).then(async ({ loadPyodide }) => {
    const loaded = await loadPyodide({ indexURL: runtime.href });
    advance(PYODIDE_SHARE);
    return loaded;
  });
  const [pyodide, ...archives] = await Promise.all([python, ...unpacked]);
  post({ status: "Starting the checker…" });
  const packages = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const [name, content] of archives.flat()) {
    const path = `${packages}/${name}`;
    pyodide.FS.mkdirTree(pyodide.PATH.dirname(path));
    pyodide.FS.writeFile(path, content, { canOwn: true });
  }
  const page = pyodide.pyimport("pacproofs.render.live.page");
  page.start(JSON.stringify(site.addresses));
  return { pyodide, page };
}

export const started = start();

/** @param {MessageEvent<{tool: string, fields: Record<string, string>} | "cancel">} event */
self.onmessage = async ({ data }) => {
  cancelled = data === "cancel";
  if (data === "cancel") return;
  try {
    const replies = (await started).page.answer(data.tool, JSON.stringify(data.fields));
    for (const reply of replies) {
      post(JSON.parse(reply));
      await new Promise((resume) => setTimeout(resume)); // so that a "cancel" can arrive
      if (cancelled) break;
    }
    replies.destroy();
    post({ done: true });
  } catch (error) {
    const causes = String(error).match(/^[\w.]*(Error|Exception)\b.*/gm); // a traceback ends with its cause
    post({ broken: causes?.at(-1) ?? String(error) });
  }
};
