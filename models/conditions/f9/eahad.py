"""EAHAD's patients, as one entry for each DNA change and one label for each protein change."""

from pathlib import Path

import numpy as np
import pandas as pd

from prognostica.data.errors import InputError
from prognostica.data.sources import source_path
from prognostica.models.conditions.f9.gene import F9
from prognostica.models.conditions.f9.paper_data import substitutions
from prognostica.models.variants.labels import CLASSES, NOT_REPORTED
from prognostica.models.variants.names import read_variant

_COLUMNS = {
    **{"cDNA_variant": "cdna", "Protein_change": "protein", "Variant_effect": "effect"},
    **{"FIX_activity": "activity", "FIX_antigen": "antigen", "Inhibitors": "inhibitor"},
    **{"Severity": "severity", "Reference": "reference"},
}


def read_cases(path: Path | None = None) -> pd.DataFrame:
    """One row for each patient. `grade` is an index into CLASSES, and `inhibitor` 1 or 0."""
    path = path or source_path(F9.reported_in.source_file)
    try:
        cases = pd.read_csv(path, usecols=list(_COLUMNS), dtype=str).rename(columns=_COLUMNS)
    except (ValueError, EOFError) as error:
        wanted = ", ".join(_COLUMNS)
        raise InputError(f"{path.name} is not a CSV file of EAHAD's cases: {wanted}.") from error
    return cases.assign(
        grade=cases["severity"].str.lower().map({name: at for at, name in enumerate(CLASSES)}),
        inhibitor=cases["inhibitor"].str.upper().map({"YES": 1, "NO": 0}),
        year=cases["reference"].str.extract(r"\(((?:19|20)\d\d)")[0].astype(float),
    )


def read_labels() -> pd.DataFrame:
    """A variant is `severe` when most of its graded patients are, and unlabelled in a tie."""
    cases = read_cases().query("effect == 'Missense'").dropna(subset="grade")
    by_change = substitutions(cases, "protein").groupby(["position", "mutant"])
    labels = _summed_up(by_change).reset_index()
    return labels.assign(
        reports=labels["patients"],
        severe=np.select([labels["mildest"] == 2, labels["worst"] < 2], [1, 0], np.nan),
        datable=labels["year"].notna(),
    )


def read_entries(path: Path) -> pd.DataFrame:
    """Each DNA change, with the severity of its middle patient and all of them in `cases`."""
    by_change = read_cases(path).groupby("cdna")
    if not len(by_change):
        raise InputError(f"{path.name} lists no cases.")
    entries = _summed_up(by_change)
    middle = entries[["mildest", "worst"]].to_numpy()
    counts = [by_change["grade"].agg(list), *(by_change[n].agg(list) for n in _LEVELS)]
    entries = entries.assign(
        protein=by_change["protein"].first().fillna(""),
        severity=[_named(*grades) for grades in middle],
        inhibitor=by_change["inhibitor"].max().map({1: "yes", 0: "no"}).fillna(NOT_REPORTED),
        comments="",
        pubmed="",
        cases=[_in_words(*patients) for patients in zip(*counts, strict=True)],
    ).reset_index()
    # Where a row's two names disagree, its patients go by the protein name, as in the labels.
    agree = list(map(_agree, entries["cdna"], entries["protein"]))
    return entries.assign(cdna=entries["cdna"].where(agree, ""))


def _agree(cdna: str, protein: str) -> bool:
    first, second = (read_variant(F9, name, "hgvs").variant for name in (cdna, protein))
    return bool(first and (not second or first.hgvs == second.hgvs))


def _summed_up(patients: pd.api.typing.DataFrameGroupBy) -> pd.DataFrame:
    """`mildest` and `worst` are the two middle patients' grades, and -1 if none is graded."""
    grade = patients["grade"]
    middle = {
        name: grade.quantile(0.5, interpolation=side).fillna(-1).astype(int)
        for name, side in (("mildest", "lower"), ("worst", "higher"))
    }
    return patients.agg(
        grade=("grade", "mean"), patients=("grade", "count"), year=("year", "min")
    ).assign(**middle)


def _named(mildest: int, worst: int) -> str:
    return (
        "/".join(dict.fromkeys((CLASSES[mildest], CLASSES[worst]))) if worst >= 0 else NOT_REPORTED
    )


_LEVELS = {"activity": "Factor IX activity", "antigen": "Antigen"}


def _in_words(grades: list[float], *levels: list[object]) -> str:
    counts = [f"{grades.count(at)} {name}" for at, name in enumerate(CLASSES)]
    if ungraded := int(np.isnan(grades).sum()):
        counts.append(f"{ungraded} ungraded")
    said = f"{len(grades)} patient{'s' * (len(grades) > 1)}: {', '.join(counts)}"
    return ". ".join([said, *map(_level_in_words, _LEVELS.values(), levels)])


def _level_in_words(name: str, cells: list[object]) -> str:
    """Only a number or "<1" has a rank. Ranges, and other limits, are left out."""
    texts = [str(cell).replace("<0.1", "<1") for cell in cells]
    known = [text for text in texts if text == "<1" or text.replace(".", "", 1).isdecimal()]
    if not known:
        return f"{name} not given"
    known.sort(key=lambda text: 0.999 if text == "<1" else float(text))
    if len(known) == 1:
        return f"{name} {known[0]}% in 1"
    middle = " to ".join(dict.fromkeys((known[(len(known) - 1) // 2], known[len(known) // 2])))
    spread = f" (range {known[0]} to {known[-1]})" * (known[0] != known[-1])
    return f"{name}: median {middle}%{spread} in {len(known)}"
