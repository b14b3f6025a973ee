"""Build targets of the three conditions that rest on published summaries."""

from models.build import Target
from models.evaluation import TRAINING_CODE

SIMULATOR = tuple(f"models/simulation/{name}.py" for name in ("draw", "population", "summaries"))
_FITTING = ("models/simulation/fit.py", "data/published/figures.py", *SIMULATOR)
_FIGURES = {
    "joint-damage": ("data/published/joint_damage.py", "models/joint_damage/assumptions.py"),
    "ssc": (
        *("data/published/ssc.py", "data/published/ssc_cohorts.py", "models/ssc/assumptions.py"),
        "models/ssc/registry/cohort.py",
    ),
    "ibd-covid": (
        *("data/published/ibd_covid.py", "models/ibd_covid/assumptions.py"),
        *("data/published/ibd_outcomes.csv", "data/published/ibd_odds_ratios.csv"),
    ),
}


def cohort_code(name: str) -> tuple[str, ...]:
    """The files that, with the target of this name, decide a condition's simulated patients."""
    if name == "ssc-registry":
        return ("models/ssc/registry/cohort.py", *SIMULATOR, "data/published/ssc.py")
    return (f"models/{name.replace('-', '_')}/cohort.py", *SIMULATOR, *_FIGURES[name])


def _targets(name: str) -> tuple[Target, ...]:
    package = f"models.{name.replace('-', '_')}"
    needs = ("ssc-registry",) if name == "ssc" else ()
    trying = ("models/published/trial.py", "models/published/model.py", *TRAINING_CODE)
    blueprint = f"{package.replace('.', '/')}/blueprint.py"
    return (
        Target(name, f"{package}.blueprint", (*_FITTING, *_FIGURES[name]), needs=needs),
        Target(
            f"{name}-trial",
            f"{package}.trial",
            (*trying, blueprint, *cohort_code(name)),
            needs=(name,),
        ),
    )


TARGETS = (
    *(target for name in _FIGURES for target in _targets(name)),
    Target("ssc-registry", "models.ssc.registry.blueprint", (*_FITTING, "data/published/ssc.py")),
    Target(
        "ssc-paper-models",
        "models.ssc.registry.paper_models",
        ("models/algorithms.py", *cohort_code("ssc-registry")),
        needs=("ssc-registry",),
    ),
)
