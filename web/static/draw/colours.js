// The palette's values. web/palette.go reads the object as JSON, which older browsers cannot import.

// biome-ignore format: it must stay JSON.
export default {
  "kinds": [
    "#f0353f",
    "#2f74f5",
    "#ffd52b",
    "#22b553",
    "#a347e8",
    "#ff8a1e",
    "#35dcec",
    "#ff8fc8",
    "#f1f1f4",
    "#ad7448",
    "#8a90a3",
    "#0fa39a"
  ],
  "marks": {
    "path": "#ffffff",
    "bounce": "#ffe14d",
    "landed": "#4dffa6",
    "popped": "#ff7ad9",
    "fallen": "#5cd6ff",
    "fault": "#ff5449"
  },
  "other_marks": ["#ffb347", "#c7a6ff", "#c8ff5c", "#7dfff0", "#ffb3a7"]
};
