"""Comparing every way of updating a model out of fold, on the same splits."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from multiprocessing import parent_process

import numpy as np

from prognostica.data.errors import InputError
from prognostica.models.core.saved.calibration import log_odds
from prognostica.models.metrics.censored import Followed
from prognostica.models.metrics.discrimination import tallied_auc
from prognostica.models.metrics.summary import summarise
from prognostica.models.training.centres import centre_figures, centre_folds
from prognostica.models.training.choice import log_loss, recommend, risks_of_choosing
from prognostica.models.training.cross_validation import within_fold_auc
from prognostica.models.training.fitting import fit_methods, prepare
from prognostica.models.training.methods import Method, runnable_methods
from prognostica.models.training.splits import Fold, each_fold, make_splits
from prognostica.models.training.update import FOLDS, STOPPED, Candidate, Figures, Settings, Update
from prognostica.models.validation.cohort import Cohort

RESAMPLES = 1000
_PROBES = 30

_ByMethod = dict[str, np.ndarray]


def compare_methods(
    cohort: Cohort,
    settings: Settings,
    progress: Callable[[float], object] = lambda done: None,
    processes: int = 1,
) -> Update:
    """Results that do not depend on the number of `processes`. No model is saved yet."""
    methods = runnable_methods(cohort, settings.retrain)
    splits = make_splits(_strata(cohort), FOLDS, settings.repeats, settings.seed, cohort.group)
    folds = each_fold(splits)
    # Every fold's models also score these rows, which shows how much they vary between refits.
    probes = np.linspace(0, len(cohort) - 1, _PROBES).astype(int)
    run = partial(_run_fold, prepare(cohort), methods, probes, settings.seed)

    risks = {method.name: np.empty(splits.shape) for method in methods}
    probed: dict[str, list[np.ndarray]] = {method.name: [] for method in methods}
    centres, results = centre_folds(cohort), []
    every = [*folds, *centres.values()]
    for result in _map(run, every, processes if any(one.retrains for one in methods) else 1):
        results.append(result)
        progress(len(results) / len(every))
    for fold, result in zip(folds, results, strict=False):
        for name, risk in result.items():
            risks[name][fold.repeat, fold.test] = risk[:-_PROBES]
            probed[name].append(log_odds(risk[-_PROBES:]))
    by_centre = {
        centre: {
            name: centre_figures(cohort.take(fold.test), risk[:-_PROBES], settings)
            for name, risk in result.items()
        }
        for (centre, fold), result in zip(centres.items(), results[len(folds) :], strict=True)
    }

    measure = partial(_figures, cohort, splits, settings)
    weight = cohort.weight
    losses = {name: log_loss(cohort.event, held_out, weight) for name, held_out in risks.items()}
    errors = _errors(risks, losses, probed)
    candidates = {
        one.name: Candidate(one, measure(risks[one.name]), errors[one.name]) for one in methods
    }
    chosen = risks_of_choosing(methods, risks, cohort.event, cohort.group, splits, weight)
    recommended = recommend(methods, losses, cohort.group)
    return Update(settings, candidates, recommended.name, measure(chosen), chosen[0], {}, by_centre)


def fit_final(cohort: Cohort, update: Update, names: Iterable[str]) -> Update:
    """The update with these methods fitted to every case, as model files."""
    methods = [update.candidates[name].method for name in names]
    files = {}
    for fit in fit_methods(prepare(cohort), methods, update.settings.seed):
        files[fit.method.name] = fit.file(cohort, update.candidates[fit.method.name].squared_error)
    return replace(update, files=files)


def _run_fold(
    cohort: Cohort, methods: Sequence[Method], probes: np.ndarray, seed: int, fold: Fold
) -> _ByMethod:
    """Each method's risks for the fold's test rows, followed by those for the probes."""
    scored = cohort.values.iloc[np.append(np.flatnonzero(fold.test), probes)]
    fits = fit_methods(
        cohort.take(fold.train), methods, seed + fold.number, cohort.values[fold.test]
    )
    return {fit.method.name: fit.risk(scored) for fit in fits}


def _figures(cohort: Cohort, splits: np.ndarray, settings: Settings, risks: np.ndarray) -> Figures:
    """Metrics averaged over the repeats. Averaging the risks instead would judge an ensemble."""
    resamples = max(RESAMPLES // len(risks), 100)
    repeats = [
        summarise(
            cohort.event,
            risk,
            settings.threshold,
            resamples,
            seed,
            groups=cohort.repeated,
            follow_up=cohort.follow_up,
        ).to_json()
        for seed, risk in enumerate(risks, settings.seed)
    ]
    figures: Figures = {}
    for name in repeats[0]:
        values = [value for repeat in repeats if (value := repeat[name]) is not None]
        figures[name] = values[0] if len(set(values)) == 1 else np.mean(values) if values else None
    for metric, value in _within_folds(cohort, risks, splits).items():
        shift = np.nan_to_num(value - (figures[metric] or np.nan))
        for name in (metric, f"{metric}_low", f"{metric}_high"):
            if figures[name] is not None:
                figures[name] = float(np.clip(figures[name] + shift, 0, 1))
            elif not np.ptp(risks, axis=1).any():
                # One risk for everyone has an AUC of exactly a half, in any sample.
                figures[name] = 0.5
    loss = float(log_loss(cohort.event, risks, cohort.weight).mean())
    return figures | {"log_loss": loss, "resamples": resamples * len(risks)}


def _strata(cohort: Cohort) -> np.ndarray:
    """Every fold needs its share of those followed to the horizon, as well as of the events."""
    lost = cohort.lost
    return cohort.event + 2 * lost * (lost[cohort.first].sum() >= FOLDS)


def _within_folds(cohort: Cohort, risks: np.ndarray, splits: np.ndarray) -> dict[str, float]:
    """The measures of ranking, over pairs of rows that were scored by the same model."""
    if not (follow_up := cohort.follow_up):
        return {"auc": within_fold_auc(cohort.event, risks, splits)}
    found = []
    for _, repeat, _, test in each_fold(splits):
        fold = Followed(cohort.event[test], risks[repeat, test], follow_up.take(test))
        everyone = np.ones(test.sum())
        found.append([tallied_auc(fold.tally(everyone)), fold.concordance(everyone)])
    auc, c_index = np.ma.masked_invalid(found).mean(axis=0).filled(np.nan)
    return {"auc": auc, "c_index": c_index}


def _errors(
    risks: _ByMethod, losses: _ByMethod, probed: dict[str, list[np.ndarray]]
) -> dict[str, float]:
    """Each method's mean squared error in log-odds, as far as the folds reveal it.

    The jackknife shows how much a method varies on refitting. A steady method can still be of the
    wrong shape: an error e in log-odds adds about risk * (1 - risk) * e**2 / 2 to the log loss.
    """
    best = min(losses, key=lambda name: losses[name].mean())
    folds = len(probed[best]) / len(risks[best])
    jackknife = {name: (folds - 1) * np.var(found, axis=0).mean() for name, found in probed.items()}
    weight = np.mean(risks[best] * (1 - risks[best])) / 2
    return {
        name: float(max(jackknife[name], jackknife[best] + (loss - losses[best]).mean() / weight))
        for name, loss in losses.items()
    }


def _map(
    run: Callable[[Fold], _ByMethod], folds: list[Fold], processes: int
) -> Iterator[_ByMethod]:
    if processes == 1:
        yield from map(run, folds)
        return
    try:
        with ProcessPoolExecutor(min(processes, len(folds)), initializer=_start_helper) as pool:
            yield from pool.map(run, folds)
    except BrokenExecutor as error:
        raise InputError(STOPPED) from error


def _start_helper() -> None:
    """A helper uses one core, ends quietly on Ctrl-C, and does not outlive its parent."""
    import signal

    from threadpoolctl import threadpool_limits

    def leave_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    threadpool_limits(1)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=leave_with_parent, daemon=True).start()
