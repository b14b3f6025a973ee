"""The first result and each later one, as Chromium shows them."""

import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from benchmarks import recolouring
from benchmarks.timing import BASELINES, Pair
from tests.dashboard import LAPTOP, chromium, serve, settle, visit

CHANGES = 40
AGES = [str(age) for age in range(20, 20 + CHANGES)]
TYPED = {
    "fviii": (
        "F8 variant",
        [f"HGVS R{at}{new}" for at in (2169, 612, 550, 1985) for new in "HCWQGLPSKE"],
    ),
    "joint-damage": ("Age (years)", AGES),
    "ssc": ("Skin score", [str(score) for score in range(CHANGES)]),
    "ibd-covid": ("Age (years)", AGES),
}

# From the key press to the frame after the last change of a result or a chart.
_STOPWATCH = """() => {
  window.watch = {};
  document.addEventListener("keydown", () => { watch.start = performance.now(); }, true);
  new MutationObserver((changes) => {
    const shown = ".js-plotly-plot, [data-testid=stHtml]";
    const element = ({target}) => target.closest ? target : target.parentElement;
    if (changes.some((change) => element(change)?.closest(shown)))
      requestAnimationFrame(() => { watch.end = performance.now(); });
  }).observe(document.body, {subtree: true, childList: true, characterData: true});
}"""
_QUIET = """() => watch.end > watch.start && performance.now() - watch.end > 350
  && document.querySelector('[data-test-script-state="notRunning"]')"""


def baseline_server(script: str, env: dict[str, str] | None = None) -> Any:
    """Serve one of the baseline pages, with Streamlit's settings equal to ours."""
    command = (sys.executable, "-m", "streamlit", "run", BASELINES / script)
    return serve(command, env=env, cwd=BASELINES.parents[1])


def first_result(folder: Path) -> Iterator[Pair]:
    """From starting the server to an explained result: the median of three."""
    env = {"BENCHMARK_FOREST": str(_save_forest(folder))}
    with chromium() as browser:

        def usual() -> tuple[float, float]:
            server = baseline_server("forest_page.py", env)
            return _cold_start(browser, server, "", "Age", "40", ".barlayer .point")

        for name, (label, texts) in TYPED.items():
            runs = [
                (_cold_start(browser, serve(), name, label, texts[0], ".pg-drivers"), usual())
                for _ in range(3)
            ]
            seconds, megabytes = np.median(runs, axis=0).T
            yield Pair(f"First explained result, `{name}`", seconds[0], seconds[1], 1 / 2.5)
            yield Pair(f"Server memory, `{name}`", megabytes[0], megabytes[1], 0.6, "MB")
        empty = ("", "Age", "40", ".result")
        runs = [
            (_cold_start(browser, baseline_server("empty_page.py"), *empty), usual())
            for _ in range(3)
        ]
        seconds, _ = np.median(runs, axis=0).T
        yield Pair("An empty Streamlit page, for comparison", seconds[0], seconds[1], None)


def changed_input(folder: Path) -> Iterator[Pair]:
    """The 95th percentile of 40 changes, taken in turns with the baseline's."""
    with (
        chromium() as browser,
        serve() as (ours, _),
        baseline_server("one_chart_page.py") as (plain, _),
    ):
        for name, (label, texts) in TYPED.items():
            boxes = [
                _watched(browser, f"{ours}/{name}").get_by_role("textbox", name=label).first,
                _watched(browser, plain).get_by_role("textbox"),
            ]
            yield _compare(f"Changed input, `{name}`", boxes, [texts, AGES], "Enter")
        addresses = (f"{ours}/performance?view=Threshold", f"{plain}/?widget=slider")
        sliders = [_watched(browser, address).locator("input[type=range]") for address in addresses]
        yield _compare("Threshold slider", sliders, [[""] * CHANGES] * 2, "ArrowRight")


def recoloured(folder: Path) -> Iterator[Pair]:
    """The median of ten changes of colouring. It needs the fetched sources."""
    with chromium() as browser, serve() as (address, _):
        seconds = recolouring.measure(browser, address)
    yield Pair("Recolouring the structure", seconds["ours"], seconds["baseline"], 1 / 3)


def other_pages(folder: Path) -> Iterator[Pair]:
    """A server's first visitor to each other page, until its content is drawn: median of three."""
    drawn = {
        "/": ".pg-evidence",
        "/structure": "[data-colouring] canvas",
        "/performance": ".scatterlayer .trace",
        "/methods": ".pg-evidence",
        "/cohort": "input[type=file]",
        "/typed": "textarea",
        "/develop": "input[type=file]",
    }

    def seconds(browser: Any, address: str, content: str) -> float:
        page, start = _new_page(browser), time.perf_counter()
        page.goto(address, wait_until="commit")
        page.locator(content).first.wait_for(state="attached")
        elapsed = time.perf_counter() - start
        page.context.close()
        return elapsed

    times: dict[str, list[tuple[float, float]]] = {path: [] for path in drawn}
    with chromium() as browser:
        for _ in range(3):
            with serve() as (ours, _), baseline_server("one_chart_page.py") as (plain, _):
                for path, content in drawn.items():
                    baseline = seconds(browser, plain, ".scatterlayer .trace")
                    times[path].append((seconds(browser, ours + path, content), baseline))
    for path, runs in times.items():
        target = 1.15 if path in ("/structure", "/performance") else None
        medians = np.median(runs, axis=0)
        yield Pair(f"Opening `{path}`", medians[0], medians[1], target)


def _compare(work: str, controls: list[Any], texts: list[Sequence[str]], key: str) -> Pair:
    def change(control: Any, text: str) -> float:
        if text:
            control.fill(text)
        control.press(key)
        control.page.wait_for_function(_QUIET, polling=50)
        return float(control.page.evaluate("watch.end - watch.start"))

    for control, sequence in zip(controls, texts, strict=True):
        change(control, sequence[-1])  # The first change loads the chart's script.
        control.page.wait_for_timeout(3000)
    times = [list(map(change, controls, pair, strict=True)) for pair in zip(*texts, strict=True)]
    for control in controls:
        control.page.context.close()
    ours, baseline = np.percentile(times, 95, axis=0)
    return Pair(work, ours, baseline, 1.15, "ms")


def _new_page(browser: Any) -> Any:
    # Not the tests' `new_user`, which slows every request by inspecting it.
    page = browser.new_context(viewport=LAPTOP).new_page()
    page.set_default_timeout(90_000)
    return page


def _watched(browser: Any, address: str) -> Any:
    page = visit(_new_page(browser), address)
    page.evaluate(_STOPWATCH)
    return page


def _cold_start(
    browser: Any, server: Any, path: str, label: str, text: str, result: str
) -> tuple[float, float]:
    page = _new_page(browser)
    start = time.perf_counter()
    with server as (address, process):
        page.goto(f"{address}/{path}", wait_until="commit")
        page.wait_for_function("document.querySelector('input[type=text]')")
        box = page.get_by_role("textbox", name=label).first
        box.fill(text)
        box.press("Enter")
        page.wait_for_function("(result) => document.querySelector(result)", arg=result)
        seconds = time.perf_counter() - start
        settle(page)
        megabytes = psutil.Process(process.pid).memory_info().rss / 2**20
    page.context.close()
    return seconds, megabytes


def _save_forest(folder: Path) -> Path:
    import joblib
    from sklearn.ensemble import RandomForestClassifier

    from prognostica.models.conditions import get_condition

    rows = get_condition("joint-damage").example_rows(500, 0)
    inputs = rows[["age", "target_joint", "time_to_peak", "velocity_index"]]
    forest = RandomForestClassifier(500, random_state=0).fit(inputs, rows["joint_damage"])
    joblib.dump(forest, folder / "forest.joblib")
    return folder / "forest.joblib"
