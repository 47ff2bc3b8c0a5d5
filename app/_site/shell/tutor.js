// The worker that answers the shell's requests. The first message has the site's settings.
//
// Each request runs inside one IndexedDB transaction. So tabs take turns, each works on the latest
// history, and no verdict is shown before it is stored.

import { compiled, start, write } from "./python.js";
import { committed, open, result } from "./storage.js";

const UNKNOWN = Symbol();
let revision = UNKNOWN;

onmessage = ({ data: settings }) => {
  const ready = getReady(settings);
  let queue = Promise.resolve();
  onmessage = ({ data: { id, ...request } }) => {
    queue = queue.then(async () => {
      try {
        postMessage({ id, response: await respond(await ready, request) });
        if (id === 1) compileTheRest(await ready, settings);
      } catch (error) {
        console.error(error);
        revision = UNKNOWN;
        postMessage({ id, error: explained(error) });
      }
    });
  };
};

async function getReady(settings) {
  const db = await open(settings.root);
  const version = `${settings.python} ${import.meta.url}`;
  const kept = await result(db.transaction("notes").objectStore("notes").get("bytecode"));
  const python = await start(settings, kept?.files ?? [], (...progress) => postMessage({ progress }));
  return { db, version, isCompiled: kept?.version === version, ...python };
}

async function respond({ db, pyodide, site }, { method, path, content }) {
  const { type, body } = await encoded(content);
  const transaction = db.transaction(["blocks", "notes"], "readwrite", { durability: "strict" });
  const [blocks, notes] = ["blocks", "notes"].map((name) => transaction.objectStore(name));
  const call = (name, ...given) => {
    const proxies = given.map((value) => pyodide.toPy(value));
    const returned = site[name](...proxies);
    const value = returned?.toJs({ dict_converter: Object.fromEntries });
    for (const proxy of [...proxies, returned]) proxy?.destroy?.();
    return value;
  };
  const stored = await result(notes.get("revision"));
  if (stored !== revision) call("restore", await result(blocks.getAll()));
  revision = stored;
  const response = call("respond", method, path, type, body);
  const changes = call("changes");
  for (const [file, number, bytes] of changes) {
    bytes.length ? blocks.put([file, number, bytes], [file, number]) : blocks.delete([file, number]);
  }
  if (changes.length) notes.put((revision = Math.random()), "revision");
  await committed(transaction);
  return response;
}

async function encoded({ fields, json }) {
  const form = fields?.some(([, value]) => value instanceof Blob) ? new FormData() : new URLSearchParams();
  for (const [name, value] of fields ?? []) form.append(name, value);
  const message = json ? Response.json(json) : new Response(form);
  return { type: message.headers.get("Content-Type"), body: new Uint8Array(await message.arrayBuffer()) };
}

function compileTheRest({ db, pyodide, version, isCompiled }, settings) {
  if (isCompiled) return postMessage({ isCompiled });
  const compiler = new Worker(new URL("compiler.js", import.meta.url), { type: "module" });
  compiler.postMessage({ settings, bytecode: compiled(pyodide.FS) });
  compiler.onmessage = async ({ data: files }) => {
    compiler.terminate();
    const transaction = db.transaction("notes", "readwrite");
    transaction.objectStore("notes").put({ version, files }, "bytecode");
    write(pyodide.FS, files);
    await committed(transaction);
    postMessage({ isCompiled: true });
  };
}

function explained(error) {
  if (error?.type === "NewerHistoryError") {
    return { isOutdated: true, message: "Your history is from a newer PencilML than this site's, and is left as it is." };
  }
  const message = String(error?.message).trim().split("\n").at(-1);
  if (!(error instanceof DOMException)) return { message };
  return { message: `This browser would not store your work. Allow site data, or free some space. (${message})` };
}
