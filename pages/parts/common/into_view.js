// What a click brings about can lie below the fold. This takes the view there.

window.ensdivIntoView ??= (() => {
  const RESULTS = {
    ".st-key-start button": "[data-testid=stAlertContentError]",
    "[class*=st-key-course-answer] summary": "[class*=st-key-course-answer] details[open]",
    "[class*=st-key-heatmap-] .plot-container": ".st-key-pair-answer",
    ".st-key-error-map .plot-container": ".st-key-block-rows-shown",
    ".st-key-all-teams .plot-container": ".st-key-verdict",
  };
  const PAUSE = 500;
  const PATIENCE = 30_000;
  let waiting;

  function showOnceDrawn(result) {
    const deadline = Date.now() + PATIENCE;
    waiting = setInterval(() => {
      const isDrawing = document.querySelector("[data-test-script-state=running]");
      const element = isDrawing ? null : document.querySelector(result);
      element?.scrollIntoView({ block: "center" });
      if (element || Date.now() > deadline) clearInterval(waiting);
    }, PAUSE);
  }

  // The verdict's button opens a tab, which also gets the keyboard's focus.
  function showTeamTabs() {
    const tabs = document.querySelector(".st-key-team-tabs");
    if (!tabs) return;
    tabs.tabIndex = -1;
    tabs.focus({ preventScroll: true });
    tabs.scrollIntoView();
  }

  addEventListener("wheel", () => clearInterval(waiting));
  addEventListener("click", ({ target }) => {
    clearInterval(waiting);
    if (target.closest(".st-key-take-single button, .st-key-take-team button")) showTeamTabs();
    const control = Object.keys(RESULTS).find((selector) => target.closest(selector));
    if (control) showOnceDrawn(RESULTS[control]);
  });
  return true;
})();
