// The first click of a double click can put another control under the pointer: Resume in the place
// of Stop, or the next page's buttons. The second click was not meant for that one, and is dropped.

window.ensdivDoubleClick ??= (() => {
  const MILLISECONDS = 500;
  const PIXELS = 5;
  const CONTROLS = "button, a, label, summary, input, [role=tab], [role=option], .ensdiv-chart";
  let first = null;
  let isDropped = false;

  function describe({ target, timeStamp, clientX, clientY }) {
    const control = target.closest(CONTROLS) ?? target.closest("[class*=st-key-]");
    const key = control?.closest("[class*=st-key-]")?.className.match(/st-key-\S+/)[0];
    const words = control?.matches("button") ? control.textContent : "";
    return { control, name: `${key} ${words}`, timeStamp, clientX, clientY };
  }

  function press(event) {
    const now = describe(event);
    const isSecond =
      first !== null &&
      MILLISECONDS > now.timeStamp - first.timeStamp &&
      PIXELS > Math.hypot(now.clientX - first.clientX, now.clientY - first.clientY);
    isDropped = isSecond && (now.control !== first.control || now.name !== first.name);
    first = isDropped ? { ...first, timeStamp: now.timeStamp } : now;
  }

  function drop(event) {
    if (!isDropped) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  addEventListener("pointerdown", press, true);
  addEventListener("keydown", () => (isDropped = false), true);
  for (const kind of ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "dblclick"]) {
    addEventListener(kind, (event) => event.isTrusted && drop(event), true);
  }
  return true;
})();
