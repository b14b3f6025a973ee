"""F8: the severity of haemophilia A that a missense variant causes."""

from prognostica.models.conditions.f8.gene import F8
from prognostica.models.core.deferred import Deferred
from prognostica.models.training.algorithms import paper_algorithms
from prognostica.models.variants.condition import severity_condition

CONDITION = severity_condition(
    F8,
    citation=(
        "Lopes, Rios, Nogueira and Mello. Prediction of hemophilia A severity using a small-input "
        "machine-learning framework. npj Systems Biology and Applications 2021, "
        "doi:10.1038/s41540-021-00183-9."
    ),
    algorithms=tuple(one.name for one in paper_algorithms("fviii")),
    load_performance=Deferred("prognostica.models.conditions.f8.performance:load_performance"),
)
