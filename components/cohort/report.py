"""Step 6: one self-contained HTML report, in the order of the TRIPOD+AI guideline."""

import datetime
import platform
import tomllib
from functools import partial
from importlib import metadata
from math import isnan
from pathlib import Path
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from prognostica.components.cohort import tables
from prognostica.components.cohort.files import download
from prognostica.components.cohort.steps import ready
from prognostica.components.cohort.update import EXPECTED, update_charts
from prognostica.components.cohort.validate import (
    current_validation,
    part_groupings,
    subgroups_html,
    tested_conditions,
)
from prognostica.components.cohort.workspace import Workspace, callback
from prognostica.components.downloads import DOWNLOADS, figure_buttons
from prognostica.components.equations.in_full import in_full_html
from prognostica.components.frame import DISCLAIMER, plain
from prognostica.components.performance.overview import TITLES, overview_charts
from prognostica.components.performance.tables import STYLES, Cell, metric_cell, table_html
from prognostica.data.errors import InputError
from prognostica.models.core.condition import Condition
from prognostica.models.core.model import RiskModel
from prognostica.models.core.saved.model_file import VERSION, load_model
from prognostica.models.metrics import wording as metrics
from prognostica.models.training import wording
from prognostica.models.training.update import SEED, Update, usual_threshold
from prognostica.models.validation import disclosure
from prognostica.models.validation.cohort import Cohort, cohort_fields
from prognostica.models.validation.validate import Part, Validation

_HERE = Path(__file__).parent
_LIBRARIES = ("numpy", "pandas", "scikit-learn", "xgboost", "xgboost-cpu")
_CHART_SIZE = {"width": 335, "height": 330}


def draw(condition: Condition) -> None:
    """What the report will hold, and its download."""
    workspace = ready(condition, inputs=False)
    if not workspace or (workspace.unmatched and not workspace.assessed and not ready(condition)):
        return
    validation = disclosure.shareable(current_validation(workspace))
    if validation.refusal:
        st.warning(plain(validation.refusal))
        st.html(tables.flow_html(validation.cohort))
        return
    st.header("A report to print or share", anchor=False)
    if not workspace.update:
        updating = "No comparison of updates yet: run one under Update to add it"
    elif _shared_update(workspace, validation.cohort):
        updating = "The comparison of updates, with its recommendation"
    else:
        updating = "Not the comparison of updates: its rows differ from these by too few patients"
    st.markdown(
        "One HTML file that opens in any browser without a network. It holds no patient's row, "
        "and describes no group of fewer than five patients. Its order is that of TRIPOD+AI, the "
        "guideline for reporting prediction models.\n\n"
        "- The methods, the flow of rows and your case mix\n"
        "- The models and the threshold chosen under Validate "
        f"({metrics.threshold_text(validation.threshold)}): charts, measures and cautions\n"
        f"- {updating}\n"
        "- The random seed and software versions, and items to type in before printing"
    )
    _choose_subgroups(workspace, validation)
    content = partial(report_html, workspace, current_validation(workspace))
    download("Download the report", content, f"{condition.name}-report.html", primary=True)


def _choose_subgroups(workspace: Workspace, validation: Validation) -> None:
    labels = [label for part in validation.parts for label in part_groupings(workspace, part)]
    key = workspace.key("reported")
    st.session_state[key] = chosen = [label for label in workspace.subgroups if label in labels]
    st.multiselect(
        "Subgroups to include. Their names are printed as they stand in your table.",
        list(dict.fromkeys(labels)),
        key=key,
        on_change=callback(workspace, _remember, key),
        placeholder="None",
        select_all=False,
        width=640,
    )
    shown = {label for part in validation.parts for label in _groupings(workspace, part)}
    if withheld := [label for label in chosen if label not in shown]:
        st.info(
            "Left out, since fewer than five patients could be told apart, alone or with another "
            f"of these: {plain('; '.join(withheld))}."
        )


def _remember(workspace: Workspace, key: str) -> None:
    workspace.subgroups = st.session_state.get(key, [])


def _groupings(workspace: Workspace, part: Part) -> dict[str, pd.Series]:
    found = part_groupings(workspace, part)
    chosen = {label: found[label] for label in workspace.subgroups if label in found}
    return disclosure.shareable_groupings(part.cohort, chosen)


def _shared_update(workspace: Workspace, reported: Cohort) -> Update | None:
    return workspace.update if disclosure.can_stand_beside(workspace.cohort, reported) else None


def report_html(workspace: Workspace, validation: Validation) -> str:
    """The report. Jinja escapes all but the tables and charts, which escape their own text."""
    validation = disclosure.shareable(validation)
    if validation.refusal:
        raise InputError(validation.refusal)
    condition, cohort = workspace.condition, validation.cohort
    matched = [field for field in cohort_fields(condition) if field.name in workspace.match]
    average = condition.load_model().average
    environment = Environment(
        loader=FileSystemLoader(_HERE), autoescape=True, undefined=StrictUndefined
    )
    return environment.get_template("report.html").render(
        condition=condition,
        cohort=cohort,
        workspace=workspace,
        basis=cohort.basis,
        matched=[(field.label, workspace.match[field.name]) for field in matched],
        absent=[field.label for field in condition.fields if field not in matched],
        flow=Markup(tables.flow_html(cohort, to_share=True)),
        censoring=cohort.follow_up and metrics.follow_up_method(cohort.follow_up),
        downloads=Markup(DOWNLOADS),
        case_mix=Markup(tables.case_mix_html(cohort, average)),
        parts=[_part(workspace, part) for part in validation.parts],
        threshold=metrics.threshold_text(validation.threshold),
        usual_threshold=validation.threshold == usual_threshold(condition),
        has_average=not isnan(average),
        models={name: _model(one) for name, one in tested_conditions(workspace).items()},
        update=_update(workspace, _shared_update(workspace, cohort)),
        seed=SEED,
        versions=_versions(),
        today=datetime.date.today(),
        disclaimer=DISCLAIMER,
        table_styles=Markup(STYLES),
        plotly=Markup(get_plotlyjs()),
    )


def _model(condition: Condition) -> dict[str, Any]:
    return {
        "condition": condition,
        "specification": _specification(condition, condition.load_model()),
    }


def _specification(condition: Condition, model: RiskModel) -> Markup:
    return Markup("<p>{}</p>").format(model.describe()) + Markup(in_full_html(condition, model))


def _part(workspace: Workspace, part: Part) -> dict[str, Any]:
    assessment = part.assessment
    summaries, summary = assessment.summaries(), assessment.summary()
    flagging = disclosure.can_show_threshold(part)
    rows: list[list[Cell]] = []
    for name in metrics.METRICS if flagging else metrics.OVERALL:
        label, others = metrics.METRICS[name].label, list(summaries)[1:]
        if any(metrics.measured(one, [name]) for one in summaries.values()):
            rows.append([label, *(metric_cell(one, name) for one in summaries.values())])
        if others and name in assessment.comparisons(others[0]):
            tests = [assessment.comparisons(other)[name] for other in others]
            rows.append(
                [f"{label} less the first model's", "–", *((t.difference, "+.3f") for t in tests)]
            )
            rows.append(["Paired test, p", "–", *(metrics.p_value(test.p) for test in tests)])
    drawn = overview_charts(disclosure.for_charts(part.cohort, assessment), to_share=True)
    caption = (
        f"Measures on {assessment.interval_basis}; 95% intervals; "
        f"flagging at {metrics.threshold_text(assessment.threshold)}"
    )
    if not flagging:
        caption += " sets apart too few patients for its measures to be shown"
    return {
        "title": part.title,
        "explanation": part.explanation,
        "model": assessment.first,
        "summary": summary,
        "figure": partial(metrics.figure_text, summary),
        "conclusions": assessment.conclusions,
        "reserved": assessment.reserved,
        "cautions": assessment.cautions,
        "metrics": Markup(table_html(["Measure", *summaries], rows, caption)),
        "charts": {TITLES[name]: _chart_html(chart, TITLES[name]) for name, chart in drawn.items()},
        "subgroups": [
            Markup(subgroups_html(part, *one)) for one in _groupings(workspace, part).items()
        ],
    }


def _update(workspace: Workspace, update: Update | None) -> dict[str, Any] | None:
    cohort = workspace.cohort
    if not update:
        return None
    model = load_model(update.files[update.recommended].encode(), workspace.condition)
    return {
        "design": wording.design(cohort, update),
        "recommendation": wording.recommendation(update),
        "cautions": [one for one in wording.cautions(cohort, update) if one not in cohort.notes],
        "basis": cohort.basis,
        "comparison": Markup(tables.comparison_html(cohort, update)),
        "expected": Markup(tables.expected_html(update)),
        "expected_note": EXPECTED,
        "charts": {
            title: _chart_html(chart, f"{title} after updating")
            for title, chart in update_charts(cohort, update, to_share=True).items()
        },
        "specification": _specification(workspace.condition, model),
        "version": VERSION,
    }


def _chart_html(chart: go.Figure, title: str) -> Markup:
    """A fixed size, since a printer does not wait for a chart to be redrawn."""
    chart.update_layout(
        _CHART_SIZE, font={"family": "system-ui, sans-serif", "size": 11}, title_font_size=10
    )
    drawn = chart.to_html({"staticPlot": True}, full_html=False, include_plotlyjs=False)
    return Markup(drawn + figure_buttons(title))


def _versions() -> list[str]:
    project = _HERE.parents[1] / "pyproject.toml"
    if project.exists():
        own = tomllib.loads(project.read_text(encoding="utf-8"))["project"]["version"]
    else:
        own = metadata.version("prognostica")
    installed = [found for name in _LIBRARIES for found in metadata.distributions(name=name)]
    libraries = [f"{library.name} {library.version}" for library in installed]
    return [f"Prognostica {own}", f"Python {platform.python_version()}", *libraries]
