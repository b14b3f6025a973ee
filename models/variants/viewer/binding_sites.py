"""The residues by which the protein binds its partners."""

from functools import cache

from prognostica.data.sources import source_path
from prognostica.models.variants.gene import Gene


@cache
def load_binding_sites(gene: Gene) -> tuple[int, ...]:
    """Their HGVS positions. The source uses legacy numbers and names no partners."""
    _header, *numbers = (
        source_path(gene.structure.binding_sites_file).read_text(encoding="utf-8").split()
    )
    legacy = {
        gene.structure.binding_site_corrections.get(number, number) for number in map(int, numbers)
    }
    return tuple(sorted(map(gene.from_legacy, legacy)))
