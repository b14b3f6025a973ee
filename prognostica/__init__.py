"""Clinical risk calculators that show their evidence and learn from a centre's own patients."""

from pathlib import Path

ROOT = Path(__file__).parent
"""The folder of `app.py`."""

# The wheel puts `models` and the rest inside this package. In a checkout they lie beside it.
if not (ROOT / "app.py").exists():
    ROOT = ROOT.parent
    __path__.append(str(ROOT))
