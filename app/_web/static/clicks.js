// A page comes so quickly that the second half of a double click lands on the next one, on whatever
// stands there now. This is no module, so that it runs before anything can be clicked.
{
  const KEY = "pencilml-click";
  const DOUBLE_MS = 600;
  const NEAR_PX = 24;

  addEventListener("click", (event) => {
    if (!event.detail) return; // It came from the keyboard.
    const [at, x, y] = [Date.now(), event.clientX, event.clientY];
    const last = JSON.parse(sessionStorage.getItem(KEY));
    if (last && Math.abs(at - last.at) < DOUBLE_MS && Math.hypot(x - last.x, y - last.y) < NEAR_PX) {
      event.preventDefault();
      event.stopPropagation();
    } else if (event.target.closest("a, button")) {
      sessionStorage.setItem(KEY, JSON.stringify({ at, x, y }));
    }
  }, { capture: true });

  addEventListener("input", () => sessionStorage.removeItem(KEY));

  // A key that is held down would go on to the next page too.
  addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter" && event.target.type !== "textarea") event.preventDefault();
  });
}
