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

async function start() {
  let done = 0;
  /** @param {number} share */
  const advance = (share) => {
    done += share;
    post({ status: "Loading the checker…", progress: done });
  };
  advance(0);
  /** @type {{wheels: Record<string, number>, addresses: Record<string, string>}} */
  const site = await (await load("site.json")).json();
  for (const [key, address] of Object.entries(site.addresses)) {
    site.addresses[key] = new URL(`../../../${address}`, runtime).href;
  }
  const total = Object.values(site.wheels).reduce((a, b) => a + b);
  const wheels = Object.entries(site.wheels).map(async ([name, size]) => {
    const wheel = await (await load(name)).arrayBuffer();
    advance(((1 - PYODIDE_SHARE) * size) / total);
    return wheel;
  });
  const python = import(new URL("pyodide.mjs", runtime).href).then(async ({ loadPyodide }) => {
    const loaded = await loadPyodide({ indexURL: runtime.href });
    advance(PYODIDE_SHARE);
    return loaded;
  });
  const [pyodide, ...archives] = await Promise.all([python, ...wheels]);
  post({ status: "Starting the checker…" });
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const archive of archives) pyodide.unpackArchive(archive, "zip", { extractDir });
  const page = pyodide.pyimport("pacproofs.render.live.page");
  page.start(JSON.stringify(site));
  return page;
}

const started = start();

/** @param {MessageEvent<{tool: string, fields: Record<string, string>} | "cancel">} event */
self.onmessage = async ({ data }) => {
  cancelled = data === "cancel";
  if (data === "cancel") return;
  try {
    const replies = (await started).answer(data.tool, JSON.stringify(data.fields));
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
