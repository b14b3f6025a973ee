"""The calculator's two halves: the variant with its reported cases, and the result."""

from dataclasses import dataclass
from pathlib import Path
from typing import cast

import streamlit as st

from prognostica.components import result
from prognostica.components.frame import evidence_badge, fetch_button
from prognostica.components.loading import active_model
from prognostica.components.summary import summary_html, take_away
from prognostica.components.variants.entry import Entered, offer_choices, variant_entry
from prognostica.components.variants.identity import identity
from prognostica.components.variants.other_classes import (
    class_evidence,
    class_facts,
    class_html,
    class_title,
)
from prognostica.components.variants.prediction import Prediction, predict, prediction_html
from prognostica.components.variants.reports import find_reports, reported_line, reports_html
from prognostica.components.variants.substitutions import substitutions_html
from prognostica.components.viewer import residue_view
from prognostica.models.conditions.f8.champ import SOURCE
from prognostica.models.conditions.f8.condition import CONDITION
from prognostica.models.conditions.f8.reported.entries import Reports
from prognostica.models.variants.names import Variant, notes
from prognostica.models.variants.ranking import offered
from prognostica.models.variants.score_table import ScoreTable

STYLE = f"<style>{Path(__file__).with_name('styles.css').read_text(encoding='utf-8')}</style>"
_SPELLINGS = (
    ("cDNA", "c.6506G>A or NM_000132.4:c.6506G>A"),
    ("Protein", "p.Arg2169His, p.(Arg2169His) or R2169H"),
    ("Legacy protein", "Arg2150His or R2150H"),
    ("Named, not scored", "c.3637delA, IVS5+5G>A, R2166X or Inv22"),
)


@dataclass(frozen=True)
class Case:
    """A variant that was read, with all that is known of it."""

    entered: Entered
    variant: Variant
    reports: Reports | None
    prediction: Prediction | None


@st.fragment
def variant_calculator() -> None:
    """The input and all that follows from it."""
    table = offered(cast(ScoreTable, active_model(CONDITION)))
    inputs, outputs = st.columns([9, 11], gap="medium")
    with inputs:
        entered = variant_entry()
        offer_choices(entered.reading)
        case = _look_up(entered, table)
        if case:
            _show_evidence(case)
    with outputs, st.container(border=True):
        _show_result(case, table)
    if case:
        subject = case.variant.hgvs or case.variant.effect
        take_away(CONDITION, note_line(case), lambda: printable(case), subject)
        _show_residue(case)


def _look_up(entered: Entered, table: ScoreTable) -> Case | None:
    """The reports and, for a change that is scored, the prediction."""
    variant = entered.reading.variant
    if variant is None:
        return None
    reports = find_reports(variant)
    reported = [entry.severity for entry in reports.same] if reports else []
    prediction = predict(variant, table, reported) if notes.is_scored(variant) else None
    return Case(entered, variant, reports, prediction)


def _show_evidence(case: Case) -> None:
    """What was understood, then what has been reported."""
    reading = case.entered.reading
    remark = [f"{reading.remark}."] if reading.remark and not reading.choices else []
    st.html(
        f'<div class="pg-result f8-identity">{result.facts_html(identity(case.variant))}'
        f"{result.notes_html(remark)}{reports_html(case.variant, case.reports)}</div>"
    )
    if case.reports is None:
        fetch_button("Fetch the CHAMP list", [SOURCE], key="fviii.fetch")


def _show_result(case: Case | None, table: ScoreTable) -> None:
    """The score or the class; with no variant, what can be entered."""
    if case:
        st.html(f'<div class="pg-result f8-scored">{_result_html(case)}</div>')
        return
    evidence_badge(table.evidence)
    st.markdown(f"{CONDITION.question}\n\nEnter one variant as the report gives it:")
    st.html(result.facts_html(_SPELLINGS) + result.notes_html(CONDITION.caveats))


def _show_residue(case: Case) -> None:
    """The other substitutions at the residue, and its place in the structure."""
    if case.prediction is None:
        return
    substitutions, structure = st.columns([9, 11], gap="medium")
    bars = substitutions_html(case.prediction, case.reports)
    substitutions.html(f'<div class="pg-result f8-scored">{bars}</div>')
    with structure:
        st.html('<h2 class="f8-title">The residue in 3D</h2>')
        residue_view(case.variant.position, case.prediction.table, key="fviii.residue")


def note_line(case: Case) -> str:
    """The result in one line, with every caution that belongs to it."""
    variant, prediction = case.variant, case.prediction
    names = ", ".join(dict.fromkeys(filter(None, (variant.cdna, variant.hgvs))))
    legacy = f" (legacy {variant.legacy})" if variant.legacy else ""
    remark = case.entered.reading.remark
    parts = [f"F8 {names or variant.effect}{legacy}.", remark and f"{remark}."]
    parts.append(reported_line(case.reports))
    if prediction is None:
        said = (class_title(variant), *notes.cautions(variant), *class_facts(variant))
        parts += [f"{text}." for text in said]
    else:
        parts += [
            f"If it causes haemophilia A, chance that it is severe: "
            f"{result.percent(prediction.risks['risk'])} "
            f"(95% interval {result.interval_text(prediction.risks)}); "
            f"{prediction.verdict.lower()}.",
            *(f"{caution}." for caution in prediction.cautions),
            prediction.table.evidence.label,
        ]
    return " ".join(filter(None, parts)).removesuffix(".") + " (Prognostica; not a medical device)."


def printable(case: Case) -> str:
    """One page: the input, the reported cases, then the result."""
    entered, prediction = case.entered, case.prediction
    inputs = [("As typed", entered.text), ("Protein numbering", entered.numbering)]
    inputs += identity(case.variant)
    if entered.reading.remark:
        inputs.append(("Note", entered.reading.remark))
    body = reports_html(case.variant, case.reports) + _result_html(case)
    evidence = prediction.table.evidence if prediction else class_evidence(case.variant)
    return summary_html(
        CONDITION, evidence, inputs, f'{STYLE}<div class="pg-result f8-scored">{body}</div>'
    )


def _result_html(case: Case) -> str:
    if case.prediction is None:
        return class_html(case.variant)
    return prediction_html(case.prediction)
