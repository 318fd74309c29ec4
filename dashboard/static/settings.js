// What the settings do once scripts are on. Each page works without it.

import "./forms.js";

// A page that answers a form would send it again on a reload, which would replace the link that it shows.
const page = document.querySelector(".tabs [aria-current]");
if (page instanceof HTMLAnchorElement && document.getElementById("made")) history.replaceState(null, "", page.href);
