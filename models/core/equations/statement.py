"""A regression or points model in full, as a paper gives one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from prognostica.data.fields import Field, Kind
from prognostica.models.core.equations.equation import Equation, write_equation
from prognostica.models.core.equations.model import EquationModel
from prognostica.models.core.equations.parser import spell_level, spell_name
from prognostica.models.core.saved.calibration import Calibration
from prognostica.models.core.saved.classifiers import Network, Regression
from prognostica.models.core.saved.features import LIMIT, Features
from prognostica.models.core.saved.retrained import Retrained
from prognostica.models.metrics.intervals import Z

_RETRAINED = (
    "The terms sit inside a function that holds the regression's own risks within 0.1% and 99.9%. "
    "The coefficients and ratios leave that out, so type in the equation, not the table.",
    "The saved model averages over a blank or a rarely seen level, and gives an interval. Its "
    "equation needs every input, and gives none.",
)
_BLANKS = _RETRAINED[1:]


@dataclass(frozen=True)
class Statement:
    """`model` gives the same risks as the model that is stated."""

    model: EquationModel
    linear: Equation
    """The sum whose terms are listed: the model's equation, or what lies inside it."""
    notes: tuple[str, ...] = ()

    @property
    def rule(self) -> str:
        """How the equation's value becomes a risk."""
        model = self.model
        if model.bands is not None:
            return "The equation is the total of points, whose risk is in the table."
        zero = f"The baseline risk, where the equation is 0, is {self._baseline(0):.4g}."
        if model.baseline_survival:
            return f"Risk = 1 − {model.baseline_survival:.10g} ^ exp(equation). {zero}"
        baseline = self._baseline(self.linear.constant)
        return (
            "Risk = 1 / (1 + exp(−equation)). "
            f"The baseline risk, where every term is 0, is {baseline:.4g}."
        )

    @property
    def coefficients(self) -> tuple[list[str], list[list[str]]]:
        """The headers and rows of its terms. A ratio is for a rise of 1 in its term."""
        model, linear = self.model, self.linear
        ratio = {"logistic": ["Odds ratio"], "cox": ["Hazard ratio"], "points": []}[model.kind]
        headers = ["Term", "Coefficient" if ratio else "Points", *ratio]
        rows = [[term.feature.text, f"{term.coefficient:.5g}"] for term in linear.terms]
        sizes = np.array([term.coefficient for term in linear.terms])
        for row, size in zip(rows, sizes, strict=True):
            row += [_ratio(size)] * len(ratio)
        if model.covariance is not None:
            headers.append("95% interval")
            reaches = Z * np.sqrt(np.maximum(model.covariance.diagonal()[1:], 0))
            for row, size, reach in zip(rows, sizes, reaches, strict=True):
                row.append(f"{_ratio(size - reach)} to {_ratio(size + reach)}")
        constant = ["Constant", f"{linear.constant:.5g}", *["–"] * (len(headers) - 2)]
        return headers, [constant] * bool(linear.constant) + rows

    def _baseline(self, total: float) -> float:
        return float(self.model.risk_at(np.array(total)))


def state_retrained(
    model: Retrained, fields: Sequence[Field], then: Calibration | None = None
) -> Statement | None:
    """A fitted regression in the inputs' own units, after any further calibration."""
    network, features = model.classifier, model.features
    known = {field.name: field for field in fields}
    if not set(features.fields) <= set(known):
        return None
    used = [known[name] for name in features.fields]
    then = then or Calibration.unchanged()
    if isinstance(network, Regression):
        return _state_regression(model, network, used, then)
    if not isinstance(network, Network) or len(network.weights) > 1:
        return None
    sizes = network.weights[0][:, 0] / features.spread
    constant = float(network.biases[0][0] - sizes @ features.centre)
    terms = list(_terms(features, sizes, used, {}))
    used = [_as_read(features, at, field) for at, field in enumerate(used)]
    intercept = float(then.apply(np.array(model.calibration.intercept)))
    slope = then.slope * model.calibration.slope
    # This is `score_log_odds` of the regression's risk, written so that its sum appears once.
    held = f"log(1 / (0.999 - 0.998 / (1 + exp(-(\n{write_equation(constant, terms)}\n)))) - 1)"
    equation = Equation.of(write_equation(intercept, [(slope, held)]), used)
    linear = write_equation(intercept + slope * constant, ((slope * s, text) for s, text in terms))
    whole = EquationModel("logistic", equation, model.evidence, model.average)
    return Statement(whole, Equation.of(linear, used), _RETRAINED)


def _state_regression(
    model: Retrained, fit: Regression, fields: Sequence[Field], then: Calibration
) -> Statement:
    features, width = model.features, len(model.features.source)
    bends = {
        at: (fit.weights[width + place] / features.spread[at], fit.knots[place])
        for place, at in enumerate(fit.bent)
    }
    sizes = fit.weights[:width] / features.spread
    terms = list(_terms(features, sizes, fields, bends))
    used = [_as_read(features, at, field) for at, field in enumerate(fields)]
    centring = -float(sizes @ features.centre)
    whole = partial(EquationModel, evidence=model.evidence, average=model.average)
    if not fit.cox:
        constant = then.intercept + then.slope * (fit.intercept + centring)
        text = write_equation(constant, ((then.slope * size, term) for size, term in terms))
        return Statement(whole("logistic", linear := Equation.of(text, used)), linear, _BLANKS)
    linear = Equation.of(write_equation(centring, terms), used)
    survival = float(np.exp(-np.exp(fit.intercept)))
    cox = whole("cox", linear, baseline_survival=survival)
    if (then.intercept, then.slope) == (0, 1):
        return Statement(cox, linear, _BLANKS)
    # The new log-odds are a straight line in the old, which is no longer a Cox model.
    old = f"log(exp(min(exp(\n{write_equation(fit.intercept + centring, terms)}\n), 50)) - 1)"
    equation = Equation.of(write_equation(then.intercept, [(then.slope, old)]), used)
    return Statement(whole("logistic", equation), equation, _BLANKS)


def _terms(
    features: Features,
    sizes: np.ndarray,
    fields: Sequence[Field],
    bends: Mapping[int, tuple[float, np.ndarray]],
) -> Iterator[tuple[float, str]]:
    """`bends` holds the size and standardised knots of each feature's spline term."""
    for at, (source, size) in enumerate(zip(features.source, sizes, strict=True)):
        field, kind = fields[source], features.kinds[source]
        name, centre, spread = spell_name(field.name), features.centre[at], features.spread[at]
        seen = features.population.marginals[source].values
        if field.name in features.cuts:
            yield size, _band(name, features.cuts[field.name], int(features.level[at]))
        elif not field.choices:
            reach = centre + LIMIT * spread * np.array([-1, 1])
            low, high = seen[[0, -1]] if kind == "ordered" else reach
            held = f"max({name}, {low:.10g})" if low > field.minimum else name
            held = f"min({held}, {high:.10g})" if high < field.maximum else held
            yield size, held
            if at in bends:
                # Standardising leaves dust, which would make a knot at 0 into 4e-16.
                knots = bends[at][1] * spread + centre
                listed = ", ".join(f"{knot * (abs(knot) > 1e-12 * spread):z.10g}" for knot in knots)
                yield bends[at][0], f"rcs({held}, {listed})"
        for code, level in enumerate(field.choices):
            value = np.clip(code, seen[0], seen[-1]) if kind == "ordered" else None
            times = float(code == features.level[at] if value is None else value)
            if times:
                yield size * times, f"({name} == {spell_level(level.name)})"


def _band(name: str, cuts: list[float], level: int) -> str:
    def limit(cut: float) -> tuple[str, bool]:
        """The limit as it was written, and whether it belongs to the band below it."""
        return f"{cut:.15g}", float(f"{cut:.15g}") == cut

    low, below = limit(cuts[level - 1])
    if level == len(cuts):
        return f"({name} {'>' if below else '>='} {low})"
    high, within = limit(cuts[level])
    return f"({low} {'<' if below else '<='} {name} {'<=' if within else '<'} {high})"


def _as_read(features: Features, at: int, field: Field) -> Field:
    """The field as the equation reads it: never blank, and without levels that it lacks."""
    if features.kinds[at] == "nominal" and field.kind is Kind.CHOICE:
        seen = features.population.marginals[at].values.astype(int)
        field = replace(field, levels=tuple(field.levels[code] for code in seen))
    return replace(field, required=True)


def _ratio(coefficient: float) -> str:
    return f"{np.exp(np.clip(coefficient, -700, 700)):#.4g}".rstrip(".")
