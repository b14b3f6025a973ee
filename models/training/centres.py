"""Leaving one centre out: how a way of modelling does at a centre that it has never seen."""

from dataclasses import replace

import numpy as np
import pandas as pd

from prognostica.data.errors import InputError
from prognostica.data.tables import Table
from prognostica.models.metrics.summary import summarise
from prognostica.models.training.methods import FEWEST_TO_RETRAIN
from prognostica.models.training.splits import Fold
from prognostica.models.training.update import Figures, Settings
from prognostica.models.validation.cohort import Cohort, id_text

CENTRE = "centre"
MAX_CENTRES = 20
_FEWEST_PATIENTS = 20
_POOLED = "Smaller centres together"
_RESAMPLES = 200


def with_centres(cohort: Cohort, table: Table, header: str) -> Cohort:
    """The cohort with each row's centre among its values, or "" where that is blank."""
    keys = id_text(table, header).iloc[cohort.values.index]
    spelt = table.cells[header].iloc[cohort.values.index].str.strip()
    names = spelt.groupby(keys).transform("first").where(keys != "", "")
    sizes = names[names != ""].value_counts()
    large = sizes.index[sizes >= _FEWEST_PATIENTS][:MAX_CENTRES]
    names = names.where(names.isin([*large, ""]), _POOLED)
    cohort = replace(cohort, values=cohort.values.assign(**{CENTRE: names}))
    tested = centre_folds(cohort)
    if names[names != ""].nunique() < 2 or not tested:
        raise InputError(
            f'No centre in "{header}" can be left out. That takes two centres, one of at least '
            f"{_FEWEST_PATIENTS} patients, and enough events at the others to fit a model."
        )
    notes = [
        f'The centre "{name}" was not left out: the others have too few events to fit a model.'
        for name in names.unique()
        if name and name not in tested
    ]
    if blank := (names == "").sum():
        notes.append(f"Rows with no centre ({blank:,}) were fitted to whichever was left out.")
    return replace(cohort, notes=cohort.notes + notes)


def centre_folds(cohort: Cohort) -> dict[str, Fold]:
    """A fold for each centre without which a model can still be fitted."""
    folds: dict[str, Fold] = {}
    centres = cohort.values.get(CENTRE, pd.Series())
    for name in sorted(set(centres) - {""}):
        test = (centres == name).to_numpy()
        # A patient seen at two centres must not teach the model that is tested on them.
        train = ~np.isin(cohort.case, cohort.case[test])
        rest = cohort.take(train)
        if rest.rarer >= FEWEST_TO_RETRAIN and not rest.refusal:
            folds[name] = Fold(len(folds), 0, train, test)
    return folds


def centre_figures(centre: Cohort, risk: np.ndarray, settings: Settings) -> Figures:
    """The metrics at one centre, or only its counts if they cannot be measured there."""
    follow_up = centre.follow_up
    if not centre.rarer or (follow_up and follow_up.shortfall(centre.event)):
        return {"n": len(centre), "events": int(centre.event.sum())}
    return summarise(
        centre.event,
        risk,
        settings.threshold,
        _RESAMPLES,
        settings.seed,
        groups=centre.repeated,
        follow_up=follow_up,
    ).to_json()
