"""Load what a calculator needs while the first browser is still loading Streamlit's front end."""

import os
from importlib import import_module
from threading import Thread


def warm_up() -> None:
    """Start the imports, without waiting for them."""
    # Arrow's own allocator holds on to memory for every thread, and each rerun is a new thread.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    Thread(target=_import_calculators, daemon=True).start()


def _import_calculators() -> None:
    import_module("prognostica.models.conditions").all_conditions()
    for name in (
        "prognostica.components.calculator",
        "prognostica.components.variants.calculator",
        "pyarrow.parquet",
    ):
        import_module(name)
