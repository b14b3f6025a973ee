"""Figures with their intervals, as HTML. All text is escaped."""

import re
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from pathlib import Path

from prognostica.components.downloads import table_button
from prognostica.models.metrics.intervals import Estimate
from prognostica.models.metrics.summary import Summary
from prognostica.models.metrics.thresholds import Confusion
from prognostica.models.metrics.wording import METRICS, measured

STYLES = Path(__file__).with_name("performance.css").read_text(encoding="utf-8")

Cell = str | tuple[Estimate, str]
"""Text, or an estimate with its number format."""


def table_html(
    headers: Sequence[str], rows: Iterable[Sequence[Cell]], caption: str, show_caption: bool = True
) -> str:
    """A table whose first column names each row. On a phone, a wide one is a block for each row."""
    rows = list(rows)
    title = f"<caption>{escape(caption)}</caption>" if show_caption else ""
    head = "".join(f'<th scope="col">{escape(header)}</th>' for header in headers)
    body = "".join(
        f'<tr><th scope="row">{_cell(first)}</th>'
        + "".join(
            f'<td data-label="{escape(header)}"><span>{_cell(cell)}</span></td>'
            for header, cell in zip(headers[1:], rest, strict=True)
        )
        + "</tr>"
        for first, *rest in rows
    )
    return (
        f'<div class="pf-table" role="group" tabindex="0" aria-label="{escape(caption)}">'
        f"<table>{title}<thead><tr>{head}</tr></thead>"
        f"<tbody>{body}</tbody></table></div>"
    ) + table_button(
        caption,
        [headers, *([c if isinstance(c, str) else c[0].text(c[1]) for c in r] for r in rows)],
    )


def metric_cell(summary: Summary, metric: str) -> Cell:
    """A metric with its interval, or a dash where a score that is no probability has none."""
    return (summary[metric], METRICS[metric].form) if measured(summary, [metric]) else "–"


def models_html(summaries: Mapping[str, Summary], metrics: Mapping[str, str], caption: str) -> str:
    """A row for each model, and a column for each metric under the heading given for it."""
    rows: list[list[Cell]] = [
        [name, *((summary[metric], METRICS[metric].form) for metric in metrics)]
        for name, summary in summaries.items()
    ]
    table = table_html(["Model", *metrics.values()], rows, caption)
    # A dash saves room, but would be misread beside a minus sign.
    table = re.sub(r"(?<=<small>)([0-9.]+)%? to (?=[0-9])", r"\1–", table)
    return f'<div class="pf-compact">{table}</div>'


def tiles_html(estimates: Mapping[str, Estimate]) -> str:
    """A row of headline metrics."""
    tiles = "".join(
        f'<div title="{escape(METRICS[metric].meaning)}"><dt>{escape(METRICS[metric].label)}</dt>'
        f"<dd>{_cell((estimate, METRICS[metric].form))}</dd></div>"
        for metric, estimate in estimates.items()
    )
    return f'<dl class="pf-tiles">{tiles}</dl>'


def confusion_html(matrix: Confusion, caption: str) -> str:
    """The four counts, each shaded by its share of everyone."""

    def cell(count: float, name: str, colour: str) -> str:
        shade = f"background: rgba({colour}, {0.08 + 0.5 * count / sum(matrix):.2f})"
        return f'<td style="{shade}"><b>{count:,.0f}</b>{name}</td>'

    right, wrong = "27, 127, 140", "213, 101, 31"
    tp, fp, fn, tn = map(float, matrix)
    return (
        f'<table class="pf-matrix"><caption>{escape(caption)}</caption>'
        '<tr><td></td><th scope="col">Flagged</th><th scope="col">Not flagged</th></tr>'
        '<tr><th scope="row">With the outcome</th>'
        f"{cell(tp, 'true positives', right)}{cell(fn, 'false negatives', wrong)}</tr>"
        '<tr><th scope="row">Without the outcome</th>'
        f"{cell(fp, 'false positives', wrong)}{cell(tn, 'true negatives', right)}</tr></table>"
    )


def _cell(cell: Cell) -> str:
    if isinstance(cell, str):
        return escape(cell)
    value, _, interval = cell[0].text(cell[1]).removesuffix(")").partition(" (")
    return f"<b>{value}</b> <small>{interval}</small>" if interval else f"<small>{value}</small>"
