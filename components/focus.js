// Keeps the keyboard's place, and on a phone puts the sidebar away once it has been used.
(() => {
  const root = document.documentElement;
  if (root.dataset.pgFocus) return;
  root.dataset.pgFocus = "true";

  // A menu that shuts, or a button that has done its work, takes the focus away with it.
  let focused;
  let place = [];
  function remember(event) {
    const control = event.target.closest?.("button, a, input, textarea, summary");
    if (event.type === "focusin") focused = event.target;
    if (!control?.closest('[data-testid="stMain"]')) return;
    const path = event.composedPath();
    place = path.slice(path.indexOf(control));
  }
  for (const type of ["focusin", "pointerdown"]) addEventListener(type, remember, true);

  new MutationObserver((changes) => {
    if (document.activeElement !== document.body) return;
    // A download's button is disabled while its file is being made.
    const isBack = changes.some((one) => one.type === "attributes" && one.target === focused);
    if (focused?.isConnected !== false && !isBack) return;
    const nearest = place.find((element) => element.isConnected);
    if (!nearest?.focus) return;
    if (nearest !== place[0] && 0 > nearest.tabIndex) nearest.tabIndex = -1;
    nearest.focus({ preventScroll: true });
  }).observe(document.body, { subtree: true, childList: true, attributeFilter: ["disabled"] });

  addEventListener("click", ({ target }) => {
    // Streamlit lays the sidebar over the page below this width.
    if (768 > innerWidth && target.closest?.('[data-testid="stSidebarNavLink"]'))
      document.querySelector('[data-testid="stSidebarCollapseButton"] button')?.click();
  });
})();
