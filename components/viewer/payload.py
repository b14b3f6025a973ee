"""The molecule as the browser needs it."""

import json
from functools import cache

import numpy as np

from prognostica.models.variants.reference import domain_of, to_legacy
from prognostica.models.variants.viewer.molecule import (
    Kind,
    load_molecule,
    neighbours,
    residue_name,
)
from prognostica.models.variants.viewer.orientation import domain_centres


@cache
def molecule_json(kind: Kind) -> str:
    """Every residue's name, place and contacts, with the atoms too for the crystal structure."""
    molecule = load_molecule(kind)
    residues = [
        {
            "position": position,
            "legacy": to_legacy(position),
            "name": residue_name(position),
            "domain": domain_of(position).name,
            "centre": centre.round(2),
            "middle": molecule.points[molecule.positions == position].mean(axis=0).round(2),
            "neighbours": neighbours()[position],
        }
        for position, centre in molecule.centres().items()
    ]
    content = {
        "residues": residues,
        "domains": domain_centres(molecule.positions, molecule.points),
        "pdb": molecule.upright_pdb() if kind == "crystal" else None,
    }
    return json.dumps(content, default=np.ndarray.tolist, separators=(",", ":"))
