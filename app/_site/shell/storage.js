// What the site keeps in IndexedDB. Sites under one host are told apart by their paths.
//
//   blocks     by [file, number]: the files of the history's folder, in pieces
//   notes      "revision", which changes whenever a block does
//   prepared   "bytecode", and by the site's version a snapshot. This store has a database of its
//              own, so that no answer waits while it is written. Losing it costs only time.
//
// A database's version is that of this layout. The history inside has its own.

export const open = (root) => database(`pencilml ${root}`, ["blocks", "notes"]);

function database(name, stores) {
  const opening = indexedDB.open(name, 1);
  opening.onupgradeneeded = () => stores.forEach((store) => opening.result.createObjectStore(store));
  return result(opening);
}

// Awaiting this keeps a transaction open.
export function result(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

export function committed(transaction) {
  return new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
}

// It needs no Python, so a student can have their history even if the site will not start.
export async function storedHistory(root) {
  const blocks = (await open(root)).transaction("blocks").objectStore("blocks");
  const file = IDBKeyRange.bound(["history.sqlite", 0], ["history.sqlite", Infinity]);
  return new Blob((await result(blocks.getAll(file))).map(([, , bytes]) => bytes));
}

// What preparer.js left. Bytecode outlasts an update, and a snapshot does not.
export async function prepared(settings) {
  const store = await preparedStore(settings, "readonly");
  const snapshot = await result(store.get(version(settings)));
  return snapshot ? { snapshot } : { bytecode: await result(store.get("bytecode")) };
}

export async function keepPrepared(settings, { bytecode, snapshot }) {
  const store = await preparedStore(settings, "readwrite");
  store.clear();
  store.put(bytecode, "bytecode");
  store.put(snapshot, version(settings));
  await committed(store.transaction);
}

async function preparedStore({ root }, mode) {
  return (await database(`pencilml-prepared ${root}`, ["prepared"])).transaction("prepared", mode).objectStore("prepared");
}

// Python's memory also records what the browser could do.
const version = ({ python }) => `${python} ${import.meta.url} ${navigator.userAgent}`;
