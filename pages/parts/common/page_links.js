// Streamlit's links to other pages have no token, so in a new tab they would open an empty
// workspace. This adds the token and the chosen language to them, and closes a phone's menu once a
// page is picked from it.

window.ensdivPageLinks ??= (() => {
  const MENU_LINK = "a[data-testid=stSidebarNavLink]";
  const LINKS = `${MENU_LINK}, a[data-testid^=stTopNav], a[data-testid=stPageLink-NavLink]`;
  const kept = new URLSearchParams();

  function addToken() {
    // Streamlit drops these from the address for a moment at each page switch.
    for (const [name, value] of new URLSearchParams(location.search)) {
      if (name === "w" || name === "lang") kept.set(name, value);
    }
    if (!kept.has("w")) return;
    const search = `?${kept}`;
    for (const link of document.querySelectorAll(LINKS)) {
      if (link.origin === location.origin && link.search !== search) link.search = search;
    }
  }

  function follow(event) {
    if (!event.target.closest(LINKS)) return;
    if (event.ctrlKey || event.metaKey || event.shiftKey) {
      event.stopPropagation(); // Streamlit would keep the browser from opening a new tab.
    } else if (event.target.closest(MENU_LINK)) {
      const close = document.querySelector("[data-testid=stSidebarCollapseButton] button");
      setTimeout(() => close?.click()); // Streamlit handles the pick first.
    }
  }

  // Streamlit makes a step in the history of each change to the address. Putting the token back
  // after a page switch is no step of the user's, and Back would have to be pressed for it too.
  const pushState = history.pushState.bind(history);
  history.pushState = (state, title, url) => {
    const [from, to] = [location, new URL(url, location)];
    const hasToken = new URLSearchParams(from.search).has("w");
    const isOwnStep = from.pathname !== to.pathname || hasToken;
    return isOwnStep ? pushState(state, title, url) : history.replaceState(state, title, url);
  };

  // Drawing a chart makes many changes, so the links are looked for at most once a frame.
  let frame = 0;
  new MutationObserver(() => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(addToken);
  }).observe(document.body, { childList: true, subtree: true });
  addToken();
  addEventListener("click", follow, true);
  return true;
})();
