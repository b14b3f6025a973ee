"""The parts of a result as HTML, shared by the pages and the printable summary.

They are plain HTML rather than charts so that they appear at once and print anywhere.
"""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

import numpy as np

from prognostica.components import palette
from prognostica.models.core.model import Explanation

NO_INTERVAL = "The source gives no interval"
_UNAFFECTED = palette.translucent(palette.NEUTRAL, 0.5)
_SMALLEST_DRIVER = 0.005
_DRIVERS_HELP = (
    "The first line is the risk before any findings. Each bar is one finding's share of the step "
    "from there to this result: its SHAP value. It describes the model, and is no cause or effect "
    "of treatment. Where an input can be left unknown, the risk is averaged over its likely values."
)


def out_of_100(risk: float) -> str:
    """A whole number of people that never claims certainty."""
    count = round(risk * 100)
    return "<1" if count < 1 else ">99" if count > 99 else str(count)


def percent(risk: float) -> str:
    """A whole percentage that never claims certainty."""
    return f"{out_of_100(risk)}%"


def says_little(prediction: Mapping[str, float]) -> bool:
    """Whether the interval, as it is shown, spans half of the scale or more."""
    low, high = np.rint(100 * np.array([prediction["risk_low"], prediction["risk_high"]]))
    return bool(high - low >= 50)


def sentence(template: str, prediction: Mapping[str, float], *, as_range: bool = False) -> str:
    """A condition's plain sentence, with the number out of 100, or its interval, filled in."""
    if as_range:
        low, high = (round(100 * prediction[name]) for name in ("risk_low", "risk_high"))
        return template.replace("about {count}", f"anywhere from {low} to {high}")
    filled = template.format(count=out_of_100(prediction["risk"]))
    return filled.replace("about <", "fewer than ").replace("about >", "more than ")


def interval_text(prediction: Mapping[str, float]) -> str:
    """A prediction's interval in whole percentages, or "" where its source gives none."""
    if np.isnan(prediction.get("risk_low", np.nan)):
        return ""
    return f"{percent(prediction['risk_low'])} to {percent(prediction['risk_high'])}"


def risk_text(prediction: Mapping[str, float]) -> str:
    """A risk, with its interval if it has one."""
    interval = interval_text(prediction)
    return percent(prediction["risk"]) + (interval and f" (95% interval {interval})")


def headline_html(label: str, prediction: Mapping[str, float], *, as_range: bool = False) -> str:
    """The risk and its interval in figures. `as_range` puts the interval first."""
    risk, interval = escape(percent(prediction["risk"])), escape(interval_text(prediction))
    if as_range:
        figures = (
            f'<b class="pg-figure pg-vague">{interval}</b> <span class="pg-interval">'
            f'95% interval; best estimate <span class="pg-risk">{risk}</span></span>'
        )
    else:
        interval = f"95% interval {interval}" if interval else NO_INTERVAL
        figures = (
            f'<b class="pg-figure pg-risk">{risk}</b> <span class="pg-interval">{interval}</span>'
        )
    return f'<div class="pg-outcome">{escape(label)}</div><div>{figures}</div>'


def comparison_html(prediction: Mapping[str, float], average: float, whose: str) -> str:
    """The scale, with a cohort's average marked and named if it is known."""
    if np.isnan(average):
        return scale_html(prediction)
    place = f"left:{average:.1%};transform:translateX(-{average:.1%})"
    return (
        f'{scale_html(prediction, average)}<div class="pg-compare">'
        f'<span style="{place}">{escape(f"{whose} {percent(average)}")}</span></div>'
    )


def scale_html(prediction: Mapping[str, float], average: float | None = None) -> str:
    """A risk and its interval on a bar that runs from 0 to 100%."""
    risk, low, high = (prediction[name] for name in ("risk", "risk_low", "risk_high"))
    mark = "" if average is None else f'<i class="pg-average" style="left:{average:.1%}"></i>'
    span = f'<i class="pg-range" style="left:{low:.1%};width:{high - low:.1%}"></i>'
    return (
        f'<div class="pg-scale" aria-hidden="true">{"" if np.isnan(low) else span}'
        f'{mark}<i class="pg-point" style="left:{risk:.1%}"></i></div>'
    )


def whole_people(shares: Mapping[str, float]) -> dict[str, int]:
    """Outcomes given mildest first, as numbers that add up to 100 people, gravest first."""
    labels, sizes = list(shares)[::-1], np.array(list(shares.values()))[::-1]
    # Rounding the running total keeps the affected people equal to the displayed risk.
    counts = np.diff(np.rint(100 * sizes.cumsum()), prepend=0).astype(int)
    return dict(zip(labels, counts.tolist(), strict=True))


def people_html(shares: Mapping[str, float]) -> str:
    """100 people, coloured by two or three outcomes given mildest first."""
    people = whole_people(shares)
    labels, counts = list(people), people.values()
    colours = (palette.GRAVE, palette.EVENT, _UNAFFECTED)[-len(labels) :]
    icons = "".join(
        f'<span style="color:{colour}">{"<i></i>" * count}</span>'
        for colour, count in zip(colours, counts, strict=True)
    )
    shown = [out_of_100(count / 100) for count in counts]
    key = "".join(
        f'<li><i style="background:{colour}"></i><b>{escape(count)}</b> {escape(label)}</li>'
        for colour, count, label in zip(colours, shown, labels, strict=True)
    )
    return (
        f'<div class="pg-people"><div class="pg-icons" aria-hidden="true">{icons}</div>'
        f'<ul aria-label="Out of 100 people">{key}</ul></div>'
    )


def drivers_html(
    explanation: Explanation, details: Mapping[str, str] | None = None, most: int = 6
) -> str:
    """The first row's SHAP values as bars, from the baseline to the displayed risk."""
    effects = explanation.contributions.iloc[0].to_dict()
    risk = explanation.baseline + sum(effects.values())
    ranked = sorted(effects.items(), key=lambda item: -abs(item[1]))
    shown = ranked[:1] + [item for item in ranked[1:most] if abs(item[1]) >= _SMALLEST_DRIVER]
    rest = sum(effect for _, effect in ranked[len(shown) :])
    if abs(rest) >= _SMALLEST_DRIVER:
        shown.append(("Everything else", rest))
    sizes = np.array([effect for _, effect in shown])
    start = round(100 * explanation.baseline)
    points = _whole_points(100 * sizes, round(100 * risk) - start)
    widest = max(np.abs(sizes).max(initial=0), 0.1)
    rows = ""
    for (name, effect), whole in zip(shown, points, strict=True):
        detail = (details or {}).get(name, "")
        figure = f"{whole:+d}".replace("-", "−") if whole else "0"
        side, colour = ("left", palette.RAISES) if effect > 0 else ("right", palette.LOWERS)
        rows += (
            f'<tr><th scope="row">{escape(f"{name}: {detail}" if detail else name)}</th>'
            f'<td class="pg-bar"><i style="{side}:50%;width:{50 * abs(effect) / widest:.1f}%;'
            f'background:{colour}"></i></td><td>{figure}</td></tr>'
        )
    return (
        '<table class="pg-drivers"><caption>What drove it '
        "<small>in percentage points</small></caption>"
        f'<tr class="pg-total"><th scope="row">{escape(explanation.start)}</th><td></td>'
        f"<td>{start}%</td></tr>"
        f'{rows}<tr class="pg-total"><th scope="row">With these findings</th><td></td>'
        f"<td>{escape(percent(risk))}</td></tr></table>"
        f'<details class="pg-help"><summary>How to read this</summary>{_DRIVERS_HELP}</details>'
    )


def facts_html(facts: Iterable[tuple[str, str]]) -> str:
    """Labelled values."""
    rows = "".join(f"<dt>{escape(name)}</dt><dd>{escape(value)}</dd>" for name, value in facts)
    return f'<dl class="pg-facts">{rows}</dl>' if rows else ""


def notes_html(notes: Sequence[str]) -> str:
    """Short cautions that belong with a result."""
    items = "".join(f"<li>{escape(note)}</li>" for note in notes)
    return f'<ul class="pg-notes">{items}</ul>' if items else ""


def _whole_points(points: np.ndarray, total: int) -> np.ndarray:
    """Round so that the figures on the page add up, moving those nearest a half first."""
    whole = np.rint(points).astype(int)
    for _ in range(abs(total - whole.sum()) if len(whole) else 0):
        step = np.sign(total - whole.sum())
        # A figure may be rounded to zero, but never past it.
        wrong_sign = (whole + step) * points < 0
        whole[np.argmax(step * (points - whole) - wrong_sign)] += step
    return whole
