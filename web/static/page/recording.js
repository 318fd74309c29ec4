// The page's recorder.

import { createRecorder } from "../recorder.js";
import { site } from "./page.js";
import { wireUploadsSwitch } from "./uploads-switch.js";

export const recordingsUrl = new URL(`${site.base}api/v1/recordings`, location.href).href;

export const recorder = createRecorder({ url: recordingsUrl, lazyTurns: true });

wireUploadsSwitch(recorder);
