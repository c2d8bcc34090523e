// What every page needs of the browser. It runs again whenever one of these values changes.
function ({ page, pages, query, visitor, ask }) {
  // This script lingers while the next page is drawn, and must leave that page's address alone.
  const open = pages.find((path) => path === location.pathname.split("/").pop()) ?? "";
  // Replaced and not pushed, so that Back goes to the page before and not to the choice before.
  if (open === page) history.replaceState(history.state, "", location.pathname + (query && "?" + query));
  if (window.walkerlabIsSetUp) return;
  window.walkerlabIsSetUp = true;

  // The second click of a double click would land on whatever the first one put in its place.
  const ignoreRepeat = (event) => {
    if (event.detail > 1 && event.target.closest(".stButton, .stFormSubmitButton")) {
      event.stopPropagation();
    }
  };
  document.addEventListener("click", ignoreRepeat, true);

  // A browser goes to full screen only on a click or a key, so the server cannot ask for it.
  const followSwitch = ({ target }) => {
    const box = target.closest(".st-key-presenting")?.querySelector("input");
    if (!box) return;
    requestAnimationFrame(() => {
      if (box.checked) document.documentElement.requestFullscreen?.();
      else if (document.fullscreenElement) document.exitFullscreen();
    });
  };
  document.addEventListener("click", followSwitch, true);

  // After a sign-out in any tab, or a restart of the server, the gate no longer hears this page.
  const checkVisitor = async () => {
    const answer = await fetch(location.pathname, { method: "HEAD", headers: { [ask]: "?" } });
    const now = answer.headers.get(ask);
    if (now !== null && now !== visitor) location.reload();
  };
  if (visitor) setInterval(() => checkVisitor().catch(() => {}), 2000);
}
