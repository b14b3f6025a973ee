"""Cox regression, XGBoost and a forest on Rotterdam by nested GridSearchCV, as one would write it.

It prints each model's AUC at the horizon, and then tunes and fits Cox regression to every patient.
It does less than `develop`: no calibration, no intervals and no choice among the models.
"""

import json
import sys

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sksurv.linear_model import CoxPHSurvivalAnalysis
from sksurv.metrics import cumulative_dynamic_auc
from sksurv.nonparametric import CensoringDistributionEstimator
from sksurv.util import Surv
from xgboost import XGBClassifier

table, folds = pd.read_csv(sys.argv[1]), np.load(sys.argv[2])
horizon, settings = float(sys.argv[3]), json.loads(sys.argv[4])
event = ((table["recur"] == 1) & (table["rtime"] <= horizon)).to_numpy()
time = table["rtime"].clip(upper=horizon + 1).to_numpy()
outcome = Surv.from_arrays(event, time)
columns = ["age", "meno", "size", "grade", "nodes", "pgr", "er", "hormon"]
features = pd.get_dummies(table[columns], drop_first=True).astype(float)
features.columns = features.columns.str.replace("<", "under")
terms = features.copy()
for name in ("age", "nodes", "pgr", "er"):
    x = features[name].clip(upper=features[name].mean() + 3 * features[name].std())
    low, mid, high = x.quantile([0.1, 0.5, 0.9])
    first, second, third = ((x - knot).clip(lower=0) ** 3 for knot in (low, mid, high))
    terms[name] = x
    terms[f"{name}'"] = first - (second * (high - low) - third * (mid - low)) / (high - mid)


def inner(rows: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    return list(StratifiedKFold(5, shuffle=True, random_state=0).split(rows, event[rows]))


def cox(rows: np.ndarray) -> GridSearchCV:
    model = make_pipeline(StandardScaler(), CoxPHSurvivalAnalysis())
    grid = {"coxphsurvivalanalysis__alpha": settings["penalties"]}
    return GridSearchCV(model, grid, cv=inner(rows), n_jobs=-1).fit(terms.iloc[rows], outcome[rows])


def classifier(kind: type, name: str, rows: np.ndarray) -> GridSearchCV:
    censoring = CensoringDistributionEstimator().fit(outcome[rows])
    rows = rows[event[rows] | (time[rows] > horizon)]
    weight = 1 / censoring.predict_proba(np.minimum(time[rows], horizon))
    fixed, grid = settings[name]
    search = GridSearchCV(kind(**fixed), grid, scoring="roc_auc", cv=inner(rows), n_jobs=-1)
    return search.fit(features.iloc[rows], event[rows], sample_weight=weight)


aucs: dict[str, list[float]] = {"regression": [], "xgboost": [], "random_forest": []}
for fold in np.unique(folds):
    train, test = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
    risks = {"regression": cox(train).predict(terms.iloc[test])}
    for kind, name in ((XGBClassifier, "xgboost"), (RandomForestClassifier, "random_forest")):
        risks[name] = classifier(kind, name, train).predict_proba(features.iloc[test])[:, 1]
    for name, risk in risks.items():
        aucs[name].append(cumulative_dynamic_auc(outcome, outcome[test], risk, horizon)[1])
cox(np.arange(len(table)))
print(json.dumps({name: np.mean(found) for name, found in aucs.items()}))
