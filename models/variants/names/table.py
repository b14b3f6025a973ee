"""A table's variants as the columns that the model and the reader of a scored file need."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from prognostica.data.values import first_true
from prognostica.models.core.condition import Conventions
from prognostica.models.variants.answer import Answer, Answers
from prognostica.models.variants.condition import ANSWER_FIGURES, ANSWERS, findings
from prognostica.models.variants.gene import Gene
from prognostica.models.variants.held_out import held_out_risk
from prognostica.models.variants.names.notes import against_reports, verdicts, withheld
from prognostica.models.variants.names.rows import name_columns, read_rows
from prognostica.models.variants.names.variant import Reading, Variant
from prognostica.models.variants.reference import AMINO_ACIDS
from prognostica.models.variants.score_table import ScoreTable, cells
from prognostica.models.variants.track_record import track_record

_NUMBERS = ("position", "mutant")
_Row = tuple[int, int, str, str, str, str, str, str, str]
_Place = tuple[str, str, str, str]
_INDEX = {"": -1} | {code: at for at, code in enumerate(AMINO_ACIDS)}


def derive(gene: Gene, values: pd.DataFrame, conventions: Conventions) -> pd.DataFrame:
    """`position` (0 if none), `mutant` (-1 unless missense), the findings and any `problem`."""
    readings, codes = read_rows(gene, values, conventions)
    places: dict[tuple, _Place] = {}
    answers, chosen = _answer(gene, readings)
    notes = [". ".join(answer.note) for answer in answers] + [""]
    rows = [_describe(one, places, notes[at]) for one, at in zip(readings, chosen, strict=True)]
    names = (*_NUMBERS, *findings(gene), "problem")
    columns = list(zip(*rows, strict=True)) or [()] * len(names)
    return pd.DataFrame(
        {
            name: (np.array(found, int) if name in _NUMBERS else pd.array(found, "str")).take(codes)
            for name, found in zip(names, columns, strict=True)
        }
        | name_columns(readings, codes)
        | _answer_columns(answers, np.array(chosen, int).take(codes)),
        index=values.index,
    )


def conclude(model: ScoreTable, values: pd.DataFrame) -> pd.DataFrame:
    """Each missense row's `verdict` with its note, `in_training` and `held_out_risk`."""
    at = cells(values)
    verdict = verdicts(model.risk[at], model.grey_zone)
    columns = {
        "verdict": verdict,
        "verdict_note": _verdict_notes(model, values, verdict),
        "in_training": first_true({"yes": model.in_training[at]}, "no"),
        "held_out_risk": held_out_risk(values, model),
    }
    return pd.DataFrame(columns, index=values.index)


def _verdict_notes(
    model: ScoreTable, values: pd.DataFrame, verdict: pd.api.extensions.ExtensionArray
) -> pd.api.extensions.ExtensionArray:
    """Any reports against the model's verdict, and its record. Blank where another stands."""
    cases = pd.DataFrame(
        {
            "verdict": verdict,
            "percent": np.rint(100 * model.risk[cells(values)]),
            "reported": values["reported_severity"].array,
            "replaced": values["verdict"].notna().array,
        }
    )
    codes = cases.groupby(list(cases), sort=False).ngroup().to_numpy()
    first, notes = pd.Series(codes).drop_duplicates().index, []
    for called, percent, reported, replaced in cases.iloc[first].to_numpy():
        said = against_reports(model.gene, called, Answer.severities(reported))
        said.append(track_record(model, called, percent / 100))
        notes.append("" if replaced else ". ".join(said))
    return pd.array(notes, "str").take(codes)


def _answer(gene: Gene, readings: list[Reading]) -> tuple[list[Answer], list[int]]:
    """The distinct answers, and each reading's place among them: -1 if it has no variant."""
    known = Answers(gene)
    places: dict[Hashable, int] = {}
    answers: list[Answer] = []
    chosen = []
    for reading in readings:
        at = places.setdefault(known.key(reading.variant), len(places)) if reading.variant else -1
        if reading.variant and at == len(answers):
            answers.append(known.answer(reading.variant))
        chosen.append(at)
    return answers, chosen


def _answer_columns(answers: list[Answer], chosen: np.ndarray) -> dict[str, object]:
    rows = [*(answer.cells() for answer in answers), (None,) * len(ANSWERS)]
    return {
        name: (np.array(found, float) if name in ANSWER_FIGURES else pd.array(found, "str")).take(
            chosen
        )
        for name, found in zip(ANSWERS, zip(*rows, strict=True), strict=True)
    }


def _unread(problem: str) -> _Row:
    return 0, -1, "", "", "", "", "", "", problem


def _describe(reading: Reading, places: dict[tuple, _Place], note: str) -> _Row:
    variant = reading.variant
    if variant is None:
        return _unread(reading.problem)
    # The substitutions at one residue share all but their names.
    key = (variant.position, variant.bases) if variant.mutant else variant[1:]
    effect, domain, exon, problem = places.get(key) or places.setdefault(key, _place(variant))
    if reading.remark:
        note = f"{reading.remark}. {note}" if note else reading.remark
    position, mutant = variant.position, _INDEX[variant.mutant]
    return position, mutant, variant.hgvs, variant.legacy, effect, domain, exon, note, problem


def _place(variant: Variant) -> _Place:
    if reason := withheld(variant):
        problem = f"variant: no risk, since {reason}"
    else:
        problem = "" if variant.mutant else f"variant: {variant.noun}, which gets no missense score"
    exons = " and ".join(map(str, variant.exons))
    if variant.structural and variant.exons:
        exons = variant.structural.place.partition(" ")[2]
    domain = variant.gene.domain_of(variant.position).name if variant.position else ""
    return variant.class_name, domain, exons, problem
