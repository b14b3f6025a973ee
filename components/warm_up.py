"""Load what a page needs while its first browser is still loading Streamlit's front end."""

import os
import sys
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache
from importlib import import_module

# Two threads would only slow each other. A failure is left for the page to meet and report.
_WORKER = ThreadPoolExecutor(1)
_IMPORTS: list[Future[None]] = []


def start_imports() -> None:
    """Start on what every page needs, without waiting for it."""
    # Arrow's own allocator holds on to memory for every thread, and each rerun is a new thread.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # Each step of a request waits for a busy thread, ours or another user's: by default for 5 ms.
    sys.setswitchinterval(0.0005)
    _IMPORTS.append(_WORKER.submit(_import_frame))


def finish_imports() -> None:
    """Wait for them: two threads that import the same packages can meet one half made."""
    wait(_IMPORTS)


@cache
def warm_up(page: str) -> None:
    """Start on one page's own needs, once, without waiting for them."""
    _WORKER.submit(_prepare, page)


def _import_frame() -> None:
    import_module("prognostica.models.conditions").all_conditions()
    import_module("prognostica.components.calculator")
    # Streamlit imports this to show the logo.
    import_module("PIL.ImageFile")


def _prepare(page: str) -> None:
    from prognostica.components.loading import built_in_model
    from prognostica.models.conditions import NAMES, genes, get_condition

    if page == "performance":
        from prognostica.components.performance.built_in import load_assessed

        load_assessed(NAMES[0])
    elif page == "structure":
        from prognostica.components.viewer.payload import molecule_json
        from prognostica.models.variants.viewer.molecule import available_kind

        import_module("prognostica.components.viewer.explorer")
        gene = genes()[0]
        built_in_model(get_condition(gene.prefix))
        molecule_json(gene, available_kind(gene))
    elif page in NAMES:
        built_in_model(get_condition(page)).average  # noqa: B018
        for gene in (gene for gene in genes() if gene.prefix == page):
            import_module("prognostica.components.variants.calculator").read_ahead(gene)
