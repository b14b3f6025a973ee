"""Where each part of the joint-damage model comes from."""

import pandas as pd

from prognostica.data.published import joint_damage as figures
from prognostica.models.conditions.joint_damage.assumptions import (
    AGE_EFFECT,
    LEVEL_BEYOND,
    TARGET_JOINT_EFFECT,
)
from prognostica.models.core.condition import Panel
from prognostica.models.summaries.parameters import EFFECT, assumptions_panel, fitted, odds_ratio

_NAME = "joint-damage"


def effects() -> Panel:
    """Each input's effect and its basis."""

    def medians(name: str) -> str:
        without, damaged = figures.BY_DAMAGE[name]
        return (
            f"Fitted to the paper's quartiles (median {damaged.median:g} with damage, "
            f"{without.median:g} without) and its p-value of {figures.P_BY_DAMAGE[name]:g}."
        )

    rows = [
        (
            "Age, per 10 years",
            odds_ratio(_NAME, "age", 10),
            f"Borrowed. Another cohort of {figures.AGE_COHORT.size} reported 7.9% a year "
            f"({figures.AGE_COHORT.name}), which we read as an odds ratio. It gave no interval: "
            f"we assume {AGE_EFFECT.low:g} to {AGE_EFFECT.high:g} a year.",
        ),
        (
            "Target joint",
            odds_ratio(_NAME, "target_joint"),
            "Assumed. The paper calls it a strong predictor but gives no figure, and only four "
            f"patients had one. We assume {TARGET_JOINT_EFFECT.value:g}, and anything from "
            f"{TARGET_JOINT_EFFECT.low:g} to {TARGET_JOINT_EFFECT.high:g}.",
        ),
        ("Time to peak, 10% longer", odds_ratio(_NAME, "time_to_peak"), medians("time_to_peak")),
        ("Velocity index, halved", odds_ratio(_NAME, "velocity_index"), medians("velocity_index")),
        (
            "FVIII by either assay",
            "Does not move the risk",
            "The paper found no difference in level, though another cohort did. No effect is "
            "published for the ratio of the two assays.",
        ),
        (
            "Lag time, thrombin peak, thrombin potential, start tail",
            "No usable estimate",
            "The paper's text gives none. A model trained on a centre's patients can use them.",
        ),
    ]
    return Panel(
        "Where each effect comes from",
        "Each odds ratio holds the other inputs fixed. The overall level is the paper's 35 of 84.",
        pd.DataFrame(rows, columns=["Input", EFFECT, "Source"]),
    )


def assumptions() -> Panel:
    """What else had to be assumed."""
    time, velocity = (
        "{:g} to {:g}".format(*LEVEL_BEYOND[name]) for name in ("time_to_peak", "velocity_index")
    )
    rows = {
        "Ages": (
            "The quartiles come from a companion paper that appears to describe the same 84 "
            "patients. We assume that 5% were over 65, and that age is unrelated to thrombin "
            "generation."
        ),
        "Extreme values": (
            f"The risk stays level beyond age {LEVEL_BEYOND['age'][1]}, a time to peak of {time} "
            f"and a velocity index of {velocity}%. Few patients can have been outside these."
        ),
        "The two thrombin values": (
            f"They overlap: we assume a correlation of {fitted(_NAME, 'time_with_velocity')}, "
            "worked out from how each tracks FVIII. Their joint effect is surer than either's own."
        ),
        "The analyser": (
            "Thrombin values are relative to the kit's reference plasma, on a Stago Genesia with "
            "BleedScreen. Those of another analyser or reagent may not be comparable."
        ),
        "Other simulated values": (
            "The spread of lag time and thrombin potential, and how the laboratory values go "
            "together, are assumed. They never reach the built-in risk."
        ),
    }
    return assumptions_panel(rows)
