"""Navigation, and nothing else."""

from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

from prognostica.components.server.bursts import Bursts
from prognostica.components.server.gate import Gate
from prognostica.components.server.head_start import HeadStart
from prognostica.components.server.lifespan import lifespan
from prognostica.components.viewer.routes import asset_routes
from prognostica.components.warm_up import finish_imports
from prognostica.models.core.deferred import Deferred

ICON = Path(__file__).parent / "components" / "icon.svg"
MIDDLEWARE = [Middleware(Gate), Middleware(HeadStart), Middleware(Bursts)]
ROUTES = asset_routes(
    Deferred("prognostica.models.conditions.f8.gene:F8"),
    Deferred("prognostica.models.conditions.f9.gene:F9"),
)


def main() -> None:
    """Route to the page that the address names."""
    finish_imports()

    from prognostica.components.calculator import page_of
    from prognostica.components.frame import run_page
    from prognostica.components.loading import available_conditions
    from prognostica.components.navigation import tool

    st.set_page_config(layout="wide", initial_sidebar_state=235, page_icon=ICON)
    st.logo(ICON)
    sections = {
        "": [tool("home")],
        "Calculators": [page_of(condition) for condition in available_conditions().values()],
        "Explore": [tool("structure"), tool("performance"), tool("methods")],
        "Your centre": [tool("cohort"), tool("typed"), tool("develop")],
    }
    run_page(st.navigation(sections, expanded=True))


# A plain script would be skipped by a deep link to a fresh server, since `pages/` exists.
app = st.App(main, routes=ROUTES, middleware=MIDDLEWARE, lifespan=lifespan)
