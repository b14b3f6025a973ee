"""Clinical risk calculators that show their evidence and learn from a centre's own patients."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

ROOT = Path(__file__).parent
"""The folder of `app.py`."""

# The wheel puts `models` and the rest inside this package. In a checkout they lie beside it.
if not (ROOT / "app.py").exists():
    ROOT = ROOT.parent
    __path__.append(str(ROOT))

if TYPE_CHECKING:
    from prognostica.api import develop, load_model, score, train, validate
    from prognostica.data.errors import InputError

__all__ = ["InputError", "develop", "load_model", "score", "train", "validate"]


def __getattr__(name: str) -> Any:
    # The API is imported on first use, so that the server and `--help` do not wait for pandas.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from prognostica import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__
