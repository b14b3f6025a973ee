"""The molecule as the browser needs it."""

import json
from functools import cache

import numpy as np

from prognostica.models.variants.gene import Gene
from prognostica.models.variants.viewer.molecule import Kind, load_molecule, neighbours
from prognostica.models.variants.viewer.orientation import domain_centres


@cache
def molecule_json(gene: Gene, kind: Kind) -> str:
    """Every residue's name, place and contacts, with the atoms too for the crystal structure."""
    molecule = load_molecule(gene, kind)
    residues = [
        {
            "position": position,
            "legacy": gene.to_legacy(position),
            "name": gene.residue_name(position),
            "domain": gene.domain_of(position).name,
            "centre": centre.round(2),
            "middle": molecule.points[molecule.positions == position].mean(axis=0).round(2),
            "neighbours": neighbours(gene)[position],
        }
        for position, centre in molecule.centres().items()
    ]
    content = {
        "residues": residues,
        "domains": domain_centres(gene, molecule.positions, molecule.points),
        "pdb": molecule.upright_pdb() if kind == "crystal" else None,
    }
    return json.dumps(content, default=np.ndarray.tolist, separators=(",", ":"))
