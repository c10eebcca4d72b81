// The page's one worker, which is started when it is first needed, and the jobs that wait for it.

/**
 * @typedef {object} Reply
 * @property {string | null} [html] Made by the package, which escapes every text
 * @property {string} [status]
 * @property {number} [progress]
 * @property {Record<string, string>} [fields]
 * @property {number | null} [line]
 * @property {boolean} [done]
 * @property {string} [broken]
 *
 * @typedef {object} Job
 * @property {string} tool
 * @property {() => Record<string, string>} fields Read when its turn comes, since an earlier job may change them
 * @property {(reply: Reply) => void} hear
 * @property {object} [replaces] A later job with the same value makes this one needless
 */

/** @type {Worker | undefined} */
let worker;
/** @type {Job[]} The first is running. */
let jobs = [];

/** @param {Job} job */
export function ask(job) {
  /** @param {Job} other */
  const needless = (other) => job.replaces !== undefined && other.replaces === job.replaces;
  if (jobs[0] && needless(jobs[0])) worker?.postMessage("cancel");
  jobs = [...jobs.filter((other, i) => i === 0 || !needless(other)), job];
  if (jobs.length === 1) next();
}

/** Nothing else can interrupt Z3, so the worker is ended. The next job starts another. */
export function stop(status = "Stopped.") {
  worker?.terminate();
  worker = undefined;
  for (const job of jobs.splice(0)) job.hear({ status, done: true });
}

/** Start the worker, unless it is running. A reader who is typing need not wait for it afterwards. */
export function wake() {
  if (worker) return worker;
  worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  worker.onerror = () => stop("The checker could not be loaded. Reload the page to try again.");
  worker.onmessage = (/** @type {MessageEvent<Reply>} */ { data }) => {
    if (data.broken) return stop(`The checker broke down, and gives no verdict: ${data.broken}`);
    jobs[0]?.hear(data);
    if (!data.done) return;
    jobs.shift();
    next();
  };
  return worker;
}

function next() {
  if (!jobs[0]) return;
  jobs[0].hear({ status: "Working…" });
  wake().postMessage({ tool: jobs[0].tool, fields: jobs[0].fields() });
}
