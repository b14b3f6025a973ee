"""Which part of the protein each position lies in, as arrays indexed by position - 1."""

import numpy as np

from prognostica.models.variants.reference import DOMAINS, LENGTH, domain_of

POSITIONS = np.arange(1, LENGTH + 1)
DOMAIN_INDEX = np.array([DOMAINS.index(domain_of(position)) for position in POSITIONS.tolist()])
DOMAIN_NAME = np.array([domain.name for domain in DOMAINS])[DOMAIN_INDEX]
SHED = np.isin(DOMAIN_NAME, ["Signal", "B"])
"""The parts that are cut away before factor VIII acts, and that have no known fold."""
