"""Exact Shapley values, as a live calculator needs them: with no library to import."""

from functools import cache
from math import factorial

import numpy as np


@cache
def coalitions(players: int) -> tuple[np.ndarray, np.ndarray]:
    """Who is in each coalition, and the weight of its worth in each player's Shapley value.

    Both have a row for each coalition, from the empty one, and a column for each player.
    """
    members = (np.arange(2**players)[:, None] >> np.arange(players)) & 1
    orders = [factorial(size) * factorial(players - size - 1) for size in range(players)]
    others = members.sum(axis=1, keepdims=True) - members
    return members.astype(float), (2 * members - 1) * np.take(orders, others) / factorial(players)
