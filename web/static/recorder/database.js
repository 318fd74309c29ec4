// The outbox's stored form in IndexedDB. No method rejects: where storage fails, a read finds nothing.

/** @import { Head } from "./head.js" */

/** @typedef {{heads: IDBObjectStore, lines: IDBObjectStore}} Stores */

const DATABASE_VERSION = 2;
const STORE_NAMES = ["heads", "lines"];
/** A browser may drop a connection without an event, and its transactions then never finish. */
const TRANSACTION_TIMEOUT_MS = 10_000;

/** @param {string} id */
const keysOfLines = (id) => IDBKeyRange.bound([id, 0], [id, Infinity]);

export class OutboxDatabase {
  #name;
  /** @type {Promise<IDBDatabase> | undefined} */
  #connection;

  /** @param {string} uploadUrl Each server has an outbox of its own. */
  constructor(uploadUrl) {
    this.#name = `tidemark ${uploadUrl}`;
  }

  /** @returns {Promise<Head[]>} */
  async readHeads() {
    /** @type {Head[]} */
    const stored = (await this.#transact(({ heads }) => heads.getAll()))?.result ?? [];
    // What an earlier recorder gave up on gets another try, since the server may take it now.
    for (const head of stored) if (head.refused === true) head.refused = false;
    return stored;
  }

  /** @param {string} id @param {number} [most] How many batches to read. The first begins with the start line. */
  async readLines(id, most) {
    /** @type {string[]} */
    const batches = (await this.#transact(({ lines }) => lines.getAll(keysOfLines(id), most)))?.result ?? [];
    return batches.flatMap((batch) => batch.split("\n"));
  }

  /**
   * Stores a head with the lines that are not stored yet. It is a conflict, and nothing is stored, if another tab has
   * added lines since this one last did.
   * @param {Head} head @param {string[]} allLines @param {number} savedCount How many this tab knows to be stored.
   * @returns {Promise<"saved" | "conflict" | "failed">}
   */
  async append(head, allLines, savedCount) {
    let conflict = false;
    const committed = await this.#update(head.id, (stored, { heads, lines }) => {
      conflict = stored !== undefined && stored.count !== savedCount;
      if (conflict) return;
      const first = stored?.count ?? 0;
      lines.put(allLines.slice(first, head.count).join("\n"), [head.id, first]);
      heads.put(head, head.id);
    });
    if (conflict) return "conflict";
    return committed ? "saved" : "failed";
  }

  /** Stores the server's answer, and leaves the rest of the head as any tab last wrote it. @param {Head} head */
  saveDelivery({ id, have, refused = false }) {
    return this.#update(id, (stored, { heads }) => {
      if (stored) heads.put({ ...stored, have: Math.min(have, stored.count - 1), refused }, id);
    });
  }

  /** @param {string} id */
  delete(id) {
    return this.#transact(({ heads, lines }) => {
      heads.delete(id);
      return lines.delete(keysOfLines(id));
    });
  }

  /**
   * Reads a head and makes a change in one transaction.
   * @param {string} id @param {(stored: Head | undefined, stores: Stores) => void} change
   */
  #update(id, change) {
    return this.#transact((stores) => {
      const request = stores.heads.get(id);
      request.onsuccess = () => {
        try {
          change(request.result, stores);
        } catch {
          stores.heads.transaction.abort();
        }
      };
      return request;
    });
  }

  /**
   * Gives the request that `work` returns once its transaction has committed, or undefined if storage fails. It tries
   * a second connection, because WebKit closes those of a background tab.
   * @param {(stores: Stores) => IDBRequest} work
   */
  async #transact(work) {
    return (await this.#attempt(work)) ?? this.#attempt(work);
  }

  /** @param {(stores: Stores) => IDBRequest} work @returns {Promise<IDBRequest | undefined>} */
  async #attempt(work) {
    try {
      return await new Promise((resolve, reject) => {
        setTimeout(reject, TRANSACTION_TIMEOUT_MS);
        this.#connection ??= this.#connect();
        this.#connection
          .then((database) => {
            const transaction = database.transaction(STORE_NAMES, "readwrite");
            const request = work({ heads: transaction.objectStore("heads"), lines: transaction.objectStore("lines") });
            transaction.oncomplete = () => resolve(request);
            transaction.onabort = reject;
          })
          .catch(reject);
      });
    } catch {
      this.#connection = undefined;
    }
  }

  /** @returns {Promise<IDBDatabase>} */
  #connect() {
    return new Promise((resolve, reject) => {
      const request = indexedDB.open(this.#name, DATABASE_VERSION);
      request.onupgradeneeded = ({ oldVersion }) => {
        // Version 1 stored each line by itself, which reads as a batch of one.
        if (oldVersion === 0) for (const name of STORE_NAMES) request.result.createObjectStore(name);
      };
      request.onerror = reject;
      request.onsuccess = () => {
        const database = request.result;
        database.onversionchange = () => database.close();
        resolve(database);
      };
    });
  }
}
