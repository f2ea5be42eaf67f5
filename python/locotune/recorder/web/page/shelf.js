// Batches that the computer has not acknowledged, kept in the browser so that they outlive a reload.
// It is a second copy: a browser that has no storage to spare still records.

const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function open() {
  const request = indexedDB.open("locotune", 1);
  request.onupgradeneeded = () => request.result.createObjectStore("batches");
  return settled(request);
}

const database = open().catch(() => null);

async function withBatches(action) {
  try {
    const transaction = (await database).transaction("batches", "readwrite");
    return await settled(action(transaction.objectStore("batches")));
  } catch {
    return [];
  }
}

const keyOf = ({ sealed, token, number }) => [sealed, token, number];

export const keep = (batch) => withBatches((store) => store.put(batch, keyOf(batch)));
export const drop = (batch) => withBatches((store) => store.delete(keyOf(batch)));

/** What is left of the take with this code, oldest first. Other takes are over, so theirs go. */
export async function leftOf(code) {
  const all = await withBatches((store) => store.getAll());
  all.filter((batch) => batch.code !== code).forEach(drop);
  return all.filter((batch) => batch.code === code);
}
