"""The sampler topic: draw patients from the registry's table or a user's, and download them."""

from collections.abc import Iterator

import pandas as pd
import streamlit as st

from prognostica.components.frame import plain
from prognostica.components.methods.charts import bar_chart
from prognostica.components.methods.ibd_covid.sample import (
    EVIDENCE,
    OWN_FILE,
    OWN_TABLE,
    Sample,
    current_sample,
)
from prognostica.components.methods.topic import explain_gap, introduce
from prognostica.components.methods.uploads import kept_upload
from prognostica.components.plotting import show
from prognostica.data.errors import InputError
from prognostica.data.export import to_csv
from prognostica.data.published import ibd_covid as figures
from prognostica.models.papers.ibd_covid import paper, summary_file
from prognostica.models.papers.ibd_covid.registry import AGE, MEDICATION, SIZE, registry_summary
from prognostica.models.papers.ibd_covid.sampler import OUTCOME, OUTCOMES, summarise

_PREVIEW_ROWS = 200


def topic() -> None:
    """The sampler, live."""
    introduce(
        "Patients from a summary table",
        EVIDENCE,
        f"The paper had no patient records, so it made {SIZE:,}. Each simulated patient is given "
        "an outcome, and then each feature is drawn on its own from the registry's counts for "
        "that outcome. The topics on importance, regression, similarity and principal "
        "components analyse whatever you draw here.",
    )
    _sampler()
    explain_gap(
        f"The paper drew from a snapshot of about {figures.PAPER.size:,} cases, of which only "
        f"{len(figures.AGE_ROWS)} age rows are in hand. Unless you give a table, we draw from the "
        "registry's first "
        f"{figures.BRENNER.size} cases, who went to hospital more often. That table has "
        f"{len(registry_summary().counts[MEDICATION]) - 1} of the paper's {paper.MEDICATIONS} "
        "medications in hand, so everyone else is “other or none”.\n\n"
        "The sampler copies the table faithfully, but knows nothing of how features go together: "
        "among those with one outcome, a child has as many comorbidities as a pensioner. And "
        "drawing more patients adds no evidence. It only repeats the same cases more exactly."
    )


@st.fragment
def _sampler() -> None:
    _own_table()
    sample = current_sample()
    left, right = st.columns(2, gap="large")
    with left:
        _fidelity(sample)
    with right:
        sample.compare(_by_age(sample))
    numbered = sample.patients.set_axis(pd.RangeIndex(1, len(sample.patients) + 1))
    counter = "Simulated patient"
    while counter in numbered:
        counter += " number"
    table = numbered.reset_index(names=counter)
    preview = table.head(_PREVIEW_ROWS).astype(str)
    st.dataframe(preview, height=230, hide_index=True, alt="The first simulated patients")
    st.download_button(
        f"Download all {len(table):,} (CSV)",
        lambda: to_csv(table),
        "simulated_ibd_patients.csv",
        "text/csv",
        icon=":material/download:",
        on_click="ignore",
    )


def _own_table() -> None:
    with st.expander("Draw from your own summary table"):
        st.markdown(
            "Give one row for each level of each feature, lowest rank first, in the columns "
            "**feature**, **level**, **outpatient**, **recovered** (in hospital, and lived) and "
            "**died**. Use counts, or percentages with a **patients** column. The share with each "
            "outcome is taken from sex, or else from the first feature. Every feature must count "
            "the same patients. Up to "
            f"{summary_file.MAX_FEATURES} features of {summary_file.MAX_LEVELS} levels. The table "
            "stays in this session."
        )
        st.download_button(
            "Download the registry's table as an example",
            lambda: to_csv(summary_file.as_table(registry_summary())),
            "summary_table.csv",
            "text/csv",
            icon=":material/download:",
            on_click="ignore",
        )
        upload = kept_upload("Summary table (CSV or Excel)", OWN_FILE, max_upload_size=1)
        if upload:
            try:
                summary = summary_file.read_summary(upload.content, upload.name)
                st.session_state[OWN_TABLE] = summary, upload.name
            except InputError as error:
                st.error(plain(f"{error} The earlier table is still in use."))
        elif OWN_FILE not in st.session_state:
            # The user removed it. An empty box alone may be a file in the act of being replaced.
            st.session_state.pop(OWN_TABLE, None)


def _fidelity(sample: Sample) -> None:
    features = sample.summary.features
    feature = sample.choose("Feature", features, "feature", AGE if AGE in features else features[0])
    tables = {
        "The table": sample.summary.counts[feature],
        "Simulated": summarise(sample.patients[[feature, OUTCOME]]).counts[feature],
    }
    shares = {name: 1 - rows.iloc[:, 0] / rows.sum(axis=1) for name, rows in tables.items()}
    chart = bar_chart(pd.DataFrame(shares), "Hospitalised or died", sample.basis, ".0%")
    show(chart, "ibd_fidelity", "The share hospitalised at each level, in the table and the sample")


def _by_age(sample: Sample) -> Iterator[tuple[str, str, str]]:
    counts = summarise(sample.patients).counts[AGE]
    for start, (_, *published) in figures.AGE_ROWS.items():
        drawn = counts.loc[f"{start} to {start + 9}"]
        shares = [f"{drawn[outcome] / max(drawn.sum(), 1):.0%}" for outcome in OUTCOMES]
        yield (
            f"Aged {start} to {start + 9}: outpatient, recovered, died",
            ", ".join(f"{share}%" for share in published),
            ", ".join(shares) if drawn.any() else "None drawn",
        )
