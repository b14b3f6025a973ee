"""The registry's risk by skin score and class, and the paper's figures that it is fitted to."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from prognostica.data.published import ssc as figures
from prognostica.models.summaries.figures import (
    PublishedFigure,
    Share,
    Specificity,
    quartile_summaries,
)
from prognostica.models.summaries.fit import Parameter, Specification, write_model
from prognostica.models.summaries.population import Population, Predictor, grid_values

SCORES = np.arange(52.0)
# The highest published score is 29, the upper quartile of those who died.
LEVEL_ABOVE = 40
GROUPS = {"survivors": figures.DIED.total - figures.DIED.events, "deaths": figures.DIED.events}

PARAMETERS = {
    "intercept": Parameter(-3),
    # Bounds keep the risk from ever falling as either input rises.
    "mrss": Parameter(1.5, low=0),
    "curvature": Parameter(0.5, 0.25, 0.01, 1),
    "class_ii": Parameter(1, low=0),
    "class_iii": Parameter(0.2, low=0),
    "mrss_with_class": Parameter.correlation(0.2, 0.15),
    # The score's distribution: a lump at zero, then a log-density that bends three times.
    "at_zero": Parameter(0, 1),
    "slope": Parameter(0, 2),
    "bend_at_3": Parameter(0, 2),
    "bend_at_6": Parameter(0, 2),
    "bend_at_30": Parameter(-1, 0.5),
}


def population(p: Mapping[str, float]) -> Population:
    """Log-odds that rise ever more slowly with the skin score, and step up with each class."""
    density = np.exp(
        p["at_zero"] * (SCORES == 0)
        + p["slope"] * np.log1p(SCORES)
        + p["bend_at_3"] * np.log(SCORES.clip(3) / 3)
        + p["bend_at_6"] * np.log(SCORES.clip(6) / 6)
        + p["bend_at_30"] * (SCORES - 30).clip(0) / 10
    )
    at_least = [
        sum(count.events for count in pair) / figures.PAPER.size
        for pair in (figures.CLASS_II_OR_MORE, figures.CLASS_III_OR_MORE)
    ]
    predictors = (
        Predictor("mrss", SCORES, density),
        Predictor(
            "who_fc", np.arange(3.0), -np.diff([1, *at_least, 0]), "mrss", p["mrss_with_class"]
        ),
    )
    x = grid_values(predictors)
    # Scaled so that the skin score's parameter is the effect of 15 points against none.
    skin = ((1 + x["mrss"].clip(0, LEVEL_ABOVE) / 5) ** p["curvature"] - 1) / (
        4 ** p["curvature"] - 1
    )
    log_odds = (
        p["intercept"]
        + p["mrss"] * skin
        + p["class_ii"] * (x["who_fc"] >= 1)
        + p["class_iii"] * (x["who_fc"] >= 2)
    )
    return Population(predictors, "died_5y", log_odds)


def summaries() -> list[PublishedFigure]:
    """The paper's figures on the model's own inputs."""
    paper = figures.PAPER
    found: list[PublishedFigure] = [
        Share("Died within five years", paper, {"died_5y": 1}, figures.DIED),
        *quartile_summaries("Skin score in all", paper, "mrss", figures.MRSS, paper.size, 1, {}),
    ]
    for code, (group, size) in enumerate(GROUPS.items()):
        among, quartiles = {"died_5y": code}, figures.MRSS_BY_OUTCOME[code]
        found += quartile_summaries(
            f"Skin score in {group}", paper, "mrss", quartiles, size, 1, among
        )
        classes = {"II": (1, figures.CLASS_II_OR_MORE), "III": (2, figures.CLASS_III_OR_MORE)}
        found += [
            Share(
                f"Class {name} or more in {group}",
                paper,
                {"who_fc": (low, 3)},
                counts[code],
                among=among,
            )
            for name, (low, counts) in classes.items()
        ]
    label = f"Specificity at a sensitivity of {figures.SENSITIVITY.share:.1%}"
    return [
        *found,
        Specificity(label, paper, "mrss", "died_5y", figures.SENSITIVITY, figures.SPECIFICITY),
    ]


SPECIFICATION = Specification(PARAMETERS, population, summaries(), figures.DIED.share)


def build(out: Path) -> None:
    """Fit and write the model."""
    write_model(SPECIFICATION, out)
