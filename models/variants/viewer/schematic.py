"""Build step: a 3D layout of the residue contact network, from the list of contacts alone."""

from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import coo_array
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import pdist, squareform

from prognostica.models.variants.gene import Gene
from prognostica.models.variants.residues import load_contacts
from prognostica.models.variants.viewer.orientation import domain_centres, upright

# Drawing lengths, in roughly ångströms.
CHAIN_STEP = 3.8
CONTACT_STEP = 6.0
# A path through the network zigzags, so its ends lie closer than its length.
STRAIGHTNESS = 0.85


def build(gene: Gene, out: Path) -> None:
    """Write `layout.npz`: each residue's position and point."""
    contacts = load_contacts(gene)
    positions = np.unique(contacts)
    steps = np.where(np.diff(contacts).ravel() == 1, CHAIN_STEP, CONTACT_STEP)
    points = upright(gene, positions, lay_out(np.searchsorted(positions, contacts), steps))
    # A network cannot tell a shape from its mirror image.
    front, back = gene.structure.front_and_back
    centre = domain_centres(gene, positions, points)
    if centre[front][2] < centre[back][2]:
        points[:, 2] *= -1
    np.savez_compressed(
        out / "layout.npz", positions=positions.astype(np.int16), points=points.astype(np.float16)
    )


def lay_out(edges: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Points whose distances follow a connected graph's paths (Kamada and Kawai 1989)."""
    count = edges.max() + 1
    paths = shortest_path(coo_array((lengths, edges.T), shape=(count, count)), directed=False)
    wanted = np.minimum(paths, lengths.max() + STRAIGHTNESS * (paths - lengths.max()))
    target = squareform(wanted, checks=False)
    # Near pairs weigh most, which keeps beads apart and the chain evenly spaced.
    weight = target**-3

    def stress(flat: np.ndarray) -> tuple[float, np.ndarray]:
        points = flat.reshape(-1, 3)
        distance = np.maximum(pdist(points), 1e-6)
        pull = squareform(weight * (1 - target / distance))
        gradient = 2 * (pull.sum(axis=1)[:, None] * points - pull @ points)
        return float(weight @ (distance - target) ** 2), gradient.ravel()

    start = _principal_coordinates(wanted)
    # Nodes with the same neighbours would start, and stay, on one spot.
    start += np.random.default_rng(0).normal(scale=0.1, size=start.shape)
    fitted = minimize(stress, start.ravel(), jac=True, method="L-BFGS-B", options={"maxiter": 300})
    points: np.ndarray = fitted.x.reshape(-1, 3)
    return points


def _principal_coordinates(distances: np.ndarray) -> np.ndarray:
    squared = distances**2
    centred = squared - squared.mean(axis=0) - squared.mean(axis=1)[:, None] + squared.mean()
    values, vectors = np.linalg.eigh(-centred / 2)
    points: np.ndarray = vectors[:, -3:] * np.sqrt(values[-3:])
    return points
