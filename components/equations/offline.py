"""A regression or points model as one HTML calculator that needs no network."""

import base64
import hashlib
import json
from html import escape
from pathlib import Path

import numpy as np

from prognostica.components.frame import DISCLAIMER
from prognostica.components.result import NO_INTERVAL
from prognostica.data.errors import InputError
from prognostica.data.fields import Field, Kind
from prognostica.models.core.condition import Condition
from prognostica.models.core.equations.equation import level_numbers
from prognostica.models.core.equations.model import NO_TOTAL, NO_VALUE, EquationModel
from prognostica.models.core.equations.parser import Node
from prognostica.models.core.model import RiskModel
from prognostica.models.core.stored import LARGEST, Data
from prognostica.models.metrics.intervals import Z

_HERE = Path(__file__).parent


def offline_calculator(condition: Condition, model: RiskModel) -> str:
    """The page. It holds the equation's tree and the inputs' declarations, and no patient's row."""
    if not (statement := model.in_full(condition.fields)):
        raise InputError(
            f"Only a regression or points model can be exported, and this model of "
            f"{condition.title} is neither. A typed-in model can be, and so can a logistic or Cox "
            "regression that `develop` or `train` saved."
        )
    stated, evidence = statement.model, model.evidence
    fields = dict(stated.equation.fields)
    asked = {field.name: field for field in condition.inputs}
    criteria = [one for one in condition.eligibility if one.field in asked]
    for name in (name for one in criteria for name in (one.field, one.unless_known)):
        if name in asked:
            fields.setdefault(name, asked[name])
    no_interval = "Its interval is on the dashboard" if model.has_interval else NO_INTERVAL
    data = {
        **stated.to_data(),
        "tree": _tree(stated.equation.tree),
        "terms": [_tree(term.feature) for term in stated.equation.terms],
        "fields": [_field(field, stated) for field in fields.values()],
        "criteria": [
            [
                one.field,
                one.reason,
                one.unless_known,
                *_finite(one.at_least, one.at_most, one.below),
            ]
            for one in criteria
        ],
        "z": Z,
        "words": {"value": NO_VALUE, "total": NO_TOTAL, "interval": no_interval},
    }
    del data["reference"]
    script, style = ((_HERE / f"offline.{k}").read_text(encoding="utf-8") for k in ("js", "css"))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    about = [evidence.detail, condition.citation]
    if condition.contradictions or len(criteria) < len(condition.eligibility):
        about.append("Unlike the dashboard, this page does not check answers against each other.")
    audience = condition.audience and f"<p><b>Who it is for.</b> {escape(condition.audience)}</p>"
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        f"<title>{escape(condition.title)}</title><style>{style}</style>"
        f"<main><h1>{escape(condition.title)}</h1>{audience}"
        '<div class="split"><form autocomplete="off"></form><section>'
        f'<p class="evidence">{escape(evidence.label)}</p>'
        f"<h2>{escape(condition.outcome.label)}</h2>"
        '<div role="status"><b id="risk"></b> <span id="interval"></span><p id="note"></p></div>'
        "<noscript>This calculator needs JavaScript.</noscript></section></div>"
        f"<h2>The evidence</h2>{''.join(f'<p>{escape(text)}</p>' for text in about if text)}"
        f"<details><summary>The equation</summary><p>{escape(statement.rule)}</p>"
        f"<pre>{escape(stated.equation.text)}</pre></details></main>"
        f"<footer>{DISCLAIMER} Nothing entered here is stored or sent.</footer>"
        f'<div id="model" hidden data-model="{escape(json.dumps(data, allow_nan=False))}"></div>'
        f"<script>{script}</script></html>"
    )


def _tree(node: Node) -> list[object]:
    return [node.kind, node.value, node.signs, [_tree(operand) for operand in node.operands]]


def _field(field: Field, model: EquationModel) -> Data:
    return {
        "name": field.name,
        "title": field.title,
        "help": field.help if field.name in model.equation.fields else "",
        "range": _finite(field.minimum, field.maximum),
        "whole": field.kind is Kind.INTEGER,
        "levels": [level.label for level in field.choices],
        "numbers": level_numbers(field),
        "used": field.name in model.equation.fields,
    }


def _finite(*limits: float) -> list[float]:
    return [float(np.clip(limit, -LARGEST, LARGEST)) for limit in limits]
