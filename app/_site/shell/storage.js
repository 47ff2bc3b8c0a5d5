// What the site keeps in IndexedDB. Sites under one host are told apart by their paths.
//
//   blocks   by [file, number]: the files of the history's folder, in pieces
//   notes    "revision", which changes whenever a block does, and "bytecode"
//
// The database's version is that of this layout. The history inside has its own.

export function open(root) {
  const opening = indexedDB.open(`pencilml ${root}`, 1);
  opening.onupgradeneeded = () => ["blocks", "notes"].forEach((name) => opening.result.createObjectStore(name));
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
