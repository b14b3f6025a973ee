"""F9: the severity of haemophilia B that a missense variant causes."""

from prognostica.models.conditions.f9.gene import F9
from prognostica.models.core.deferred import Deferred
from prognostica.models.variants.condition import severity_condition

CONDITION = severity_condition(
    F9,
    citation=(
        "Lopes, Nogueira and Rios. A machine learning framework predicts the clinical severity of "
        "hemophilia B caused by point-mutations. Frontiers in Bioinformatics 2022, "
        "doi:10.3389/fbinf.2022.912112."
    ),
    algorithms=("random_forest", "xgboost"),
    load_performance=Deferred("prognostica.models.conditions.f9.performance:load_performance"),
)
