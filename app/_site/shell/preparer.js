// A worker that loads every family and page once, so that no student waits for that again. It gives
// the running tutor its bytecode, and stores a snapshot of its memory for later visits to start from.

import { compiled, start } from "./python.js";
import { keepPrepared } from "./storage.js";

onmessage = async ({ data: { settings, interpreter, bytecode } }) => {
  const { pyodide, site } = await start(settings, { interpreter, bytecode, isForSnapshot: true });
  site.prepare();
  bytecode = compiled(pyodide.FS);
  postMessage(bytecode);
  await keepPrepared(settings, { bytecode, snapshot: pyodide.makeMemorySnapshot() }).catch(console.warn);
  postMessage(null);
};
