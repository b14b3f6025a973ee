"""The results that the joint-damage paper gives in its text. Its tables are not in hand."""

from prognostica.data.published import reported
from prognostica.models.metrics.intervals import Estimate

FOREST = {name: Estimate(*result) for name, result in reported.JOINT_DAMAGE_FOREST.items()}
DYI = Estimate(0.9202, 0.9076, 0.9341)
LEAD_OVER_RIVALS = (0.069, 0.146)
JOINTS = 502
RECRUITED = 124
"""From the companion paper, J Blood Med 2025;16:251."""

P_BY_TARGET_JOINT = {"start_tail": 0.004, "peak": 0.068, "velocity_index": 0.057}
P_OF_CORRELATION = {
    ("fviii_chromogenic", "velocity_index"): 0.043,
    ("fviii_chromogenic", "lag_time"): 0.038,
    ("fviii_chromogenic", "time_to_peak"): 0.001,
    ("fviii_one_stage", "lag_time"): 0.041,
    ("fviii_one_stage", "time_to_peak"): 0.0,  # Printed as under 0.001.
    ("head_us", "velocity_index"): 0.042,
    ("head_us", "time_to_peak"): 0.004,
}
IMPORTANCE = {
    "age": "First",
    "target_joint": "Second",
    "time_to_peak": "One of the two leading thrombin measures",
    "velocity_index": "One of the two leading thrombin measures",
    "assay_ratio": "The leading FVIII measure",
    "fviii_one_stage": "Far below the ratio",
    "lag_time": "Adds a little",
    "etp": "Adds a little",
}
