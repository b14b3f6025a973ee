"""Answers that are bands of a number, such as "<=20", "20-50" and ">50"."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

_NUMBER = r"(\d{1,9}(?:\.\d{1,9})?)"
_OPEN = re.compile(rf"(<=|<|>=|>){_NUMBER}")
_CLOSED = re.compile(rf"{_NUMBER}(?:-|–|to){_NUMBER}")


class _Band(NamedTuple):
    low: float
    high: float
    sign: str
    text: str


class Bands(NamedTuple):
    """Bands from the lowest. A number above a cut is in the next band."""

    cuts: list[float]
    typical: dict[str, float]
    """A number within each band, by the band's text."""


def read_bands(texts: Iterable[str]) -> Bands | None:
    """None unless the texts are bands that leave no doubt where any number belongs."""
    found = [_band(text) for text in texts]
    bands = sorted(band for band in found if band)
    if len(bands) < max(len(found), 2) or bands[0].sign[:1] == ">" or bands[-1].sign[:1] == "<":
        return None
    cuts = []
    for lower, upper in pairwise(bands):
        gap = upper.low - lower.high
        stays = lower.sign == "<=" or upper.sign == ">"
        moves = lower.sign == "<" or upper.sign == ">="
        if not 0 <= gap <= 1 or (gap == 0 and stays == moves):
            return None
        cuts.append(upper.low if gap == 0 and stays else float(np.nextafter(upper.low, -np.inf)))
    typical = {
        band.text: band.low + 1 if np.isinf(band.high) else (band.low + band.high) / 2
        for band in bands
    }
    return Bands(cuts, typical)


def _band(text: str) -> _Band | None:
    plain = re.sub(r"^(.*)\+$", r">=\1", "".join(text.split())).replace("≤", "<=")
    if found := _OPEN.fullmatch(plain.replace("≥", ">=")):
        sign, limit = found[1], float(found[2])
        band = _Band(0, limit, sign, text) if "<" in sign else _Band(limit, np.inf, sign, text)
    elif found := _CLOSED.fullmatch(plain):
        band = _Band(float(found[1]), float(found[2]), "", text)
    else:
        return None
    return band if band.low < band.high else None
