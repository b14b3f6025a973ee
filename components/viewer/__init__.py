"""A protein in 3D. The server's routes import this package, so it loads nothing until used."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from prognostica.models.variants.gene import Gene
    from prognostica.models.variants.score_table import ScoreTable


def handed_over(gene: Gene) -> str:
    """The session key under which another page leaves a variant for the calculator to open."""
    return f"{gene.prefix}_variant"


def residue_view(position: int, table: ScoreTable, key: str) -> None:
    """A close-up of one residue among its neighbours, and a way to the whole structure."""
    from prognostica.components.viewer.close_up import close_up

    close_up(position, table, key)
