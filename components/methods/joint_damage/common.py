"""What the joint-damage topics share: the basis, names and built results."""

from typing import Any

from prognostica.components.loading import shared
from prognostica.components.methods.topic import simulated
from prognostica.data.published import joint_damage as figures
from prognostica.data.store import read_json
from prognostica.models.conditions.joint_damage.fields import FIELDS

EVIDENCE = simulated(f"{figures.PAPER.size} simulated patients")
FOREST = "random_forest"
LABELS = {field.name: field.label for field in FIELDS} | {
    "target_joint": "Target joint",
    "assay_ratio": "Ratio of the FVIII assays",
    "head_us": "HEAD-US score",
}


def built(target: str, name: str) -> Any:
    """A JSON file of one of this section's targets."""
    return shared(read_json, f"methods-joint-damage-{target}", f"{name}.json")
