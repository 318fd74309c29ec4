// Reads a page's marks, and counts what the list behind one really holds.

/** @param {string} address */
async function load(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address} answers ${response.status}`);
  return response.text();
}

/** @param {string} address */
const loadPage = async (address) => new DOMParser().parseFromString(await load(address), "text/html");

/** @param {ParentNode} page @param {string} selector */
const linkIn = (page, selector) => page.querySelector(selector)?.getAttribute("href") ?? "";

/** The rows of a list's download, whose texts must hold no comma or line break. @param {Document} page */
async function downloaded(page) {
  const [names, ...rows] = (await load(linkIn(page, ".downloads a"))).trimEnd().split("\n");
  return rows.map((row) => ({ player: row.split(",")[names.split(",").indexOf("player")] }));
}

/** Adds up the pieces on all of a list's pages. @param {Document} page @returns {Promise<number>} */
async function pieces(page) {
  const column = [...page.querySelectorAll("thead th")].findIndex((th) => th.textContent === "At this place");
  const cells = [...page.querySelectorAll("tbody tr")].map((row) => Number(row.children[column].textContent));
  const older = linkIn(page, "[rel=next]");
  return cells.reduce((a, b) => a + b, older ? await pieces(await loadPage(older)) : 0);
}

/** A list of several pages is counted in its download. @param {string} link */
async function followMark(link) {
  const page = await loadPage(link);
  const Says = page.querySelector(".matches strong")?.textContent ?? "";
  if (/players?$/.test(Says)) return { Says, Holds: new Set((await downloaded(page)).map((row) => row.player)).size };
  if (!/(game|turn)s?$/.test(Says)) return { Says, Holds: await pieces(page) };
  const rows = linkIn(page, "[rel=next]") ? await downloaded(page) : page.querySelectorAll("tbody tr");
  return { Says, Holds: rows.length };
}

/** Counts the rows on all the pages of a pinned question's list. @param {string} link @returns {Promise<number>} */
async function rowsBehindPin(link) {
  const page = await loadPage(link);
  const older = linkIn(page, "#rows [rel=next]");
  return page.querySelectorAll("#rows tbody tr").length + (older ? await rowsBehindPin(older) : 0);
}

/** Some links of charts and of their tables, with the lines of their tooltips. @param {string} selector */
function marks(selector) {
  return [...document.querySelectorAll(selector)].map((a) => ({
    Link: a.getAttribute("href"),
    Lines: (a.querySelector("title")?.textContent ?? a.getAttribute("title") ?? "").split("\n"),
  }));
}

Object.assign(window, { followMark, marks, rowsBehindPin });
