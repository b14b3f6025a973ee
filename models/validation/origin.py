"""What a model file says of the rows behind it, and whether those are a given cohort's."""

import hashlib
import json
import math
from dataclasses import dataclass

from prognostica.models.core.saved.added import with_added
from prognostica.models.validation.cohort import Cohort


def cohort_digest(cohort: Cohort) -> str:
    """A short checksum by which to know a cohort again, whatever its order, IDs and spellings.

    It is made from rounded means alone. One made from rows could confirm a guess at a row.
    """
    condition = with_added(cohort.condition, ())
    names = {*condition.grouping.columns, *(field.name for field in condition.fields)}
    values = cohort.values.select_dtypes("number").filter(sorted(names))
    # Entering a patient again makes no new cohort.
    once = ~values.assign(case=cohort.case, event=cohort.event).duplicated().to_numpy()
    values, event = values[once], cohort.event[once]
    means = [
        f"{name} {side} {math.fsum(known) / len(known):.3g}"
        for name in values
        for side in (0, 1)
        if len(known := values[name][event == side].dropna())
    ]
    summary = [len(event), int(event.sum()), means]
    return hashlib.sha256(json.dumps(summary).encode()).hexdigest()[:8]


@dataclass(frozen=True)
class Origin:
    """What a model file says of the rows behind it."""

    unchanged: bool
    """A copy of the built-in model was fitted to none of them."""
    simulated: bool
    counts: tuple[int, int]
    digest: str | None
    """Older files have none."""

    def is_from(self, cohort: Cohort) -> bool:
        """Whether the model is known to have been fitted to this cohort."""
        return not self.unchanged and self.digest == cohort_digest(cohort)

    def could_be_from(self, cohort: Cohort) -> bool:
        """Whether the file has this cohort's counts, and nothing else to go by."""
        return self.digest is None and self.counts == (cohort.cases, cohort.events)


def read_origin(content: bytes) -> Origin:
    """The origin of a file that has been loaded without fault."""
    saved = json.loads(content)["model"]
    counts = saved["cases"], saved["events"]
    unchanged = saved["method"] == "built_in"
    return Origin(unchanged, saved["simulated"], counts, saved.get("cohort_digest"))
