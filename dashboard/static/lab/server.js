// Asks the server about a level.

/**
 * Sends a level, and throws an error that is fit to show if that fails.
 * @param {string} address
 * @param {Record<string, string>} query Added to the address's own.
 * @param {string | Blob} body
 * @param {AbortSignal} [signal]
 */
export async function post(address, query, body, signal) {
  const url = new URL(address, location.href);
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
  const response = await fetch(url, { method: "POST", body, signal }).catch(() => {
    throw new Error("The server cannot be reached. Your draft is still here.");
  });
  if (response.ok) return response;
  if (response.status === 401) throw new Error("You have been signed out. Reload the page to sign in again.");
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  throw new Error(page.querySelector("[role=alert]")?.textContent ?? `The server answered ${response.status}.`);
}
