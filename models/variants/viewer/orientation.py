"""One way up for every drawing of the molecule, as textbooks show it on a membrane."""

import numpy as np

from prognostica.models.variants.reference import domain_of

FOLDED_DOMAINS = ("A1", "A2", "A3", "C1", "C2")


def domain_centres(positions: np.ndarray, points: np.ndarray) -> dict[str, np.ndarray]:
    """The mean point of each folded domain."""
    names = np.array([domain_of(position).name for position in positions])
    return {name: points[names == name].mean(axis=0) for name in FOLDED_DOMAINS}


def upright(positions: np.ndarray, points: np.ndarray) -> np.ndarray:
    """The points turned and centred: A domains above C domains, and C2 to the left of C1."""
    centre = domain_centres(positions, points)
    up = (centre["A1"] + centre["A2"] + centre["A3"]) / 3 - (centre["C1"] + centre["C2"]) / 2
    up /= np.linalg.norm(up)
    front = np.cross(centre["C1"] - centre["C2"] + centre["A3"] - centre["A1"], up)
    front /= np.linalg.norm(front)
    turned: np.ndarray = points @ np.column_stack([np.cross(up, front), up, front])
    return turned - (turned.min(axis=0) + turned.max(axis=0)) / 2
