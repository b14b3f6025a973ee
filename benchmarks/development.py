"""`develop` on Rotterdam against nested GridSearchCV, with the same models and splits."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.timing import BASELINES, PROGNOSTICA, Pair, alternate, require_close
from prognostica.data.sources import sources_folder
from prognostica.data.tables import read_file
from prognostica.models.training.fitting import local_algorithm
from prognostica.models.training.regression import PENALTIES
from prognostica.models.training.splits import make_splits
from prognostica.models.training.study import Plan, Study
from prognostica.models.training.update import FOLDS, SEED

PREDICTORS = ("age", "meno", "size", "grade", "nodes", "pgr", "er", "hormon")
HORIZON = 1826


def develop(folder: Path) -> Iterator[Pair]:
    """Whole processes. Each side may use every core."""
    table = sources_folder() / "reference" / "rotterdam.csv"
    plan = Plan("recur", PREDICTORS, "rtime", HORIZON)
    cohort = Study.of(read_file(table, plan.fields), plan).cohort
    np.save(folder / "splits.npy", make_splits(cohort.event, FOLDS, 1, SEED, cohort.group)[0])
    settings: dict[str, object] = {"penalties": PENALTIES}
    for name in cohort.condition.algorithms:
        algorithm = local_algorithm(name, len(cohort) * (FOLDS - 1) // FOLDS)
        settings[name] = [algorithm.settings, algorithm.grid]
    columns = ("--outcome", "recur", "--time", "rtime", "--predictors", ",".join(PREDICTORS))
    ours = (*PROGNOSTICA, "develop", table, *columns, "--horizon", HORIZON, "--json")
    script = BASELINES / "nested_search.py"
    theirs = (sys.executable, script, table, folder / "splits.npy", HORIZON, json.dumps(settings))
    first, second = alternate((*ours, "-o", folder / "model.json"), theirs, 1)
    methods = json.loads(first.output)["methods"]
    for name, auc in json.loads(second.output).items():
        require_close(f"The AUC of {name}", methods[name]["auc"], auc, 0.015)
    yield Pair(
        "`develop` on Rotterdam, against nested GridSearchCV", first.seconds, second.seconds, 0.5
    )
