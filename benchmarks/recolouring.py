"""Recolouring the structure, against redrawing it in a py3Dmol iframe."""

import statistics
import sys
from pathlib import Path

from playwright.sync_api import Browser, Page

from prognostica.components.viewer.routes import FOLDER
from prognostica.data.sources import VIEWER_SCRIPT
from tests.dashboard import LAPTOP, ROOT, serve, visit

BASELINE = Path(__file__).with_name("baselines") / "py3dmol_page.py"
CHOICES = ("Worst severity", "Mean severity")
ROUNDS = 5

# From the mouse going down on a choice until the new frame's pixels can be read back.
_WATCH = """(choice) => {
  let start = performance.now();
  const pressed = (event) => (start = event.timeStamp);
  addEventListener("pointerdown", pressed, { once: true, capture: true });
  window.recoloured = (async () => {
    const find = () => (document.querySelector("iframe")?.contentDocument ?? document)
      .querySelector(`[data-colouring^="${choice}"] canvas`);
    while (!find()) {
      if (performance.now() - start > 60000) throw new Error(`"${choice}" was never drawn`);
      await new Promise((resume) => setTimeout(resume, 4));
    }
    const pen = new OffscreenCanvas(200, 200).getContext("2d");
    pen.drawImage(find(), 0, 0, 200, 200);
    const { data } = pen.getImageData(0, 0, 200, 200);
    const seconds = (performance.now() - start) / 1000;
    const red = data.filter((value, at) => at % 4 === 0 && value > data[at + 2] + 20).length;
    return { seconds, red };
  })();
}"""


def measure(browser: Browser, address: str) -> dict[str, float]:
    """Median seconds for "ours" and "baseline". `address` is a dashboard with its sources."""
    command = (sys.executable, "-m", "streamlit", "run", str(BASELINE))
    env = {"PYTHONPATH": str(ROOT), "VIEWER_SCRIPT_ADDRESS": f"{address}/{FOLDER}/{VIEWER_SCRIPT}"}
    # Plain contexts, since intercepting requests would turn off the baseline's script cache.
    with (
        serve(command, env=env, cwd=ROOT) as (baseline, _),
        browser.new_context(
            viewport={"width": LAPTOP["width"], "height": LAPTOP["height"]}
        ) as user,
    ):
        pages = {}
        for name, url in (("ours", f"{address}/structure"), ("baseline", baseline)):
            pages[name] = visit(user.new_page(), url)
            pages[name].evaluate(_WATCH, CHOICES[-1])
            pages[name].evaluate("window.recoloured")
            _there_and_back(pages[name])
        seconds: dict[str, list[float]] = {name: [] for name in pages}
        for _ in range(ROUNDS):
            for name, page in pages.items():
                seconds[name] += _there_and_back(page)
    return {name: statistics.median(times) for name, times in seconds.items()}


def _there_and_back(page: Page) -> list[float]:
    page.bring_to_front()
    frames = []
    for choice in CHOICES:
        page.get_by_role("combobox", name="Colour by").click()
        page.wait_for_timeout(700)
        page.evaluate(_WATCH, choice)
        page.get_by_role("option", name=choice).click()
        frames.append(page.evaluate("window.recoloured"))
    if frames[0]["red"] <= frames[1]["red"]:
        raise RuntimeError("The molecule was not recoloured: worst scores must look redder.")
    return [frame["seconds"] for frame in frames]
