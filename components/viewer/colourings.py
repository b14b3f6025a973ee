"""The ways to colour residues. Each is a short palette and one entry of it per position."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import cycle

import numpy as np
import pandas as pd

from prognostica.components import palette
from prognostica.components.result import percent
from prognostica.models.variants.gene import Gene, Scan
from prognostica.models.variants.residues import load_residues

NO_VALUE = "#70757A"
STEPS = 100
_DOMAIN_COLOURS = ("#3E97D1", "#E39B2D", "#1FA383", "#CC79A7", "#7A68C4")
CENTRALITIES = {
    "Closeness": ("closeness", "how few steps lead to all other residues"),
    "Betweenness": ("betweenness", "how many shortest paths pass through it"),
    "Contacts": ("degree", "how many residues it touches"),
}
_EXPOSURE_SCALE = ("#5B3A8E", "#B2A6D4", "#E8E4D8", "#7FCDBB", "#12857A")
_CENTRALITY_SCALE = ("#46327E", "#365C8D", "#1FA187", "#7AD151", "#FDE725")


@dataclass(frozen=True)
class Colouring:
    """Colours with their legend: a `scale` with `ticks`, named `swatches`, or both."""

    title: str
    levels: list[int]
    """By position - 1, an index into `palette` and `readings`."""
    palette: Sequence[str]
    readings: Sequence[str]
    scale: Sequence[str] = ()
    ticks: Sequence[str] = ()
    swatches: Sequence[tuple[str, str]] = ()


def by_severity(title: str, scores: np.ndarray, unscored: str = "") -> Colouring:
    """Scores on a fixed scale from 0 to 100%. `unscored` explains any grey in the structure."""
    return Colouring(
        title,
        _levels(scores),
        _ramp(palette.SEVERITY_SCALE),
        _severity_readings(),
        palette.SEVERITY_SCALE,
        ("0% (not severe)", "50%", "100% (severe)"),
        [(unscored, NO_VALUE)] if unscored else [],
    )


def severity_colour(score: float) -> str:
    """The colour of one score."""
    return _ramp(palette.SEVERITY_SCALE)[_levels(np.array([score]))[0]]


def domain_colours(gene: Gene) -> dict[str, str]:
    """The colour of each folded domain."""
    return dict(zip(gene.structure.folded, cycle(_DOMAIN_COLOURS)))


@cache
def by_domain(gene: Gene) -> Colouring:
    """One colour per folded domain, and grey for the linkers between them."""
    colours = domain_colours(gene)
    return Colouring(
        "Domain",
        [gene.domains.index(gene.domain_of(position)) for position in range(1, gene.length + 1)],
        [colours.get(domain.name, NO_VALUE) for domain in gene.domains],
        [domain.in_words for domain in gene.domains],
        swatches=[*colours.items(), (gene.structure.linkers_in_words, NO_VALUE)],
    )


def by_exposure(gene: Gene) -> Colouring:
    """The share of each residue's surface that water can reach."""
    return Colouring(
        "Exposure: the share of a residue that water can reach",
        _levels(load_residues(gene)["exposure"].to_numpy()),
        _ramp(_EXPOSURE_SCALE),
        [*(f"{step}% exposed" for step in range(STEPS + 1)), "Not measured"],
        _EXPOSURE_SCALE,
        ("0% (buried)", "50%", "100% (exposed)"),
    )


@cache
def by_secretion(scan: Scan) -> Colouring:
    """Each residue's mean over its measured substitutions. It needs the source."""
    scores = np.hstack(list(scan.read_scores()[list(scan.of_secretion)]))
    return Colouring(
        f"Mean secretion of each residue's substitutions, measured by {scan.name}",
        _levels(pd.DataFrame(scores).mean(axis=1).to_numpy()),
        _ramp(_EXPOSURE_SCALE),
        [*(f"Secretion score {step / STEPS:.2f}" for step in range(STEPS + 1)), "Not measured"],
        _EXPOSURE_SCALE,
        ("0 (not secreted)", "0.5", "1 or more (normal)"),
        [("Not measured", NO_VALUE)],
    )


def by_centrality(gene: Gene, name: str) -> Colouring:
    """One of CENTRALITIES, by rank: a few residues would otherwise take up the whole scale."""
    column, meaning = CENTRALITIES[name]
    values = load_residues(gene)[column]
    exceeded = (values.rank(method="min") - 1) / values.count()
    return Colouring(
        f"{name}: {meaning}",
        _levels(exceeded.to_numpy()),
        _ramp(_CENTRALITY_SCALE),
        [*(f"Above {percent(step / STEPS)} of residues" for step in range(STEPS + 1)), "No rank"],
        _CENTRALITY_SCALE,
        ("Least central", "Median", "Most central"),
    )


def _levels(shares: np.ndarray) -> list[int]:
    steps = np.round(STEPS * shares.astype(float).clip(0, 1))
    levels: list[int] = np.nan_to_num(steps, nan=STEPS + 1).astype(int).tolist()
    return levels


@cache
def _ramp(scale: tuple[str, ...]) -> list[str]:
    stops = np.array([list(bytes.fromhex(colour[1:])) for colour in scale])
    along = np.linspace(0, len(scale) - 1, STEPS + 1)
    mixed = np.column_stack([np.interp(along, range(len(scale)), part) for part in stops.T])
    return [*(f"#{bytes(row).hex()}" for row in mixed.round().astype(np.uint8)), NO_VALUE]


@cache
def _severity_readings() -> list[str]:
    return [*(f"Score {percent(step / STEPS)}" for step in range(STEPS + 1)), "No score"]
