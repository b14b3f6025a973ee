"""What is built ahead for the systemic sclerosis paper."""

from models.build import Target
from models.evaluation import TRAINING_CODE
from models.published.targets import cohort_code

_HERE = "models.methods.ssc"
_FOLDER = _HERE.replace(".", "/")
_COHORT, _SPLITS = "methods-ssc-cohort", "methods-ssc-splits"
_FITTING = (*TRAINING_CODE, f"{_FOLDER}/design.py", f"{_FOLDER}/protocol.py")

TARGETS = (
    Target(
        _COHORT,
        f"{_HERE}.study",
        (*cohort_code("ssc-registry"), "models/methods/typical.py"),
        needs=("ssc-registry",),
    ),
    Target(_SPLITS, f"{_HERE}.splits", _FITTING, needs=(_COHORT,)),
    Target(
        "methods-ssc-models",
        f"{_HERE}.tables",
        (*_FITTING, f"{_FOLDER}/autoencoder.py"),
        needs=(_COHORT, _SPLITS),
    ),
)
