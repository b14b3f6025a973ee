"""Step 2: every row's risk, interval and main drivers, or its problem."""

from functools import partial

import pandas as pd
import streamlit as st

from prognostica.components.cohort.files import download_table
from prognostica.components.cohort.steps import go_to, ready
from prognostica.components.cohort.workspace import Workspace, model_file
from prognostica.components.frame import evidence_badge, plain
from prognostica.components.loading import active_model
from prognostica.components.result import NO_INTERVAL
from prognostica.data.fields import Kind
from prognostica.data.problems import lending_rows
from prognostica.models.core.condition import Condition
from prognostica.models.core.model import RiskModel
from prognostica.models.core.scoring import Scores, not_counted, score_rows
from prognostica.models.validation.cohort import PATIENT_ID

SHOWN_ROWS = 20_000
_PERCENTAGES = {"risk": "Risk", "risk_low": "Low", "risk_high": "High"}


def draw(condition: Condition) -> None:
    """The scores, to read and to download."""
    workspace = ready(condition, outcome=False)
    if not workspace:
        return
    model, table = active_model(condition), workspace.table
    usable, count = int(workspace.rows.usable.sum()), len(table.cells) - len(lending_rows(table))
    st.header(plain(condition.outcome.label), anchor=False)
    evidence_badge(model.evidence)
    whom = "simulated rows" if workspace.simulated else "rows"
    others = " Each of the others has its problem." if usable < count else ""
    st.markdown(f"**{usable:,} of {count:,} {whom} have a risk.**{others}")
    if absent := [condition.input(n).label for n in model.inputs if n not in workspace.match]:
        names = plain("; ".join(absent))
        st.info(f"No column, so taken as unknown: {names}.")
    if ignored := [field.label for field in not_counted(condition, model, workspace.match)]:
        st.caption(f"Read, but not counted in the risk: {plain('; '.join(ignored))}.")
    with st.spinner("Scoring"):
        scores = workspace.latest(
            "scores", model_file(condition), partial(_score, workspace, model)
        )
    with st.container(horizontal=True):
        download_table(
            "Scores",
            partial(scores.beside, workspace.written),
            f"{condition.name}-scores",
            workspace.written,
        )
        if workspace.has_outcome:
            go_to("validate", "Next: validate")
    _show(workspace, scores)
    notes = [
        "Low and High bound the 95% interval." if model.has_interval else f"{NO_INTERVAL}.",
        "Drivers are the findings that moved each risk most, in percentage points.",
        "Downloads keep your rows and columns as they were, and add risks from 0 to 1.",
    ]
    if count > SHOWN_ROWS:
        notes.append(f"The first {SHOWN_ROWS:,} rows are shown; downloads have them all.")
    if (limit := model.quick_to_explain) and usable > limit:
        notes.append(
            f"This model is slow to explain, so only the first {limit:,} risks have drivers. For "
            "all, save the model and run `prognostica score` with `--model` and `--explain`."
        )
    st.caption(" ".join(notes))


def _score(workspace: Workspace, model: RiskModel) -> Scores:
    condition, rows = workspace.condition, workspace.rows
    return score_rows(condition, rows, model, explain=True, at_most=model.quick_to_explain)


def _show(workspace: Workspace, scores: Scores) -> None:
    table, results = workspace.table, scores.results.head(SHOWN_ROWS)
    shown = pd.DataFrame({"Row": table.lines[:SHOWN_ROWS]})
    if PATIENT_ID.name in workspace.match:
        shown[PATIENT_ID.label] = table.cells[workspace.match[PATIENT_ID.name]]
    listed, subject = workspace.condition.listed, workspace.condition.fields[0]
    if subject.kind is Kind.TEXT:
        # The name as it was understood, or else as it was written, comes before the risk.
        name, label = next(iter(listed.items()))
        written = workspace.rows.values[subject.name]
        shown[label] = results[name].where(results[name].fillna("") != "", written)
    for name, label in _PERCENTAGES.items():
        if name != "risk" and results[name].isna().all():
            continue
        # No risk is shown as a certainty.
        shown[label] = (100 * results[name]).clip(0.1, 99.9)
    barred = results["problem"] != ""
    reason = "Main drivers, or the problem" if barred.any() else "Main drivers"
    shown[reason] = results["problem"].where(barred, results.get("main_drivers"))
    shown = shown.assign(**{label: results[n] for n, label in listed.items() if label not in shown})
    percent = st.column_config.NumberColumn(format="%.1f%%", width=70)
    widths = {"Row": st.column_config.Column(width=50), reason: st.column_config.Column(width=420)}
    shown = shown.drop(index=lending_rows(table), errors="ignore")
    st.dataframe(
        shown,
        hide_index=True,
        height="content" if len(shown) < 8 else 300,
        placeholder="",
        column_config=dict.fromkeys(_PERCENTAGES.values(), percent) | widths,
        alt="Each row's risk, interval and drivers, or its problem",
    )
