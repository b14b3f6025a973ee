"""30 users on loopback, each changing an input every 3 s for two minutes, while one retrains."""

import asyncio
import multiprocessing
import random
import time
from collections.abc import Iterator
from multiprocessing.sharedctypes import Synchronized
from multiprocessing.synchronize import Event
from pathlib import Path

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from benchmarks import inputs
from benchmarks.browser import TYPED
from benchmarks.timing import Pair
from tests.dashboard import chromium, new_user, serve, settle, visit

USERS = 30
PAUSE_SECONDS = 3
CHANGES = 40

# What each answer gave when its user was alone, by page and typed text.
Seen = dict[tuple[str, str], str]


def classroom(folder: Path) -> Iterator[Pair]:
    """Users speak the browser's protocol, since 30 browsers would swamp the server's machine."""
    seen: Seen = {}
    with serve() as (address, process):
        alone = [
            seconds
            for page in TYPED
            for seconds in asyncio.run(_user(address, page, 0, seen, pause=0.25))
        ]
        training, done = multiprocessing.Event(), multiprocessing.Event()
        trained = multiprocessing.Value("i", 0)
        cohort = inputs.patients(folder, "joint-damage", 500)
        trainer = multiprocessing.Process(
            target=_retrain, args=(address, cohort, training, done, trained)
        )
        trainer.start()
        if not training.wait(120):
            raise RuntimeError("Retraining did not start")
        together, memory = asyncio.run(_everyone(address, seen, psutil.Process(process.pid)))
        done.set()
        trainer.join()
        if trainer.exitcode:
            raise RuntimeError("Retraining failed")
    slowest = [1000 * float(np.percentile(times, 95)) for times in (together, alone)]
    note = f"{len(together):,} results equal to a lone user's; {trained.value} retrainings"
    yield Pair("30 users against one, 95th percentile", slowest[0], slowest[1], 2, "ms", note)
    _, _, third, last = (part.max() for part in np.array_split(memory, 4))
    yield Pair("Server memory, last 30 s against the 30 s before", last, third, 1.05, "MB")


async def _everyone(
    address: str, seen: Seen, server: psutil.Process
) -> tuple[list[float], list[float]]:
    pages = list(TYPED)
    users = asyncio.gather(
        *(_user(address, pages[n % len(pages)], n + 1, seen, PAUSE_SECONDS) for n in range(USERS))
    )
    memory = []
    while not users.done():
        await asyncio.sleep(1)
        memory.append(server.memory_info().rss / 2**20)
    return [seconds for times in users.result() for seconds in times], memory


async def _user(address: str, page: str, seed: int, seen: Seen, pause: float) -> list[float]:
    label, texts = TYPED[page]
    chance = random.Random(seed)
    await asyncio.sleep(chance.uniform(0, pause))
    times = []
    async with connect(f"ws{address[4:]}/_stcore/stream", max_size=None, proxy=None) as socket:
        request = BackMsg()
        request.rerun_script.page_name = page
        box = next(
            message.delta
            for message in await _rerun(socket, request)
            if message.delta.new_element.text_input.label.startswith(label)
        )
        request.rerun_script.fragment_id = box.fragment_id
        state = request.rerun_script.widget_states.widgets.add(id=box.new_element.text_input.id)
        for text in chance.sample(texts, CHANGES):
            # People do not keep step, so each pause varies around its mean.
            await asyncio.sleep(chance.uniform(0.5, 1.5) * pause)
            state.string_value, start = text, time.perf_counter()
            messages = await _rerun(socket, request)
            times.append(time.perf_counter() - start)
            bodies = (message.delta.new_element.html.body for message in messages)
            result = "".join(body for body in bodies if 'class="pg-result' in body)
            if not result or seen.setdefault((page, text), result) != result:
                raise RuntimeError(f"{page} gave no result, or another user's, for {text}")
    return times


async def _rerun(socket: ClientConnection, request: BackMsg) -> list[ForwardMsg]:
    await socket.send(request.SerializeToString())
    messages: list[ForwardMsg] = []
    while not (messages and messages[-1].HasField("script_finished")):
        messages.append(ForwardMsg.FromString(await asyncio.wait_for(socket.recv(False), 60)))
        if messages[-1].delta.new_element.HasField("exception"):
            raise RuntimeError("A page raised an error")
    return messages


def _retrain(
    address: str, cohort: Path, training: Event, done: Event, trained: Synchronized
) -> None:
    with chromium() as browser:
        page = visit(new_user(browser), f"{address}/cohort")
        page.get_by_role("combobox", name="Condition").click()
        page.get_by_role("option", name="Joint damage").click()
        settle(page)
        page.locator("input[type=file]").set_input_files(cohort)
        page.get_by_text("rows can be scored").wait_for()
        page.get_by_role("radio", name="Update").click()
        while not done.is_set():
            page.get_by_role("button", name="Compare the updates").click()
            training.set()
            page.get_by_role("button", name="Compare again").click(timeout=600_000)
            trained.value += 1
