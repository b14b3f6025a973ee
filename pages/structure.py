"""Factor VIII in 3D, coloured by the severity of changes to each residue."""

from typing import cast

from prognostica.components import address
from prognostica.components.calculator import page_of
from prognostica.components.frame import heading
from prognostica.components.loading import active_model
from prognostica.components.viewer.explorer import explorer, offer_sources
from prognostica.components.viewer.heat_map import heat_map
from prognostica.models.conditions.f8.condition import CONDITION
from prognostica.models.conditions.f8.gene import F8
from prognostica.models.variants.ranking import offered
from prognostica.models.variants.score_table import ScoreTable

address.begin()
heading(
    "Factor VIII in 3D",
    "Where a missense change is likely to be severe, given that it causes haemophilia A.",
)
table = offered(cast(ScoreTable, active_model(CONDITION)))
offer_sources(F8)
explorer(table, page_of(CONDITION))
heat_map(table)
