"""A regression or points model in full, as HTML for a page and for the report."""

from html import escape

from prognostica.components.performance.tables import table_html
from prognostica.models.core.condition import Condition
from prognostica.models.core.equations.statement import Statement
from prognostica.models.core.equations.typed import entries_of, totals_text, write_typed
from prognostica.models.core.model import RiskModel

_PRE = '<pre style="white-space:pre-wrap;overflow-wrap:anywhere;font-size:0.8rem">'


def typed_text(condition: Condition, statement: Statement) -> str:
    """The TOML that gives this model's risks when it is typed back in."""
    return write_typed(entries_of(condition, statement.model))


def in_full_html(condition: Condition, model: RiskModel) -> str:
    """Its rule, its terms and what to type for it. A model with no equation gives ""."""
    if not (statement := model.in_full(condition.fields)):
        return ""
    headers, rows = statement.coefficients
    bands = statement.model.bands
    caption = "The model's terms" + ". A ratio is for a rise of 1 in its term" * (bands is None)
    tables = table_html(headers, rows, caption)
    if bands is not None:
        headers = ["Total", "Risk", "Low", "High"][: bands.shape[1] - 1]
        rows = [[totals_text(*band[:2]), *(f"{r:.4g}" for r in band[2:])] for band in bands]
        tables += table_html(headers, rows, "The risk at each total of points")
    return (
        f"<p>{escape(' '.join((statement.rule, *statement.notes)))}</p>{tables}"
        "<p>The equation and its inputs, to save as a <code>.toml</code> file or to type in:</p>"
        f"{_PRE}{escape(typed_text(condition, statement))}</pre>"
    )
