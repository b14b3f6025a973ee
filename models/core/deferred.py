"""A reference to a function or value whose module is imported only when it is needed."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any


@dataclass(frozen=True)
class Deferred:
    """Calling it calls the function at `path`, with `leading` before the call's own arguments.

    >>> Deferred("math:pow", (2,))(3)
    8.0
    """

    path: str
    """As "package.module:name"."""
    leading: tuple[Any, ...] = ()
    """Any of these that is itself deferred is passed as the value that it names."""

    def load(self) -> Any:
        """The function or value that `path` names."""
        return resolve_name(self.path)

    def __call__(self, *arguments: Any) -> Any:
        leading = (one.load() if isinstance(one, Deferred) else one for one in self.leading)
        return self.load()(*leading, *arguments)
