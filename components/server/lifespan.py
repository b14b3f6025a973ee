"""Starting the server, and clearing up after its users for as long as it runs."""

import asyncio
import ctypes
import gc
import logging
import sys
import traceback
import weakref
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import streamlit as st

from prognostica.components.server import internals
from prognostica.components.warm_up import start_imports

_SWEEP_SECONDS = 1
_M_ARENA_MAX = -8
# What has been discarded but is still in memory, and how many sweeps it has outlived.
_discarded: list[tuple[weakref.ref[Any], int]] = []


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    """Make the server private before its first request."""
    internals.forbid_address_lookups()
    internals.keep_downloads_private()
    keep_values_out_of_logs()
    # Only the first of the allocator's pools can be trimmed in full.
    _call_allocator("mallopt", _M_ARENA_MAX, 1)
    start_imports()
    sweeping = asyncio.create_task(_keep_sweeping())
    yield
    sweeping.cancel()


def release(discarded: object) -> None:
    """Free an object's memory as soon as the running script has let go of it."""
    _discarded.append((weakref.ref(discarded), 0))


def keep_values_out_of_logs() -> None:
    """Log an error's kind and place, but not its message, which may quote a patient's value."""
    make_record = logging.getLogRecordFactory()

    def without_message(*arguments: Any, **options: Any) -> logging.LogRecord:
        record = make_record(*arguments, **options)
        if record.exc_info and (error := record.exc_info[1]):
            frames = "".join(traceback.format_tb(error.__traceback__))
            record.exc_text = f"Traceback (most recent call last):\n{frames}{type(error).__name__}"
            record.exc_info, record.args = None, None
            if not isinstance(record.msg, str):
                record.msg = "Error"
        return record

    logging.setLogRecordFactory(without_message)


async def _keep_sweeping() -> None:
    while True:
        await asyncio.sleep(_SWEEP_SECONDS)
        try:
            _discarded.extend((reference, 0) for reference in internals.sweep())
        except Exception:
            # One session's failure must not leave all later ones in memory.
            logging.getLogger(__name__).exception("Could not clear up after a session")
        waiting = [_discarded.pop() for _ in range(len(_discarded))]
        # A collection pauses every user, so one that frees nothing is repeated ever more rarely.
        if any(age.bit_count() <= 1 or reference() is None for reference, age in waiting):
            gc.collect()
            _call_allocator("malloc_trim", 0)
        _discarded.extend((one, age + 1) for one, age in waiting if one() is not None)


def _call_allocator(function: str, *arguments: int) -> None:
    """The GNU allocator keeps freed pages, with their content. Others lack these functions."""
    if sys.platform == "linux" and (call := getattr(ctypes.CDLL(None), function, None)):
        call(*arguments)
