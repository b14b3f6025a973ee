"""Every use of Streamlit's and Starlette's internals.

`requirements.txt` bounds both libraries, and the tests of privacy fail if these move.
"""

import secrets
import time
import weakref
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from google.protobuf.message import DecodeError
from starlette.formparsers import MultiPartParser
from starlette.responses import FileResponse
from streamlit import net_util, runtime
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime.download_data_util import convert_data_to_bytes_and_infer_mime
from streamlit.runtime.media_file_storage import MediaFileKind, MediaFileStorageError
from streamlit.runtime.memory_media_file_storage import MemoryFile
from streamlit.runtime.scriptrunner import get_script_run_ctx

DOWNLOAD_SECONDS = 30
_LONGEST_ENDING = 200

# Each download's session and the time at which it goes, by its random name.
_downloads: dict[str, tuple[str, float]] = {}
# Streamlit lets go of an expired session without emptying it, so they are followed here.
_sessions: dict[str, Any] = {}


def run_server(script: Path, port: int | None) -> None:
    """Serve an app, with the theme and the safe defaults that lie beside its script."""
    from streamlit.web.cli import main

    # The opening message would look the address up too, on a server that is not on loopback.
    forbid_address_lookups()
    # It would read every installed package's metadata in search of components. Ours are inline.
    _replace(BidiComponentManager, "discover_and_register_components", lambda *_, **__: None)
    main(["run", str(script), *([] if port is None else ["--server.port", str(port)])])


def forbid_address_lookups() -> None:
    """Streamlit would ask a public service for this machine's address, to judge an origin."""
    for name in ("get_external_ip", "get_internal_ip"):
        _replace(net_util, name, lambda: None)


def keep_downloads_private() -> None:
    """Give each file that is made on request a random address, an owner and a short life.

    Streamlit names it by a hash of samples of its content, so two tables can share an address,
    and serves it until other users happen to cause two clean-ups.
    """
    manager = _runtime().media_file_mgr
    _replace(manager, "execute_deferred", partial(_make_download, manager))


def forget_upload(file_id: str) -> None:
    """Drop a file of this user's, which Streamlit would keep until the session ends."""
    context: Any = get_script_run_ctx()
    context.uploaded_file_mgr.remove_file(context.session_id, file_id)


def forget_downloads() -> None:
    """Stop serving every file that was made for this user."""
    if context := get_script_run_ctx():
        _drop_downloads(lambda owner, _: owner == context.session_id)


def close_session(websocket_key: str) -> None:
    """End the session on the connection that was opened with this key."""
    for info in _runtime()._session_mgr.list_active_sessions():
        if ("sec-websocket-key", websocket_key) in info.client.client_context.headers:
            _sessions[info.session.id] = info.session
            _runtime().close_session(info.session.id)


def asks_for_a_run(message: bytes) -> bool:
    """Whether a browser's message starts the script. An unreadable one is Streamlit's to report."""
    try:
        return bool(BackMsg.FromString(message).HasField("rerun_script"))
    except DecodeError:
        return False


def ends_a_run(message: bytes) -> bool:
    """Whether a message to the browser says that the script has finished, with no run to follow."""
    if len(message) > _LONGEST_ENDING:
        return False
    sent = ForwardMsg.FromString(message)
    is_last = sent.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
    return bool(sent.HasField("script_finished") and is_last)


def sweep() -> list[weakref.ref[Any]]:
    """Empty the sessions that have ended, and drop old downloads.

    Returns a reference for each such session, which dies once its script has stopped too.
    """
    manager = _runtime()._session_mgr
    manager._session_storage._cache.expire()
    current = {info.session.id: info.session for info in manager.list_sessions()}
    ended = [_sessions.pop(name) for name in _sessions.keys() - current.keys()]
    _sessions.update(current)
    for session in ended:
        session.shutdown()
        session.session_state.clear()
        session._fragment_storage.clear()
        # Shutting down only marks the files that were drawn with a page.
        _runtime().media_file_mgr.remove_orphaned_files()
    gone, now = {session.id for session in ended}, time.monotonic()
    _drop_downloads(lambda owner, end: owner in gone or end < now)
    return [weakref.ref(session._fragment_storage) for session in ended]


def _make_download(manager: Any, file_id: str) -> str:
    request = manager._deferred_callables.get(file_id)
    if request is None:
        raise MediaFileStorageError("The page has changed since this file was offered.")
    name, owner = secrets.token_hex(16), request["session_id"]
    _downloads[name] = owner, float("inf")
    content, guessed = convert_data_to_bytes_and_infer_mime(request["callable"](), TypeError())
    kind = request["mimetype"] or guessed
    with manager._lock:
        if name not in _downloads:
            raise MediaFileStorageError("The data were cleared while this file was being made.")
        _downloads[name] = owner, time.monotonic() + DOWNLOAD_SECONDS
        file = MemoryFile(content, kind, MediaFileKind.DOWNLOADABLE, request["filename"])
        manager._storage._files_by_id[name] = file
        return str(manager._storage.get_url(name))


def _drop_downloads(unwanted: Callable[[str, float], bool]) -> None:
    if not _downloads:
        return
    manager = _runtime().media_file_mgr
    with manager._lock:
        for name, (owner, end) in _downloads.copy().items():
            if unwanted(owner, end):
                del _downloads[name]
                manager._storage.delete_file(name)


def _replace(owner: object, name: str, value: object) -> None:
    # Setting a name that the library no longer has would protect nothing, in silence.
    if not hasattr(owner, name):
        raise RuntimeError(f"{name} has moved. Install the versions in requirements.txt.")
    setattr(owner, name, value)


def _runtime() -> Any:
    return runtime.get_instance()


# Starlette would spool any upload over 1 MB to a temporary file.
_replace(MultiPartParser, "spool_max_size", 0)
# Each piece of a file waits its turn behind the warm-up, so the pieces are made few.
_replace(FileResponse, "chunk_size", 1 << 21)
