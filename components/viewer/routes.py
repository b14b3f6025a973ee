"""What the browser requests once: the viewer's code, the drawing libraries and the molecule."""

from functools import partial
from importlib.resources import files
from pathlib import Path

from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from prognostica.data.errors import InputError
from prognostica.data.sources import VIEWER_SCRIPT, viewer_script
from prognostica.models.core.deferred import Deferred

FOLDER = "viewer-assets"
_OURS = Path(__file__).with_name("browser")
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css"}
_FRESH = {"Cache-Control": "no-cache"}


def asset_routes(*genes: Deferred) -> list[Route]:
    """The routes for these genes, which are not imported until a molecule is asked for."""
    # Pages ask for assets beside their own address, so any base path or proxy prefix works.
    return [Route(f"/{{prefix:path}}{FOLDER}/{{name}}", partial(_asset, genes))]


def _molecule(genes: tuple[Deferred, ...], name: str) -> Response:
    from prognostica.components.viewer.payload import molecule_json

    prefix, _, kind = name.rpartition("-")
    found = [one for one in (each.load() for each in genes) if one.prefix == prefix]
    if not found or kind not in ("crystal", "schematic"):
        return Response(status_code=404)
    try:
        content = molecule_json(found[0], kind)
    except InputError:
        return Response(status_code=404)
    return Response(content, media_type="application/json", headers=_FRESH)


def _asset(genes: tuple[Deferred, ...], request: Request) -> Response:
    """One asset by name. None holds a score or anything of a user's."""
    name = request.path_params["name"]
    if name.endswith(".json"):
        return _molecule(genes, name.removesuffix(".json"))
    libraries = {
        VIEWER_SCRIPT: viewer_script(),
        "plotly.min.js": Path(str(files("plotly") / "package_data" / "plotly.min.js")),
    }
    path = (libraries | {path.name: path for path in _OURS.iterdir()}).get(name)
    if path is None:
        return Response(status_code=404)
    headers = {"Cache-Control": "private, max-age=86400"} if name in libraries else _FRESH
    return FileResponse(path, media_type=_MEDIA_TYPES.get(path.suffix), headers=headers)
