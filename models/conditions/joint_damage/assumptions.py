"""What the joint-damage model assumes where no figure is published."""

from prognostica.data.published import joint_damage as figures
from prognostica.data.published.figures import Ratio

# Another cohort's odds ratio per year. The range is ours.
AGE_EFFECT = Ratio(figures.ODDS_RATIO_PER_YEAR, 1.03, 1.13)
# The paper calls it a strong predictor, and gives no count.
TARGET_JOINT_EFFECT = Ratio(5, 1, 25)

# The value if FVIII tracks the velocity index only through the time to peak.
TIME_WITH_VELOCITY = (
    figures.CORRELATIONS["fviii_chromogenic", "velocity_index"]
    / figures.CORRELATIONS["fviii_chromogenic", "time_to_peak"]
)

# The published quartiles, between the youngest age allowed and an assumed upper tail.
AGE_POINTS = (12, *figures.AGE, 65, 81)
AGE_SHARES = (0, 0.25, 0.5, 0.75, 0.95, 1)

# Few of the 84 patients can have lain outside these limits.
LEVEL_BEYOND = {"age": (12, 65), "time_to_peak": (1.1, 2.1), "velocity_index": (8, 75)}
