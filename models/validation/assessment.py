"""Named sets of risks for the same patients, each measured once and only when it is wanted."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from prognostica.models.metrics import wording
from prognostica.models.metrics.censored import compare_followed
from prognostica.models.metrics.discrimination import Comparison, compare_auc
from prognostica.models.metrics.follow_up import FollowUp, effective_size
from prognostica.models.metrics.summary import DEFAULT_RESAMPLES, Summary, summarise
from prognostica.models.validation.provenance import SIMULATED_ROWS, Reservation, Tested

_TRAINING_VARIANTS = Reservation(
    "Variants that the built-in model was trained on are no independent test of it, even with "
    "held-out scores, and they flatter any other model that learned from them.",
    decisive=True,
)


@dataclass(frozen=True, eq=False)
class Assessment:
    """What a performance view shows. Keep the object, and nothing is computed twice."""

    outcome: np.ndarray
    risks: Mapping[str, np.ndarray]
    """The model of most interest comes first."""
    basis: str
    """What the figures rest on, short enough to write on a chart."""
    threshold: float = 0.5
    study_size: int | None = None
    """Set when the patients are simulated."""
    groups: np.ndarray | None = None
    unit: str = "patients"
    resamples: int = DEFAULT_RESAMPLES
    reservations: tuple[Reservation, ...] = ()
    follow_up: FollowUp | None = None
    scores: frozenset[str] = frozenset()
    """The names of the risks that are no probabilities."""
    _kept: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(
        cls,
        outcome: np.ndarray,
        models: Mapping[str, Tested],
        basis: str,
        threshold: float,
        *,
        groups: np.ndarray | None,
        simulated: bool,
        unit: str = "patients",
        resamples: int = DEFAULT_RESAMPLES,
        follow_up: FollowUp | None = None,
    ) -> Assessment:
        """A test of these models on a user's rows, with every reservation that applies."""
        found = [SIMULATED_ROWS] * simulated
        for place, model in enumerate(models.values()):
            found += [_TRAINING_VARIANTS] * bool(model.trained.any())
            # Conclusions are about the first model, so doubts about another leave them standing.
            found += [
                Reservation(one.text, one.decisive and not place) for one in model.reservations
            ]
        risks = {name: model.risk for name, model in models.items()}
        scores = frozenset(name for name, model in models.items() if not model.probabilities)
        return cls(
            outcome,
            risks,
            basis,
            threshold,
            None,
            groups,
            unit,
            resamples,
            tuple(found),
            follow_up,
            scores,
        )

    @property
    def reserved(self) -> list[str]:
        """The text of each reservation, once."""
        return list(dict.fromkeys(reservation.text for reservation in self.reservations))

    @property
    def cautions(self) -> list[str]:
        """All that limits these figures, the reservations first."""
        return [*self.reserved, *wording.cautions(self.summary())]

    @property
    def conclusions(self) -> list[str]:
        """What the figures show of the first model. Nothing, where they are no validation."""
        void = self.study_size or any(reservation.decisive for reservation in self.reservations)
        return [] if void else wording.conclusions(self.summary())

    @property
    def interval_size(self) -> int | None:
        """How many patients an interval by formula may count, if not one for each row."""
        size = self.study_size or (None if self.groups is None else len(np.unique(self.groups)))
        if not self.follow_up:
            return size
        share = effective_size(self.follow_up.weights(self.outcome)) / len(self.outcome)
        return max(round(share * (size or len(self.outcome))), 1)

    @property
    def probabilities(self) -> dict[str, np.ndarray]:
        """The risks that can be calibrated, and set against a threshold."""
        return {name: risk for name, risk in self.risks.items() if name not in self.scores}

    @property
    def first(self) -> str:
        """The name of the model of most interest."""
        return next(iter(self.risks))

    @property
    def interval_basis(self) -> str:
        """The basis of a figure with intervals, which for a simulation says whose they are."""
        if self.follow_up:
            return f"{self.basis}, at {self.follow_up.horizon_text}"
        size = self.study_size
        return f"{self.basis}; intervals for a study of {size:,}" if size else self.basis

    def summary(self, name: str | None = None) -> Summary:
        """Every metric of one model, by default the first."""
        name = name or self.first
        return self.once(
            ("summary", name),
            lambda: summarise(
                self.outcome,
                self.risks[name],
                self.threshold,
                self.resamples,
                study_size=self.study_size,
                groups=self.groups,
                follow_up=self.follow_up,
                probabilities=name not in self.scores,
            ),
        )

    def summaries(self) -> dict[str, Summary]:
        """Every metric of every model."""
        return {name: self.summary(name) for name in self.risks}

    def comparisons(self, name: str) -> dict[str, Comparison]:
        """This model's `auc`, and with follow-up its `c_index`, against the first's."""
        pair = self.risks[name], self.risks[self.first]

        def compare() -> dict[str, Comparison]:
            if self.follow_up:
                return compare_followed(self.outcome, *pair, self.follow_up, self.groups)
            return {"auc": compare_auc(self.outcome, *pair, self.study_size, self.groups)}

        return self.once(("comparison", name), compare)

    def comparison(self, name: str) -> Comparison:
        """This model's AUC against the first's."""
        return self.comparisons(name)["auc"]

    def once[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        """A result that is kept for as long as this assessment is."""
        if key not in self._kept:
            self._kept[key] = compute()
        result: T = self._kept[key]
        return result
