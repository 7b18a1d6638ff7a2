// A key that is held down would answer pairs that nobody has read. And the next pair can be taller
// than the last, so it is brought into view.

window.ensdivAnswerKeys ??= (() => {
  const question = () => document.querySelector(".st-key-question");
  const DRAWING_MILLISECONDS = 600;

  function press(event) {
    if (!/^[ynsu]$/i.test(event.key) || !question() || event.target.matches("input")) return;
    if (event.repeat) event.stopImmediatePropagation();
    else setTimeout(() => question()?.scrollIntoView({ block: "nearest" }), DRAWING_MILLISECONDS);
  }

  addEventListener("keydown", press, true);
  return true;
})();
