// The mouse, touch and keyboard, on the viewer and on the page's controls that act on it.

import { make } from "./markup.js";
import { pick } from "./picking.js";

const DOUBLE_CLICK_MILLISECONDS = 350;

export function listen(viewer) {
  const stage = viewer.part("stage");
  const tip = viewer.part("tip");
  const residueUnder = ({ clientX, clientY }) => {
    const { left, top } = stage.getBoundingClientRect();
    return viewer.scene && !viewer.drawing
      ? pick(viewer.stage.discs(), clientX - left, clientY - top)
      : null;
  };
  let pressed = null;
  viewer.part("tools").onclick = ({ target }) =>
    viewer.act(target.closest("button")?.dataset.action);
  stage.onkeydown = (event) => {
    if (!event.ctrlKey && !event.metaKey && !event.altKey && viewer.act(event.key))
      event.preventDefault();
  };
  stage.addEventListener(
    "pointerdown",
    (event) => {
      pressed = event.button === 0 ? { event, position: residueUnder(event) } : null;
      stage.focus({ preventScroll: true });
    },
    true,
  );
  // Plotly covers the page while the mouse is down, so the release is heard on the window.
  window.addEventListener(
    "pointerup",
    ({ clientX, clientY }) => {
      const still =
        pressed && Math.hypot(clientX - pressed.event.clientX, clientY - pressed.event.clientY) < 5;
      if (still && pressed.position && !viewer.data.compact) viewer.onPick(pressed.position);
      pressed = null;
    },
    true,
  );
  stage.onpointerleave = () => (tip.hidden = true);
  stage.onpointermove = (event) => {
    const residue = event.buttons ? null : viewer.stage?.molecule.at.get(residueUnder(event));
    tip.hidden = !residue;
    stage.classList.toggle("pv-over", Boolean(residue) && !viewer.data.compact);
    if (!residue) return;
    const { levels, readings } = viewer.data.colouring;
    const name = make("b", "", `${residue.name} (legacy ${residue.legacy})`);
    tip.replaceChildren(name, make("div", "", readings[levels[residue.position - 1]]));
    const { left, top, width } = stage.getBoundingClientRect();
    const x = Math.min(event.clientX - left + 14, width - tip.offsetWidth - 4);
    tip.style.cssText = `left:${x}px;top:${Math.max(4, event.clientY - top - tip.offsetHeight - 8)}px`;
  };
  // The wheel scrolls the page until the viewer has been clicked. A pinch arrives with Ctrl.
  stage.addEventListener(
    "wheel",
    (event) => {
      event.stopPropagation();
      if (!viewer.scene || !(event.ctrlKey || document.activeElement === stage)) return;
      event.preventDefault();
      viewer.zoom(
        Math.exp(-Math.max(-0.3, Math.min(0.3, event.deltaY / (event.ctrlKey ? 100 : 400)))),
      );
    },
    { capture: true, passive: false },
  );
  document.addEventListener("click", ({ target }) => {
    if (viewer.root.isConnected && target.closest?.(".st-key-structure_picture button"))
      viewer.act("picture");
  });
  // A double click zooms the heat map out, so a click waits to see whether another follows.
  let waiting;
  const chartListeners = {
    plotly_click({ points, event }) {
      clearTimeout(waiting);
      if (event?.detail > 1) return;
      waiting = setTimeout(() => {
        viewer.onPick(points[0].x, true);
        viewer.root.scrollIntoView({ behavior: "smooth", block: "center" });
      }, DOUBLE_CLICK_MILLISECONDS);
    },
    plotly_doubleclick: () => clearTimeout(waiting),
  };
  document.addEventListener("pointerdown", () => clearTimeout(waiting), true);
  // Streamlit reports no clicks on a heat map, so the viewer asks the chart itself.
  document.addEventListener("pointerover", ({ target }) => {
    const chart =
      viewer.data?.chart && target.closest?.(`.st-key-${viewer.data.chart} .js-plotly-plot`);
    if (!chart?.on) return;
    for (const [type, listener] of Object.entries(chartListeners)) {
      chart.removeListener(type, listener);
      chart.on(type, listener);
    }
  });
}
