"""One way up for every drawing of the molecule, as textbooks show it."""

import numpy as np

from prognostica.models.variants.gene import Gene


def domain_centres(gene: Gene, positions: np.ndarray, points: np.ndarray) -> dict[str, np.ndarray]:
    """The mean point of each folded domain."""
    names = np.array([gene.domain_of(position).name for position in positions])
    return {name: points[names == name].mean(axis=0) for name in gene.structure.folded}


def upright(gene: Gene, positions: np.ndarray, points: np.ndarray) -> np.ndarray:
    """The points turned and centred, with each domain on the side that the gene declares."""
    centre = domain_centres(gene, positions, points)

    def towards(ahead: tuple[str, ...], behind: tuple[str, ...]) -> np.ndarray:
        ends = [np.mean([centre[name] for name in names], axis=0) for names in (ahead, behind)]
        return np.asarray(ends[0] - ends[1])

    up = towards(*gene.structure.above_and_below)
    up /= np.linalg.norm(up)
    front = np.cross(towards(*gene.structure.right_and_left), up)
    front /= np.linalg.norm(front)
    turned: np.ndarray = points @ np.column_stack([np.cross(up, front), up, front])
    return turned - (turned.min(axis=0) + turned.max(axis=0)) / 2
