// Compiles sources.zip into compiled.zip, in the working folder. Only the page's own Python writes bytecode for it.
import { pathToFileURL } from "node:url";

const [folder] = Deno.args;
const { loadPyodide } = await import(pathToFileURL(`${folder}/pyodide.mjs`).href);
const python = await loadPyodide({ indexURL: `${folder}/` });
python.FS.writeFile("sources.zip", Deno.readFileSync("sources.zip"));
python.runPython(`
import marshal, warnings
from importlib.util import MAGIC_NUMBER
from zipfile import ZipFile

HEADER = MAGIC_NUMBER + bytes(12)  # the rest would describe a source file, and there is none
warnings.simplefilter("ignore")
with ZipFile("sources.zip") as sources, ZipFile("compiled.zip", "w") as compiled:
    for name in sources.namelist():
        code = compile(sources.read(name), name, "exec", dont_inherit=True)
        compiled.writestr(name + "c", HEADER + marshal.dumps(code))
`);
Deno.writeFileSync("compiled.zip", python.FS.readFile("compiled.zip"));
