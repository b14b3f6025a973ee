"""One user's table and all that is worked out from it. It lives in their session alone."""

import gc
import secrets
import weakref
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import streamlit as st

from prognostica.components.loading import active_model, added_inputs, local_models
from prognostica.components.server.lifespan import release
from prognostica.data.errors import InputError
from prognostica.data.mapped import Mapped, apply_mapping
from prognostica.data.mapping import TableMapping
from prognostica.data.tables import Table
from prognostica.models.core.condition import Condition, Conventions
from prognostica.models.core.saved.model_file import added_in, load_model
from prognostica.models.core.scoring import Rows, read_rows
from prognostica.models.training.jobs import Job
from prognostica.models.training.update import Update
from prognostica.models.validation.cohort import Cohort, cohort_fields, is_simulated, select_cohort


@dataclass(frozen=True)
class Refused:
    """A file that could not be read, kept in case a choice would let it be."""

    filename: str
    content: bytes
    mapping: TableMapping
    reason: str
    own_format: bool
    """Whether it is in the condition's own format, where only conventions can be chosen."""


@dataclass(eq=False)
class Workspace:
    """A table under one reading of its columns. Another reading is another workspace."""

    condition: Condition
    filename: str
    written: Table
    """The cells as the file has them."""
    mapping: TableMapping = field(default_factory=TableMapping)
    content: bytes = b""
    """The file, to read again under another choice of sheet, header row or convention."""
    used: frozenset[str] | None = field(default=None, init=False)
    """The inputs of the model in use. No other column bars a row."""
    token: str = field(default_factory=lambda: secrets.token_hex(4), init=False)
    job: Job | None = field(default=None, init=False)
    assessed: list[str] | None = field(default=None, init=False)
    """The models chosen for validation."""
    threshold: float | None = field(default=None, init=False)
    """The threshold chosen for validation."""
    subgroups: list[str] = field(default_factory=list, init=False)
    """The groupings chosen for the report."""
    _latest: dict[str, tuple[Hashable, Any]] = field(default_factory=dict, init=False)

    def key(self, name: str) -> str:
        """A widget key that starts afresh with each workspace."""
        return f"cohort_{self.token}_{name}"

    @cached_property
    def mapped(self) -> Mapped:
        """Which column gives each field, and how."""
        predictors = [one.name for one in self.condition.inputs]
        return apply_mapping(self.written, cohort_fields(self.condition), self.mapping, predictors)

    @property
    def table(self) -> Table:
        """The table to parse."""
        return self.mapped.table

    @property
    def match(self) -> dict[str, str]:
        """The header of each field that has one."""
        return self.mapped.match

    @property
    def conventions(self) -> Conventions:
        """How the table names things."""
        return self.mapping.conventions

    def follow(self, used: frozenset[str]) -> None:
        """Take up another model's inputs. Results go only if that changes the rows with a risk."""
        if used != self.used:
            self.used, before = used, vars(self).pop("rows", None)
            if before and (before.usable != self.rows.usable).any():
                vars(self).pop("cohort", None)
                self._latest.clear()

    @property
    def unmatched(self) -> list[str]:
        """The labels of required inputs that have no column."""
        return [f.label for f in self.condition.inputs if f.required and f.name not in self.match]

    @property
    def has_outcome(self) -> bool:
        """Whether a column is matched to the outcome."""
        return self.condition.outcome.field.name in self.match

    @property
    def spare(self) -> list[str]:
        """The headers that are matched to no field."""
        return self.mapped.spare

    @cached_property
    def simulated(self) -> bool:
        """Whether the rows come from an example file."""
        return is_simulated(self.table, self.match)

    @cached_property
    def rows(self) -> Rows:
        """Every row's values and problems."""
        return read_rows(self.condition, self.table, self.match, self.conventions, self.used)

    @cached_property
    def cohort(self) -> Cohort:
        """The rows with an outcome."""
        rows = None if self.unmatched else self.rows
        return select_cohort(self.condition, self.table, self.match, rows)

    @property
    def update(self) -> Update | None:
        """The finished comparison of updates, if there is one."""
        return self.job.status.result if self.job else None

    def latest[T](self, name: str, inputs: Hashable, compute: Callable[[], T]) -> T:
        """A result that is kept until its inputs change."""
        if name not in self._latest or self._latest[name][0] != inputs:
            self._latest[name] = inputs, compute()
        result: T = self._latest[name][1]
        return result


def current_workspace(condition: Condition) -> Workspace | None:
    """This user's table for this condition."""
    if workspace := _workspaces().get(condition.name):
        with suppress(InputError):  # Some conditions come with no model.
            workspace.follow(frozenset(active_model(condition).inputs))
    return workspace


def refused_files() -> dict[str, Refused]:
    """This user's last file for each condition, if it is waiting for a choice."""
    files: dict[str, Refused] = st.session_state.setdefault("cohort_refused", {})
    return files


def held_workspace(name: str) -> Workspace | None:
    """This user's table under this name, whether or not a model reads it."""
    return _workspaces().get(name)


def open_workspace(workspace: Workspace) -> None:
    """Replace this user's table for its condition."""
    _close(workspace.condition.name)
    refused_files().pop(workspace.condition.name, None)
    _workspaces()[workspace.condition.name] = workspace


def callback(
    workspace: Workspace, act: Callable[..., None], *arguments: str
) -> Callable[..., None]:
    """A widget's callback. Streamlit keeps these all session, so it must not hold the table."""
    reference = weakref.ref(workspace)

    def run(*given: object) -> None:
        if (found := reference()) and found is current_workspace(found.condition):
            act(found, *arguments, *given)

    return run


def has_tables() -> bool:
    """Whether this user has a table for any condition."""
    return bool(_workspaces() or refused_files())


def clear_tables() -> None:
    """Forget every table of this user's, with its results, and stop any work on it."""
    for name in list(_workspaces()):
        release(_workspaces()[name])
        _close(name)
    refused_files().clear()
    # The server is set not to collect after each run, and results refer to each other.
    gc.collect()


def model_file(condition: Condition) -> bytes | None:
    """The file of the local model in use."""
    return _model_files().get(condition.name)


def use_model(condition: Condition, content: bytes) -> None:
    """A model is always used by loading its file, so it predicts as it will once saved."""
    local_models()[condition.name] = load_model(content, condition)
    _model_files()[condition.name] = content
    added_inputs()[condition.name] = added_in(content)


def use_built_in(condition: Condition) -> None:
    """Stop using a local model."""
    local_models().pop(condition.name, None)
    _model_files().pop(condition.name, None)
    added_inputs().pop(condition.name, None)


def forget_condition(condition: Condition) -> None:
    """Drop this user's table and local model for a condition that is going away."""
    _close(condition.name)
    use_built_in(condition)


def _close(name: str) -> None:
    if closed := _workspaces().pop(name, None):
        if closed.job:
            closed.job.cancel()
        for key in [key for key in st.session_state if str(key).startswith(closed.key(""))]:
            del st.session_state[key]


def _workspaces() -> dict[str, Workspace]:
    workspaces: dict[str, Workspace] = st.session_state.setdefault("cohort_workspaces", {})
    return workspaces


def _model_files() -> dict[str, bytes]:
    files: dict[str, bytes] = st.session_state.setdefault("cohort_model_files", {})
    return files
