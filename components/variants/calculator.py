"""A gene's calculator: its input, and what it draws around the result."""

from functools import partial
from html import escape
from typing import cast

import streamlit as st

from prognostica.components import result
from prognostica.components.calculator import Answer, NoResult, calculator_frame
from prognostica.components.frame import evidence_html, fetch_button
from prognostica.components.variants.account import STYLE, VariantResult, look_up
from prognostica.components.variants.entry import box_key, offer_choices, variant_entry
from prognostica.components.variants.lists import list_entry, listed_in, show_names
from prognostica.components.variants.reports import read_ahead
from prognostica.components.variants.substitutions import substitutions_html
from prognostica.components.viewer import residue_view
from prognostica.data.errors import InputError
from prognostica.data.sources import has_source
from prognostica.models.core.condition import Condition
from prognostica.models.core.model import RiskModel
from prognostica.models.variants.answer import clinical_facts
from prognostica.models.variants.gene import Gene
from prognostica.models.variants.names import read_variant
from prognostica.models.variants.names.equivalents import genomic_name
from prognostica.models.variants.ranking import offered
from prognostica.models.variants.score_table import ScoreTable


def variant_calculator(condition: Condition, gene: Gene) -> None:
    """The whole page."""
    st.html(STYLE)
    calculator_frame(condition, partial(_ask_variant, gene), gene.reported_in.introduction)
    read_ahead(gene)


def _ask_variant(gene: Gene, condition: Condition, model: RiskModel) -> Answer:
    table = offered(cast(ScoreTable, model))
    field = condition.input("variant")
    entered = variant_entry(table.gene, field)
    lists = partial(list_entry, condition, model, entered)
    meaning = f"<p>{escape(condition.question)}</p>{evidence_html(table.evidence)}"
    if names := listed_in(gene, entered):
        listed = NoResult(f"<div><b>{len(names):,} variants</b> are listed below.</div>", meaning)
        return Answer(listed, partial(show_names, condition, model, names, entered), lists)
    offer_choices(gene, entered.reading)
    spellings = partial(_what_to_enter, condition, table)
    if problem := entered.reading.problem:
        refusal = NoResult.refusal([f"{field.label}: {problem}"], meaning, [box_key(gene)])
        return Answer(refusal, spellings, lists)
    if entered.reading.variant is None:
        prompt = f"<div>Enter <b>{gene.a_variant}</b> to see a result, or try an example.</div>"
        return Answer(NoResult(prompt, meaning), spellings, lists)
    try:
        case = look_up(condition, entered, entered.reading.variant, table)
    except InputError as error:
        return Answer(NoResult.refusal([str(error)], meaning, ()), spellings)
    _show_evidence(case)

    def under_note() -> None:
        lists()
        _show_residue(case)

    return Answer(case, under_note=under_note)


def _show_evidence(case: VariantResult) -> None:
    """What was understood, then what has been reported."""
    st.html(case.evidence_html())
    gene = case.variant.gene
    database, key = gene.reported_in, f"{case.condition.name}.fetch"
    files = [database.source_file, *database.reference_files, clinical_facts(gene).consensus_file]
    if missing := [file for file in files if file and not has_source(file)]:
        what = f"the {database.acronym} list" if case.reports is None else "the remaining sources"
        fetch_button(f"Fetch {what}", missing, key=key)


def _what_to_enter(condition: Condition, table: ScoreTable) -> None:
    names = table.gene.example_names
    example = read_variant(table.gene, names.as_cdna).variant
    spellings = (
        ("cDNA", f"{names.as_cdna} or {table.gene.transcript}:{names.as_cdna}"),
        ("Protein", f"{names.as_protein}, p.({names.as_protein[2:]}) or {names.in_one_letter}"),
        ("Legacy protein", f"{names.as_legacy} or {names.legacy_in_one_letter}"),
        ("Genomic", genomic_name(example, "GRCh38") if example else ""),
        ("Other classes", names.unscored_names),
    )
    st.html(
        '<h2 class="variant-title">Name it as the report does</h2>'
        f"{result.facts_html(spellings)}{result.notes_html(condition.caveats)}"
    )


def _show_residue(case: VariantResult) -> None:
    """The other substitutions at the residue, and its place in the structure."""
    if case.prediction is None:
        return
    substitutions, structure = st.columns([9, 11], gap="medium")
    bars = substitutions_html(case.prediction, case.reports)
    substitutions.html(f'<div class="pg-result variant-scored">{bars}</div>')
    with structure:
        st.html('<h2 class="variant-title">The residue in 3D</h2>')
        residue_view(
            case.variant.position, case.prediction.table, key=f"{case.condition.name}.residue"
        )
