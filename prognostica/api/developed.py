"""What `develop` returns."""

from dataclasses import asdict, dataclass
from html import escape
from textwrap import fill
from typing import Any

import pandas as pd

from prognostica.api.results import TrainingResult
from prognostica.models.training import wording
from prognostica.models.training.study import Study


@dataclass(frozen=True, repr=False)
class DevelopmentResult(TrainingResult):
    """A training result, after saying whether there were enough patients."""

    study: Study

    def to_dict(self) -> dict[str, Any]:
        """The keys of `train --json`, then `sample_size`, `predictors` and `centres`."""
        size = self.study.sample_size
        return super().to_dict() | {
            "sample_size": asdict(size) | {"enough": size.enough},
            "predictors": {
                one.header: {"name": one.field.name, "kind": one.kind, "values": one.reading}
                for one in self.study.predictors
            },
            "centres": self.trained.update.centres,
        }

    def __repr__(self) -> str:
        parts = [*(fill(text, 88) for text in self._opening()), super().__repr__()]
        if len(centres := self._centres()):
            parts.append(f"{wording.CENTRES}\n{centres.to_string(index=False)}".replace("−", "-"))
        return "\n\n".join(parts)

    def _repr_html_(self) -> str:
        opening = "".join(f"<p>{escape(text)}</p>" for text in self._opening())
        centres = self._centres()
        table = f"<p>{wording.CENTRES}</p>{centres.to_html(index=False, border=0)}"
        return opening + super()._repr_html_() + table * (len(centres) > 0)

    def _opening(self) -> list[str]:
        size = self.study.sample_size
        return [f"{size.verdict} {size.validation_verdict}", size.assumptions]

    def _centres(self) -> pd.DataFrame:
        return pd.DataFrame(wording.by_centre(self.trained.update, self.trained.method))
