// Copies a site's storage out of one browser and into another, whatever is in it.
// Names and values hold the site's address, for which SITE stands.

function done(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = reject;
  });
}

async function dump(site) {
  const databases = [];
  for (const { name, version } of await indexedDB.databases()) {
    const db = await done(indexedDB.open(name));
    const stores = {};
    for (const store of db.objectStoreNames) {
      const rows = db.transaction(store).objectStore(store);
      const [keys, values] = await Promise.all([done(rows.getAllKeys()), done(rows.getAll())]);
      stores[store] = keys.map((key, i) => ({ key, value: values[i] }));
    }
    db.close();
    databases.push({ name: name.replace(site, "SITE"), version, stores });
  }
  return { local: JSON.parse(JSON.stringify({ ...localStorage }).replaceAll(site, "SITE")), databases };
}

async function restore({ local, databases }, site) {
  Object.assign(localStorage, JSON.parse(JSON.stringify(local).replaceAll("SITE", site)));
  for (const { name, version, stores } of databases) {
    const request = indexedDB.open(name.replace("SITE", site), version);
    request.onupgradeneeded = () => {
      for (const [store, rows] of Object.entries(stores)) {
        const made = request.result.createObjectStore(store);
        for (const { key, value } of rows) made.put(value, key);
      }
    };
    (await done(request)).close();
  }
}

function linesOf({ databases }) {
  return databases[0].stores.lines.map(({ value }) => `${value}\n`).join("");
}
