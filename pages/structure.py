"""Factor VIII in 3D, coloured by the severity of changes to each residue."""

from typing import cast

from components.frame import heading
from components.loading import active_model
from components.viewer.explorer import explorer, offer_sources
from components.viewer.heat_map import heat_map
from models.fviii.condition import CONDITION
from models.fviii.ranking import offered
from models.fviii.score_table import ScoreTable

heading(
    "Factor VIII in 3D",
    "Where a missense change is likely to be severe, given that it causes haemophilia A.",
)
table = offered(cast(ScoreTable, active_model(CONDITION)))
offer_sources()
explorer(table)
heat_map(table)
