"""Residues that bind other clotting factors or the membrane (Lopes et al. 2021)."""

from functools import cache

from prognostica.data.sources import source_path
from prognostica.models.variants.reference import from_legacy

BINDING_SITES = "binding_sites.tsv"
# The list ends with the membrane-binding tips of C2. In 2R7E, the pair that it numbers 2151 and
# 2152 is buried in C1, while 2251 and 2252 form the tip beside 2199 and 2200.
CORRECTIONS = {2151: 2251, 2152: 2252}


@cache
def load_binding_sites() -> tuple[int, ...]:
    """Their HGVS positions. The source uses legacy numbers and names no partners."""
    _header, *numbers = source_path(BINDING_SITES).read_text(encoding="utf-8").split()
    legacy = {CORRECTIONS.get(number, number) for number in map(int, numbers)}
    return tuple(sorted(map(from_legacy, legacy)))
