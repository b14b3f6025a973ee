"""Start on a page's needs when it is asked for, a second before Streamlit's front end can run."""

import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from pathlib import Path

import streamlit as st
from starlette.responses import HTMLResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from prognostica.components.warm_up import warm_up
from prognostica.models.conditions import NAMES

_STATIC = Path(str(files("streamlit") / "static"))
_EVERY_PAGE = ("Html", "Button", "ButtonGroup", "PageLink")
_FORM = ("TextInput", "MenuButton", "Selectbox", "Radio")
# The front end's modules for each page's first screen. It would fetch each only on meeting it.
_ELEMENTS = {
    **dict.fromkeys(NAMES, _FORM),
    **dict.fromkeys(("", "methods", "cohort", "typed", "develop"), ()),
    "structure": ("TextInput", "Selectbox", "Checkbox", "BidiComponent"),
    "performance": ("PlotlyChart",),
}
# Left to itself, it would first look for the server under the page's own path. The modules wait
# for its main script, which they would otherwise hold up.
_SCRIPT = """
window.__streamlit = { BACKEND_BASE_URL: new URL(".", location).href };
const preload = (href) => document.head.appendChild(
  Object.assign(document.createElement("link"), { rel: "modulepreload", crossOrigin: "", href }));
for (const main of %r) preload(main).onload = () => %r.forEach(preload);
"""
_IMPORT = re.compile(r'(?:from|import)"\./([\w.-]+\.js)"')
_IMPORTS_WITHIN = 20_000


class HeadStart:
    """Middleware that serves each page's own opening HTML."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Answer a request for one of our pages, and pass any other on."""
        folder, _, page = scope.get("path", "").rpartition("/")
        base = st.get_option("server.baseUrlPath").strip("/")
        if scope.get("method") != "GET" or page not in _ELEMENTS or folder != (base and f"/{base}"):
            await self.app(scope, receive, send)
            return
        response = HTMLResponse(_opening(page), headers={"Cache-Control": "no-cache"})
        await response(scope, receive, send)
        warm_up(page)


@cache
def _opening(page: str) -> str:
    html = (_STATIC / "index.html").read_text(encoding="utf-8")
    elements = (*_ELEMENTS[page], *_EVERY_PAGE)
    modules = (path for name in elements for path in _STATIC.glob(f"static/js/{name}.*.js"))
    later = [f"./static/js/{path.name}" for path in _with_imports(modules) if path.name not in html]
    main = re.findall(r'<script type="module"[^>]* src="([^"]+)"', html)
    return html.replace("</head>", f"<script>{_SCRIPT % (main, later)}</script></head>")


def _with_imports(modules: Iterable[Path]) -> list[Path]:
    found = list(modules)
    for path in found:
        with path.open(encoding="utf-8") as module:
            names = _IMPORT.findall(module.read(_IMPORTS_WITHIN))
        found += [one for one in dict.fromkeys(map(path.with_name, names)) if one not in found]
    return found
