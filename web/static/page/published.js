// The published levels of the games on Tidemark's own pages.

import { PublishedLevels } from "../host/levels.js";
import { site } from "./page.js";
import { recorder, recordingsUrl } from "./recording.js";

/** @param {string} game */
export const publishedLevels = (game) => new PublishedLevels(recordingsUrl, { game, build: site.build }, recorder);
