"""Every build target: a folder of `data/built`, and the function that writes it.

Each comes after those whose files it reads.
"""

from prognostica.models.core.deferred import Deferred

_MODULES = {
    "fviii-reference": "variants.reference.extract",
    "fviii-classes": "conditions.f8.reported.counting",
    "fviii-esm": "variants.language_model",
    "fviii-structure": "variants.structure",
    "fviii-schematic": "variants.viewer.schematic",
    "fviii-surroundings": "variants.severity.surroundings",
    "fviii-scores": "variants.severity.scores",
    "fviii-validation": "variants.severity.validation",
    "joint-damage": "conditions.joint_damage.specification",
    "joint-damage-simulation": "conditions.joint_damage.simulation",
    "ssc-registry": "conditions.ssc.registry.specification",
    "ssc-paper-models": "conditions.ssc.registry.paper_models",
    "ssc": "conditions.ssc.specification",
    "ssc-simulation": "conditions.ssc.simulation",
    "ibd-covid": "conditions.ibd_covid.specification",
    "ibd-covid-simulation": "conditions.ibd_covid.simulation",
    "methods-hemaclass-descriptives": "papers.hemaclass.descriptives",
    "methods-hemaclass-classifiers": "papers.hemaclass.classifiers",
    "methods-hemaclass-challenges": "papers.hemaclass.challenges",
    "methods-leakage": "papers.lessons.leakage",
    "methods-joint-damage-cohort": "papers.joint_damage.study",
    "methods-joint-damage-protocol": "papers.joint_damage.protocol",
    "methods-joint-damage-results": "papers.joint_damage.results",
    "methods-joint-damage-importance": "papers.joint_damage.importance",
    "methods-joint-damage-replication": "papers.joint_damage.replication",
    "methods-ssc-cohort": "papers.ssc.study",
    "methods-ssc-splits": "papers.ssc.splits",
    "methods-ssc-models": "papers.ssc.tables",
    "methods-ibd-states": "papers.ibd_covid.states",
    "methods-ibd-classifiers": "papers.ibd_covid.classifiers",
}
TARGETS = {
    name: Deferred(f"prognostica.models.{module}:build") for name, module in _MODULES.items()
}
