"""The bootstrap, with each resample held as counts so that many are measured at once."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from prognostica.models.metrics.calibration import tallied_accuracy, tallied_intercept, tallied_line
from prognostica.models.metrics.discrimination import tallied_auc, tallied_average_precision
from prognostica.models.metrics.tally import Tally, checked, tally
from prognostica.models.metrics.thresholds import tallied_confusion

Statistics = Callable[[Tally], dict[str, np.ndarray]]

_BATCH_CELLS = 40_000
"""Small enough for a batch's arrays to stay in the processor's cache."""
_MAX_RISKS = 2_000
_MAX_GROUPS = 2_000
_FAILURES_ALLOWED = 0.025


def all_metrics(counts: Tally, threshold: float) -> Statistics:
    """A function that gives every metric, for this cohort or for resamples of it."""
    # A resample's fit starts from the cohort's own, and so needs only two or three steps.
    intercept = float(np.nan_to_num(tallied_intercept(counts)))
    line = np.nan_to_num(tallied_line(counts))

    def measure(sample: Tally) -> dict[str, np.ndarray]:
        matrix = tallied_confusion(sample, threshold)
        return {
            "event_rate": (matrix.true_positive + matrix.false_negative) / sum(matrix),
            "auc": tallied_auc(sample),
            "average_precision": tallied_average_precision(sample),
            **tallied_accuracy(sample),
            "calibration_intercept": tallied_intercept(sample, intercept, tolerance=0.01),
            "calibration_slope": tallied_line(sample, line, tolerance=0.01)[..., 1],
            "net_benefit": matrix.net_benefit(threshold),
            "net_benefit_all": matrix.all_positive().net_benefit(threshold),
            **matrix.metrics(),
        }

    return measure


def bootstrap(
    outcome: ArrayLike,
    risk: ArrayLike,
    threshold: float = 0.5,
    resamples: int = 2000,
    seed: int = 0,
    study_size: int | None = None,
    groups: ArrayLike | None = None,
    statistics: Statistics | None = None,
) -> dict[str, np.ndarray]:
    """Each metric (or each of `statistics`) in every resample, along the first axis.

    A resample has `study_size` rows if that is given. Rows with the same label in `groups` are
    drawn together. Over 2,000 distinct risks are pooled into narrow bands and the results moved
    back onto the exact estimate, so that the cost does not grow with the cohort.
    """
    outcome, risk = checked(outcome, risk)
    exact = tally(outcome, risk)
    statistics = statistics or all_metrics(exact, threshold)
    if banded := len(exact.risk) > _MAX_RISKS:
        risk = _banded(outcome, risk, threshold)
    counts = tally(outcome, risk)
    cells = np.searchsorted(counts.risk, risk) + len(counts.risk) * (outcome == 0)
    share = (study_size or len(outcome)) / len(outcome)
    random = np.random.default_rng(seed)
    width = 2 * len(counts.risk)
    if groups is None:
        draws = _draw_rows(cells, width, share, resamples, random)
    else:
        draws = _draw_groups(cells, width, share, resamples, random, groups)
    batches = [statistics(Tally(counts.risk, *np.hsplit(drawn, 2))) for drawn in draws]
    samples = {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}
    if not banded:
        return samples
    true, rough = statistics(exact), statistics(counts)
    return {name: values + (true[name] - rough[name]) for name, values in samples.items()}


def percentile_limits(samples: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The middle 95% along the first axis; NaN where it has no width or many resamples fail."""
    failed = np.isnan(samples).mean(axis=0) > _FAILURES_ALLOWED
    low, high = np.nanquantile(np.where(failed, 0, samples), [0.025, 0.975], axis=0)
    unusable = high - low < 1e-12
    return np.where(unusable, np.nan, low), np.where(unusable, np.nan, high)


def _banded(outcome: np.ndarray, risk: np.ndarray, threshold: float) -> np.ndarray:
    """Each risk as the mean of its band. No band spans the threshold or takes in 0 or 1."""
    # Bands narrow towards both ends, where log odds and precision change fastest.
    shares = (1 - np.cos(np.linspace(0, np.pi, 400))) / 2
    edges: list[ArrayLike] = [np.quantile(risk, shares), [np.nextafter(0, 1), threshold, 1]]
    # A scarce class has edges of its own, so that its members seldom share a band.
    scarce = risk[outcome == (outcome.mean() < 0.5)]
    if len(scarce):
        edges.append(np.quantile(scarce, shares[::4], method="nearest"))
    starts = np.unique(np.concatenate([*edges, [0]]))
    band = np.searchsorted(starts, risk, side="right") - 1
    means = np.bincount(band, risk)[band] / np.bincount(band)[band]
    return np.clip(means, starts[band], np.append(np.nextafter(starts[1:], 0), 1)[band])


def _batches(resamples: int, cells: int) -> Iterator[int]:
    size = max(_BATCH_CELLS // cells, 1)
    return (min(size, resamples - done) for done in range(0, resamples, size))


def _count(drawn: np.ndarray, width: int) -> np.ndarray:
    """How often each number under `width` occurs in each row."""
    spread = drawn + width * np.arange(len(drawn))[:, None]
    return np.bincount(spread.ravel(), minlength=len(drawn) * width).reshape(-1, width) * 1.0


def _draw_rows(
    cells: np.ndarray, width: int, share: float, resamples: int, random: np.random.Generator
) -> Iterator[np.ndarray]:
    size = round(share * len(cells))
    # Drawing a cell's count costs about as much as drawing ten rows.
    if size > 10 * width:
        chances = np.bincount(cells, minlength=width) / len(cells)
        for batch in _batches(resamples, width):
            yield random.multinomial(size, chances, batch) * 1.0
    else:
        for batch in _batches(resamples, max(width // 2, size // 4)):
            yield _count(cells[random.integers(len(cells), size=(batch, size))], width)


def _draw_groups(
    cells: np.ndarray,
    width: int,
    share: float,
    resamples: int,
    random: np.random.Generator,
    groups: ArrayLike,
) -> Iterator[np.ndarray]:
    labels, group = np.unique_inverse(groups)
    # Groups merged at random are still independent, and give the same variance.
    count = min(len(labels), _MAX_GROUPS)
    group = (random.permutation(len(labels)) % count)[group]
    members = np.bincount(group * width + cells, minlength=count * width).reshape(count, width)
    members = members.astype(np.float32)
    size = max(round(share * count), 1)
    for batch in _batches(resamples, max(width // 8, 1)):
        drawn = _count(random.integers(count, size=(batch, size)), count)
        yield (drawn.astype(np.float32) @ members).astype(float)
