"""A table's variants as the columns that the model and the reader of a scored file need."""

import numpy as np
import pandas as pd

from prognostica.data.values import first_true
from prognostica.models.core.condition import Conventions
from prognostica.models.variants.condition import findings
from prognostica.models.variants.gene import Gene
from prognostica.models.variants.held_out import held_out_risk
from prognostica.models.variants.names.notes import cautions, verdicts, withheld
from prognostica.models.variants.names.rows import name_columns, read_rows
from prognostica.models.variants.names.variant import Reading, Variant
from prognostica.models.variants.ranking import known_instead
from prognostica.models.variants.reference import AMINO_ACIDS
from prognostica.models.variants.reported.shares import class_shares
from prognostica.models.variants.score_table import ScoreTable, cells

_NUMBERS = ("position", "mutant")
_Row = tuple[int, int, str, str, str, str, str, str, str]
_Place = tuple[str, str, str, str, str]
_INDEX = {"": -1} | {code: at for at, code in enumerate(AMINO_ACIDS)}


def derive(gene: Gene, values: pd.DataFrame, conventions: Conventions) -> pd.DataFrame:
    """`position` (0 if none), `mutant` (-1 unless missense), the findings and any `problem`."""
    readings, codes = read_rows(gene, values, conventions)
    places: dict[tuple, _Place] = {}
    rows = [_describe(reading, places) for reading in readings]
    names = (*_NUMBERS, *findings(gene), "problem")
    columns = list(zip(*rows, strict=True)) or [()] * len(names)
    return pd.DataFrame(
        {
            name: (np.array(found, int) if name in _NUMBERS else pd.array(found, "str")).take(codes)
            for name, found in zip(names, columns, strict=True)
        }
        | name_columns(readings, codes),
        index=values.index,
    )


def conclude(model: ScoreTable, values: pd.DataFrame) -> pd.DataFrame:
    """Each missense row's `verdict`, whether it was `in_training`, and its `held_out_risk`."""
    at = cells(values)
    verdict = verdicts(model.risk[at], model.grey_zone)
    trained = first_true({"yes": model.in_training[at]}, "no")
    held_out = held_out_risk(values, model)
    return pd.DataFrame(
        {"verdict": verdict, "in_training": trained, "held_out_risk": held_out}, index=values.index
    )


def _unread(problem: str) -> _Row:
    return 0, -1, "", "", "", "", "", "", problem


def _describe(reading: Reading, places: dict[tuple, _Place]) -> _Row:
    variant = reading.variant
    if variant is None:
        return _unread(reading.problem)
    # The substitutions at one residue share all but their names.
    key = (variant.position, variant.bases) if variant.mutant else variant[1:]
    effect, domain, exon, note, problem = places.get(key) or places.setdefault(key, _place(variant))
    if reading.remark:
        note = f"{reading.remark}. {note}" if note else reading.remark
    position, mutant = variant.position, _INDEX[variant.mutant]
    return position, mutant, variant.hgvs, variant.legacy, effect, domain, exon, note, problem


def _place(variant: Variant) -> _Place:
    if reason := withheld(variant):
        known, problem = (
            known_instead(variant.gene, variant.position),
            f"variant: no risk, since {reason}",
        )
    elif variant.mutant:
        known, problem = [], ""
    else:
        known = _class_notes(variant)
        problem = f"variant: {variant.noun}, which gets no missense score"
    return (
        variant.class_name,
        variant.gene.domain_of(variant.position).name if variant.position else "",
        " and ".join(map(str, variant.exons)),
        ". ".join(cautions(variant) + known),
        problem,
    )


def _class_notes(variant: Variant) -> list[str]:
    return [
        f"Of {variant.gene.reported_in.acronym}'s distinct {item.group}, "
        f"{item.severe} of {item.counted} ({item.share:.0%}) are reported as severe"
        for item in class_shares(variant)
    ]
