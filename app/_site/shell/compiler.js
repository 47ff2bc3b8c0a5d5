// A worker that compiles all families and SymPy on a first visit, so that no student waits for it.

import { compiled, start } from "./python.js";

onmessage = async ({ data: { settings, bytecode } }) => {
  const { pyodide, site } = await start(settings, bytecode);
  site.compile_the_rest();
  postMessage(compiled(pyodide.FS));
};
