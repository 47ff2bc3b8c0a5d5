// Fetch the site's Python and start it.

const ROOT = "/site";
const BYTECODE = `${ROOT}/bytecode`;
const APP = new URL(".", import.meta.url).href;
const EMPTY_ZIP = new Uint8Array([80, 75, 5, 6, ...Array(18).fill(0)]);
const download = fetch.bind(self);

// An earlier run may spare this one work: with its compiled `interpreter`, its `bytecode` from
// `compiled`, or a `snapshot` of its memory. `report` takes a text and a share of the work.
export async function start({ root, python, bytes }, { interpreter, bytecode = [], snapshot, isForSnapshot }, report = () => {}) {
  let received = 0;
  const loading = `Loading ${Math.round(bytes / 1e6)} MB. The first visit takes longest.`;
  const count = (more) => report(loading, (0.6 * (received += more)) / bytes);
  const [{ loadPyodide }, glue, ...bundles] = await Promise.all([
    import(`${python}pyodide.js`),
    import(`${python}pyodide.asm.js`),
    ...[python, APP].map((folder) => bundle(`${folder}files.bin`, root, count)),
  ]);
  const files = bundles.flat();
  const content = (wanted) => files.find(([name]) => name === wanted)[1];
  report("Starting Python…", 0.65);
  interpreter ??= await WebAssembly.compile(content("pyodide.asm.wasm"));
  // Pyodide's library is among the unpacked files: from a zip, Python would compile each module
  // twice, and keep no bytecode.
  self.fetch = async () => new Response(EMPTY_ZIP);
  const pyodide = await running(interpreter, loadPyodide, {
    indexURL: python,
    async createPyodideModule(options) {
      const module = await glue.default(options);
      if (snapshot) module.growMemory(snapshot.length); // Pyodide leaves it too small.
      return module;
    },
    lockFileContents: { ...JSON.parse(new TextDecoder().decode(content("pyodide-lock.json"))), packages: {} },
    env: { PYTHONPATH: `${ROOT}/python`, PYTHONPYCACHEPREFIX: BYTECODE },
    fsInit: async (FS) => write(FS, [...files, ...bytecode]),
    _makeSnapshot: isForSnapshot,
    _loadSnapshot: snapshot,
  });
  snapshot?.buffer.transfer?.(0); // Pyodide would hold on to this copy.
  report("Getting the problems ready…", 0.8);
  pyodide.runPython(snapshot ? RESUME : setUp(root));
  return { interpreter, pyodide, site: pyodide.globals.get("site") };
}

const setUp = (root) => `
import gc, sys
sys.dont_write_bytecode = False
gc.set_threshold(50_000)
from pencilml._site.inside import Site
site = Site(*${JSON.stringify([ROOT, root, APP])})
`;
// Otherwise every visit would draw the same problems.
const RESUME = "import random; random.seed()";

// Pyodide would compile an interpreter of its own, and hang if that failed. WebKit runs a new one
// slowly until it has optimised it, which takes longer than all of Python's start.
function running(module, loadPyodide, options) {
  return new Promise((resolve, reject) => {
    WebAssembly.instantiateStreaming = (_, imports) =>
      WebAssembly.instantiate(module, imports).then((instance) => ({ module, instance }), reject);
    loadPyodide(options).then(resolve, reject);
  });
}

export function compiled(FS, folder = BYTECODE) {
  return FS.readdir(folder).filter((name) => !name.startsWith(".")).flatMap((name) => {
    const path = `${folder}/${name}`;
    return FS.isDir(FS.stat(path).mode) ? compiled(FS, path) : [[path.slice(ROOT.length + 1), FS.readFile(path)]];
  });
}

export function write(FS, files) {
  for (const [name, content, checksum = 0] of files) {
    const path = `${ROOT}/${name}`;
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, content, { canOwn: true });
    // Python trusts bytecode while its source has the same time, so only changed files are compiled.
    FS.utime(path, 0, 1000 * (checksum >>> 1));
  }
}

// It is kept at once, so that the service worker need not fetch it again.
async function bundle(url, root, count) {
  const cache = await self.caches?.open(`pencilml ${root}`).catch(() => {});
  const kept = await cache?.match(url);
  try {
    const response = kept ?? (await download(url));
    if (!response.ok) throw new Error(`The server answered ${response.status}.`);
    const pieces = [];
    const counter = new TransformStream({
      transform(piece, onward) {
        pieces.push(piece);
        count(piece.length);
        onward.enqueue(piece);
      },
    });
    const stream = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
    const files = unpacked(new Uint8Array(await new Response(stream).arrayBuffer()));
    if (!kept) await cache?.put(url, new Response(new Blob(pieces))).catch(console.warn);
    return files;
  } catch (error) {
    await cache?.delete(url);
    throw new Error(`${url} did not arrive whole. ${error.message}`);
  }
}

function unpacked(bytes) {
  let at = bytes.indexOf(10) + 1;
  const index = JSON.parse(new TextDecoder().decode(bytes.subarray(0, at)));
  return index.map(([name, size, checksum]) => [name, bytes.subarray(at, (at += size)), checksum]);
}
