// The second half of a double click or tap would land on a position that the user has not seen yet.
// A button that is meant to be tapped again and again says so, by `data-repeats`.

const SOON = 500; // milliseconds
const NEAR = 20; // pixels

export function ignoreSecondClicks() {
  let first, tappedAgain;
  // A browser counts clicks in `detail`, but it need not count taps, or may do so only for quick ones.
  addEventListener("pointerdown", (event) => {
    tappedAgain = event.pointerType === "touch" && first && event.timeStamp - first.timeStamp < SOON
      && Math.hypot(event.clientX - first.clientX, event.clientY - first.clientY) < NEAR;
    first = tappedAgain ? null : event;
  }, { capture: true });

  addEventListener("click", (event) => {
    const second = event.detail === 2 || (event.detail === 1 && tappedAgain); // a key gives 0
    if (!second || !event.target.closest("button:not([data-repeats]), a")) return;
    event.preventDefault();
    event.stopPropagation();
  }, { capture: true });
}
