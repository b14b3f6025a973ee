"""The paper's cleaning rules, applied to an example or to the user's own export."""

import pandas as pd
import streamlit as st

from prognostica.components import address
from prognostica.components.frame import plain
from prognostica.components.methods.hemaclass.common import built
from prognostica.components.methods.topic import beside, explain_gap, introduce, real, text_table
from prognostica.components.methods.uploads import kept_upload
from prognostica.data.errors import InputError
from prognostica.data.export import to_csv
from prognostica.data.published import hemaclass as paper
from prognostica.data.tables import read_table
from prognostica.models.papers.hemaclass.cleaning import FIELDS, MAX_REPORTS, Cleaned, clean_reports
from prognostica.models.papers.hemaclass.example import example_export
from prognostica.models.variants.names.variant import Numbering

_NUMBERINGS: dict[str, Numbering] = {"Work it out": None, "HGVS": "hgvs", "Legacy": "legacy"}
_ROWS_SHOWN = 1000


def topic() -> None:
    """The rules at work, then the paper's cleaned set."""
    counts = built("descriptives", "features")
    variants, complete = counts["variants"], counts["complete"]
    introduce(
        "Cleaning case reports",
        real("Real patients: the paper's cleaned variants"),
        "Case reports give factor VIII activity as numbers, ranges and limits such as “<1”. The "
        "paper keeps a report only if it points to one class: severe below 1% of normal, "
        "moderate from 1% to 5%, and mild above.",
    )
    beside(
        [
            ("Reports before cleaning", f"{paper.REPORTS:,}", "The export is not in hand"),
            ("Variants kept", f"{paper.VARIANTS}", f"{sum(variants.values())}"),
            ("Residues", f"{paper.POSITIONS}", f"{sum(counts['positions'].values())}"),
            (
                "Mild, moderate and severe",
                ", ".join(map(str, paper.BY_SEVERITY.values())),
                ", ".join(str(variants[name]) for name in paper.BY_SEVERITY),
            ),
            (
                "With every feature",
                " + ".join(map(str, paper.COMPLETE.values())),
                f"{sum(complete.values())}",
            ),
        ],
        ours=("Counted in the paper's data",),
    )
    _workbench()
    explain_gap(
        "The authors released their cleaned variants but not the export, so the counts above "
        "check their result, not these rules. Where the text leaves room, we remove a report "
        "that lacks either an activity or an inhibitor status, and call two assays discrepant "
        "when they give different classes. The paper reads “>5” as 5, which would make a mild "
        "case moderate: we keep the number and call it mild. We follow it in reading “<10” and "
        "“<11” as mild, although such a patient could be severe, and mark each one.\n\n"
        f"One rule seems to be unstated. Of the {counts['shared_residues']} residues with several "
        f"variants in the paper's data, {counts['mixed_residues']} have both a severe and a "
        "non-severe one. Knowing the residue therefore gives the answer away, which matters "
        "when the classifiers are tested. We do not remove such residues from your export.",
        "What can and cannot be reproduced",
    )


@st.fragment
def _workbench() -> None:
    st.subheader("Try the rules", anchor=False)
    left, right = st.columns([3, 2])
    with left:
        upload = kept_upload(
            "Your export of case reports (CSV or Excel)",
            "cleaning_export",
            help="It needs a variant or protein change column, and one_stage or chromogenic "
            "activity in % of normal. Severity and inhibitor columns are optional. Up to "
            f"{MAX_REPORTS:,} rows. The file stays in this session and is never saved.",
        )
    numbering = address.one_of(
        right.segmented_control,
        "Numbering of protein names",
        _NUMBERINGS,
        "numbering",
        required=True,
        help="Legacy numbers are 19 lower than HGVS. A name that fits both is never guessed.",
    )
    try:
        table = read_table(upload.content, upload.name, FIELDS) if upload else example_export()
        cleaned = clean_reports(table, _NUMBERINGS[numbering])
    except InputError as error:
        st.error(plain(str(error)))
        return
    _show(cleaned, "Your export" if upload else "An example of invented reports")


def _show(cleaned: Cleaned, title: str) -> None:
    kept, audit = cleaned.kept, cleaned.audit
    classes = kept.groupby("variant")["severity"].nunique()
    conflicts = f" Variants whose reports differ in class: {(classes > 1).sum():,}."
    st.markdown(
        f"**{title}: {len(kept):,} of {len(audit):,} kept.** Distinct variants: {len(classes):,}."
        + (conflicts if (classes > 1).any() else "")
    )
    st.dataframe(audit.head(_ROWS_SHOWN), hide_index=True, alt="Each report with its verdict")
    notes = list(cleaned.table.notes)
    if len(audit) > _ROWS_SHOWN:
        notes.append(f"The first {_ROWS_SHOWN:,} rows are shown. The downloads hold them all.")
    if notes:
        st.caption(plain(" ".join(notes)))
    with st.container(horizontal=True):
        for label, rows, name in (
            ("Download the kept reports", kept, "kept-reports.csv"),
            ("Download every verdict", audit, "verdicts.csv"),
        ):
            st.download_button(
                label, to_csv(rows), name, "text/csv", on_click="ignore", icon=":material/download:"
            )
    left, right = st.columns(2, gap="large")
    with left:
        removed = pd.DataFrame(cleaned.removed.items(), columns=["Rule, in order", "Removed"])
        text_table(removed, "Reports removed by each rule")
    with right:
        absent = "Not in the file"
        columns = [(item.label, plain(cleaned.match.get(item.name, absent))) for item in FIELDS]
        text_table(pd.DataFrame(columns, columns=["Input", "Column"]), "The columns that were read")
