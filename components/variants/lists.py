"""Several variants at once: a pasted list or a file, as a table and as a report for each sample."""

import io
import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import pandas as pd
import streamlit as st

from prognostica.components.cohort.files import download, download_table, upload
from prognostica.components.frame import plain
from prognostica.components.result import interval_text, percent
from prognostica.components.variants.entry import Entered
from prognostica.components.variants.samples import samples_of, zipped
from prognostica.data.columns import match_columns
from prognostica.data.errors import InputError
from prognostica.data.tables import MAX_BYTES, Table, read_table
from prognostica.models.core.condition import Condition, Conventions
from prognostica.models.core.model import RiskModel
from prognostica.models.core.scoring import Scores, score_table
from prognostica.models.variants.gene import Gene
from prognostica.models.variants.names import read_variant

MAX_ROWS = 5000
_MOST_BUTTONS = 8
_GUIDE = (
    "Each figure describes an affected male, not a carrier. A download gives each inhibitor "
    "figure's population and source."
)
_LINES = r"[^\r\n]+"


class _File(NamedTuple):
    name: str
    content: bytes
    tables: dict[tuple, Table]
    """As read under each choice of conventions, since a large VCF takes seconds."""


def listed_in(gene: Gene, entered: Entered) -> list[str]:
    """The names of a list that was pasted into the box for one, which loses its line breaks."""
    if entered.reading.variant:
        return []
    for names in (re.split(r"[,;]\s+", entered.text), re.findall(r"[^\s,;]+", entered.text)):
        # Every part must stand alone, or a word could be parted from the name that it qualifies.
        readings = [read_variant(gene, name, build=entered.build) for name in names[:MAX_ROWS]]
        if len(names) > 1 and all(one.variant or one.choices for one in readings):
            changes = [one.variant for one in readings if one.variant]
            is_pair = len(names) == 2 and len({bool(change.cdna) for change in changes}) == 2
            # A cDNA name beside a protein name is one variant whose names disagree.
            return [] if is_pair or "[" in entered.text else names
    return []


def show_names(condition: Condition, model: RiskModel, names: list[str], entered: Entered) -> None:
    """The table of a list of names."""
    table = Table.from_rows([{"variant": name} for name in names])
    _show(condition, model, lambda: table, entered.conventions, "list")


def list_entry(condition: Condition, model: RiskModel, entered: Entered) -> None:
    """Ask for a list or a file, and show its results."""
    state, key = st.session_state, f"{condition.name}.list"
    held = f"{key}.file"

    def keep(content: bytes, name: str) -> None:
        state.update({held: _File(name, content, {}), key: ""})

    with st.expander("A list, or a VCF", icon=":material/list:"):
        pasted, uploaded = st.columns(2, gap="medium")
        text = pasted.text_area(
            "Paste one name on each line",
            key=key,
            on_change=lambda: state.pop(held, None),
            persist_state="session",
        )
        with uploaded:
            label = "Or open a VCF, a table, or an export of VEP, ANNOVAR or ClinVar"
            upload(label, f"{key}.upload", None, MAX_BYTES, keep)
        if file := state.get(held):
            st.markdown(f"**{plain(file.name)}**")
            read = partial(_read, condition, file, entered.conventions)
            _show(condition, model, read, entered.conventions, "file")
        elif text.strip():
            table = Table.from_rows(
                [{"variant": line.strip()} for line in re.findall(_LINES, text) if line.strip()]
            )
            _show(condition, model, lambda: table, entered.conventions, "pasted")


def _read(condition: Condition, file: _File, conventions: Conventions) -> Table:
    if (choice := tuple(conventions.items())) not in file.tables:
        own = condition.read_file and condition.read_file(io.BytesIO(file.content), conventions)
        file.tables[choice] = own or read_table(file.content, file.name, condition.inputs)
    return file.tables[choice]


def _show(
    condition: Condition,
    model: RiskModel,
    read: Callable[[], Table],
    conventions: Conventions,
    source: str,
) -> None:
    try:
        table = read()
        if len(table.cells) > MAX_ROWS:
            raise InputError(f"For more than {MAX_ROWS:,} rows, use Your patients.")
        match = match_columns(list(table.cells), condition.inputs)
        scores = score_table(condition, table, model, match, conventions)
        samples = (
            samples_of(condition, model, table, match, conventions) if source == "file" else []
        )
    except InputError as error:
        st.warning(f"**No result.** {plain(str(error))}", icon=":material/block:")
        return
    st.dataframe(
        _shown(table, scores),
        hide_index=True,
        placeholder="",
        alt="Each variant's names and result, or its problem",
    )
    st.caption(
        plain(" ".join((*table.notes, _GUIDE, f"{model.evidence.label}.", *condition.caveats[:1])))
    )
    with st.container(horizontal=True):
        for sample in samples if len(samples) <= _MOST_BUTTONS else ():
            report = partial(sample.report_html, condition, model)
            download(
                f"Report for {plain(sample.file_name.removesuffix('.html'))}",
                report,
                sample.file_name,
                primary=True,
            )
        if len(samples) > 1:
            archive = partial(zipped, samples, condition, model)
            download("All reports (ZIP)", archive, f"{condition.name}-reports.zip")
        label = {"list": "List", "pasted": "Table", "file": "Results"}[source]
        download_table(label, partial(scores.beside, table), f"{condition.name}-scores")


def _shown(table: Table, scores: Scores) -> dict[str, list[str]]:
    results = scores.results
    rows = results.to_dict("records")
    shown = {
        name.title(): table.cells[name].tolist()
        for name in ("sample", "zygosity")
        if name in table.cells
    }
    written = scores.rows.values["variant"].fillna("")
    shown["Variant"] = [
        row["cdna"] or row["hgvs"] or text for row, text in zip(rows, written, strict=True)
    ]
    shown["Protein"] = [row["hgvs"] if row["hgvs"] != row["cdna"] else "" for row in rows]
    shown["Class"] = results["variant_class"].tolist()
    shown["Severe (95% interval)"] = [
        "" if row["problem"] else f"{percent(row['risk'])} ({interval_text(row)})" for row in rows
    ]
    for name, label in {"class_risk": "Severe in its class", "inhibitor_risk": "Inhibitor"}.items():
        if name in results:
            shown[label] = ["" if pd.isna(risk) else percent(risk) for risk in results[name]]
    shown["Verdict"] = results["verdict"].fillna("").tolist()
    shown["Problem or note"] = [
        ". ".join(filter(None, (row["problem"].removeprefix("variant: "), row["variant_note"])))
        for row in rows
    ]
    return shown
