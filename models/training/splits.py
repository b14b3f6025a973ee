"""Seeded, stratified splits for cross-validation, and the one loop over their folds."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from prognostica.data.errors import InputError


class Fold(NamedTuple):
    """One round of cross-validation. `train` and `test` are masks over the rows."""

    number: int
    """Its place among the folds of all repeats, from 0. It serves as a seed."""
    repeat: int
    train: np.ndarray
    test: np.ndarray


def each_fold(splits: np.ndarray) -> list[Fold]:
    """The folds of `make_splits`'s result, repeat by repeat, or those of one of its repeats.

    >>> [fold.test.tolist() for fold in each_fold(np.array([0, 1, 0]))]
    [[True, False, True], [False, True, False]]
    """
    folds: list[Fold] = []
    for repeat, split in enumerate(np.atleast_2d(splits)):
        for test in split == np.unique(split)[:, None]:
            folds.append(Fold(len(folds), repeat, ~test, test))
    return folds


def make_splits(
    outcome: ArrayLike,
    folds: int = 5,
    repeats: int = 1,
    seed: int = 0,
    groups: ArrayLike | None = None,
) -> np.ndarray:
    """Each row's fold in each repeat, as an array of shape (repeats, rows).

    Every class is spread evenly, and rows with the same label in `groups` share a fold. There
    are fewer folds than asked if the scarcest class has fewer patients than that.
    """
    level = np.unique_inverse(outcome).inverse_indices
    group = np.arange(len(level)) if groups is None else np.unique_inverse(groups).inverse_indices
    members = np.zeros((group.max() + 1, level.max() + 1))
    np.add.at(members, (group, level), 1)
    folds = min(folds, np.count_nonzero(members, axis=0).min())  # type: ignore[assignment]
    if folds < 2 or members.shape[1] < 2:
        raise InputError(
            "Cross-validation needs at least two patients with the outcome and two without."
        )
    random = np.random.default_rng(seed)
    deal = _deal_rows if len(members) == len(level) else _deal_groups
    return np.array([deal(members, folds, random)[group] for _ in range(repeats)])


def _deal_rows(members: np.ndarray, folds: int, random: np.random.Generator) -> np.ndarray:
    order = np.lexsort((random.random(len(members)), members.argmax(axis=1)))
    return np.argsort(order) % folds


def _deal_groups(members: np.ndarray, folds: int, random: np.random.Generator) -> np.ndarray:
    """Largest first, each group joins the fold that is shortest of its classes."""
    shares = members / members.sum(axis=0)
    held = np.zeros((folds, members.shape[1]))
    assigned = np.empty(len(members), dtype=int)
    # The jitter lets groups of like size change places, so that repeats differ.
    for group in np.argsort(-members.sum(axis=1) * random.uniform(0.5, 1, len(members))):
        fold = assigned[group] = (held @ shares[group] + 1e-9 * held.sum(axis=1)).argmin()
        held[fold] += shares[group]
    return assigned
