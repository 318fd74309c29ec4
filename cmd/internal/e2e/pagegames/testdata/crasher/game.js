window.drawn = 0;
requestAnimationFrame(function frame() {
  if (++window.drawn === 10) localStorage.setItem("best", PRIZES[0].points);
  requestAnimationFrame(frame);
});
