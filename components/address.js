// One action makes one history entry, and a link lands at the top of its view. See address.py.
(() => {
  const root = document.documentElement;
  if (root.dataset.pgAddress) return;
  root.dataset.pgAddress = "true";

  // Streamlit follows a link in steps, and would record the query and the path separately.
  let acted = false;
  let dial = null;
  let recordedDial = null;
  const push = history.pushState.bind(history);
  history.pushState = (...entry) => {
    const isNew = acted && !(dial && dial === recordedDial);
    if (isNew) push(...entry);
    else history.replaceState(...entry);
    acted = false;
    recordedDial = dial;
  };

  function act({ target }) {
    acted = true;
    // A run of steps on one slider is one change.
    dial = target.closest?.(".stSlider, .stNumberInput") ?? null;
  }
  for (const type of ["pointerdown", "keydown", "click"]) addEventListener(type, act, true);
  addEventListener("popstate", () => {
    acted = false;
    recordedDial = null;
  });

  addEventListener(
    "click",
    ({ target, ctrlKey, metaKey, shiftKey }) => {
      if (ctrlKey || metaKey || shiftKey) return;
      if (target.closest?.('[data-testid="stPageLink-NavLink"]'))
        document.querySelector('[data-testid="stMain"]').scrollTo(0, 0);
    },
    true,
  );
})();
