// The worker that answers the shell's requests. The first message has the site's settings.
//
// Each request runs inside one IndexedDB transaction. So tabs take turns, each works on the latest
// history, and no verdict is shown before it is stored.

import { compiled, start, write } from "./python.js";
import { committed, open, prepared, result } from "./storage.js";

const IDLE_MS = 1000;
const UNKNOWN = Symbol();
let revision = UNKNOWN;
let idle;
let preparer;

onmessage = ({ data: settings }) => {
  const ready = getReady(settings);
  let queue = Promise.resolve();
  onmessage = ({ data: { id, ...request } }) => {
    queue = queue.then(async () => {
      clearTimeout(idle);
      try {
        postMessage({ id, response: await respond(await ready, request) });
        // On few cores, it would slow down a student who goes straight on.
        idle = setTimeout(prepare, IDLE_MS, await ready, settings);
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
  const from = async (kept) => {
    const python = await start(settings, kept, (...progress) => postMessage({ progress }));
    if (kept.snapshot) postMessage({ isPrepared: true });
    return { db, isPrepared: Boolean(kept.snapshot), ...python };
  };
  const kept = (await prepared(settings).catch(console.warn)) ?? {};
  return (kept.snapshot && (await from(kept).catch(console.warn))) ?? from({ bytecode: kept.bytecode });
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

function prepare({ interpreter, pyodide, isPrepared }, settings) {
  if (isPrepared || preparer) return;
  preparer = new Worker(new URL("preparer.js", import.meta.url), { type: "module" });
  preparer.postMessage({ settings, interpreter, bytecode: compiled(pyodide.FS) });
  preparer.onmessage = ({ data: bytecode }) => {
    if (bytecode) return write(pyodide.FS, bytecode);
    preparer.terminate();
    postMessage({ isPrepared: true });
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
