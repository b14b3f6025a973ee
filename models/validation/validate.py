"""Testing fixed models on a cohort: ours, a local one, or any column of risks."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from prognostica.data.tables import Table
from prognostica.models.core.saved.model_file import load_model
from prognostica.models.metrics.discrimination import auc_interval
from prognostica.models.metrics.intervals import Estimate
from prognostica.models.metrics.summary import DEFAULT_RESAMPLES, Summary, summarise
from prognostica.models.metrics.wording import follow_up_method
from prognostica.models.validation.assessment import Assessment
from prognostica.models.validation.cohort import Cohort
from prognostica.models.validation.origin import read_origin
from prognostica.models.validation.provenance import (
    FITTED_SCORE,
    Reservation,
    Tested,
    about_developed,
    about_local_model,
    read_tested,
    tested_column,
)

_SUBGROUP_RESAMPLES = 500
_NEW = "The built-in model never saw these variants, so they are a true test of it."
_TRAINING_TITLE = "Training variants"
_TRAINING = "The built-in model was trained on these variants. Its risks here are held-out ones."
# No other model ranks this many variants so nearly as the built-in model's fitted scores do.
_ENOUGH_TO_RECOGNISE, _SAME_RANKING = 10, 0.98


@dataclass(frozen=True)
class Part:
    """Rows that are reported together, with their figures, cautions and conclusions."""

    title: str
    explanation: str
    cohort: Cohort
    assessment: Assessment

    @property
    def auc(self) -> Estimate:
        """The first model's AUC, which without follow-up needs no resampling."""
        if self.cohort.follow_up:
            return self.assessment.summary()["auc"]
        return auc_interval(self.cohort.event, self.assessment.risks[self.assessment.first])

    def by_subgroup(self, groups: pd.Series) -> dict[str, Summary]:
        """The first model's metrics in each subgroup that has any rows."""
        assessment, summaries = self.assessment, {}
        for name in groups.cat.categories:
            if (rows := (groups == name).to_numpy()).any():
                members = self.cohort.take(rows)
                summaries[name] = summarise(
                    members.event,
                    assessment.risks[assessment.first][rows],
                    assessment.threshold,
                    _SUBGROUP_RESAMPLES,
                    groups=members.repeated,
                    follow_up=members.follow_up,
                    probabilities=assessment.first not in assessment.scores,
                )
        return summaries


@dataclass(frozen=True)
class Validation:
    """All that the page, the report and the command say. With a `refusal`, it has no parts."""

    cohort: Cohort
    """Less the rows that are in no part."""
    parts: list[Part]
    threshold: float
    refusal: str = ""
    read_as: tuple[str, ...] = ()
    """How the table was read."""

    @cached_property
    def overall(self) -> Assessment:
        """Every part together, for the models that are in them all."""
        if len(self.parts) == 1:
            return self.parts[0].assessment
        order = np.argsort(np.concatenate([part.cohort.values.index for part in self.parts]))
        # The last part has the fewest models, and every reservation.
        last = self.parts[-1].assessment
        risks = {
            name: np.concatenate([part.assessment.risks[name] for part in self.parts])[order]
            for name in last.risks
        }
        cohort = self.cohort
        return replace(
            last,
            outcome=cohort.event,
            risks=risks,
            basis=cohort.basis,
            groups=cohort.repeated,
            follow_up=cohort.follow_up,
        )

    @property
    def notes(self) -> list[str]:
        """How the table was read, which rows are one case, and how the parts differ."""
        cohort = self.cohort
        notes = [*self.read_as, *cohort.notes]
        if cohort.repeated is not None:
            going_by = f', going by "{cohort.counted_by}"' * bool(cohort.counted_by)
            cases = f"{cohort.cases:,} {cohort.condition.grouping.noun}s{going_by}"
            notes.append(f"These rows are {cases}. Intervals allow for that.")
        if cohort.follow_up:
            notes.append(follow_up_method(cohort.follow_up))
        if self.parts and self.parts[-1].title == _TRAINING_TITLE:
            *new, trained = self.parts
            apart = [("those", trained), *((f"the {len(p.cohort):,} new to it", p) for p in new)]
            notes.append(
                f"The model was trained on the variants in {len(trained.cohort):,} of these rows, "
                "so their held-out scores were used."
                + "".join(f" AUC on {which}: {part.auc.text('.3f')}." for which, part in apart)
            )
        return notes


def built_in_risk(cohort: Cohort) -> np.ndarray:
    """The built-in model's risks. A case that it trained on gets its held-out score."""
    if not len(cohort):
        return np.empty(0)
    return cohort.condition.load_model().held_out_risk(cohort.values)


def built_in(cohort: Cohort) -> Tested:
    """The built-in model, to be tested."""
    return Tested(
        built_in_risk(cohort), _trained_on(cohort), about_developed(cohort.condition, cohort.cases)
    )


def _trained_on(cohort: Cohort) -> np.ndarray:
    if cohort.values.empty:
        return np.zeros(len(cohort), dtype=bool)
    return cohort.condition.load_model().trained_on(cohort.values)


def local_model(cohort: Cohort, content: bytes) -> Tested:
    """The model in a file. It inherits the built-in model's fitted scores, which are dropped."""
    origin, trained = read_origin(content), _trained_on(cohort)
    risk = np.full(len(cohort), np.nan)
    if not trained.all():
        model = load_model(content, cohort.condition)
        risk[~trained] = model.predict(cohort.values[~trained])["risk"]
    if origin.unchanged:
        return Tested(risk, trained)
    if origin.is_from(cohort):
        own = Reservation("The local model was fitted to these rows, which flatter it.", True)
        return Tested(risk, trained, (own,))
    same_size = origin.could_be_from(cohort)
    return Tested(risk, trained, about_local_model(simulated=origin.simulated, same_size=same_size))


def column(cohort: Cohort, table: Table, header: str) -> Tested:
    """A column of the cohort's table. Our fitted scores are recognised under any header."""
    found = tested_column(table, header, read_tested(table, header)[0], cohort.cases)
    found = found.take(cohort.values.index.to_numpy())
    trained = _trained_on(cohort)
    given = trained & ~np.isnan(found.risk)
    if given.sum() >= _ENOUGH_TO_RECOGNISE and np.ptp(found.risk[given]):
        fitted = cohort.condition.load_model().predict(cohort.values[given])["risk"]
        pair = pd.DataFrame({"fitted": fitted, "given": found.risk[given]})
        if not found.trained.any() and pair.corr("spearman").to_numpy()[0, 1] > _SAME_RANKING:
            found = replace(found, risk=np.where(trained, np.nan, found.risk))
    return replace(found, trained=trained | found.trained)


def validate(
    cohort: Cohort,
    models: Mapping[str, Tested],
    threshold: float,
    resamples: int = DEFAULT_RESAMPLES,
) -> Validation:
    """Models are compared on the same rows. Variants that ours trained on are kept apart."""
    if cohort.refusal:
        return Validation(cohort, [], threshold, cohort.refusal)
    trained = np.any([model.trained for model in models.values()], axis=0)
    held_out = {name: one for name, one in models.items() if not np.isnan(one.risk[trained]).all()}
    absent = "".join(
        f" {name} has none, so is left out." for name in models if name not in held_out
    )
    divisions = [
        ("New variants", _NEW, ~trained, models)
        if trained.any()
        else ("All rows", "", ~trained, models),
        (_TRAINING_TITLE, _TRAINING + absent, trained, held_out),
    ]
    parts, used = [], np.zeros(len(cohort), dtype=bool)
    for title, explanation, among, compared in divisions:
        rows = among & ~np.isnan(np.sum([one.risk for one in compared.values()], axis=0))
        if compared and rows.any():
            members = cohort.take(rows)
            tested = {name: one.take(rows) for name, one in compared.items()}
            parts.append(
                Part(title, explanation, members, _assess(members, tested, threshold, resamples))
            )
            used |= rows
    reasons = np.where(trained, FITTED_SCORE, "no risk from one of the models or columns compared")
    cohort = cohort.without(np.where(used, "", reasons))
    if cohort.refusal:
        return Validation(cohort, [], threshold, cohort.refusal)
    if parts:
        return Validation(cohort, parts, threshold)
    refusal = "No row has both a risk and a known outcome, so there is nothing to test."
    if trained.any():
        refusal += " Only the built-in model can be tested on the variants that it was trained on."
    return Validation(cohort, [], threshold, refusal)


def _assess(
    cohort: Cohort, models: Mapping[str, Tested], threshold: float, resamples: int
) -> Assessment:
    return Assessment.of(
        cohort.event,
        models,
        cohort.basis,
        threshold,
        groups=cohort.repeated,
        unit="rows" if cohort.repeated is not None else cohort.noun,
        simulated=cohort.simulated,
        resamples=resamples,
        follow_up=cohort.follow_up,
    )
