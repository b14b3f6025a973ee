"""What the server does to answer sooner must lose, reorder and strand nothing."""

import asyncio
import re
import urllib.request
from concurrent.futures import ThreadPoolExecutor

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from prognostica.components.server import bursts

RERUN = BackMsg(rerun_script={"page_name": "ssc"}).SerializeToString()
FINISHED = ForwardMsg(script_finished=ForwardMsg.FINISHED_SUCCESSFULLY).SerializeToString()
DELTAS = [
    ForwardMsg(delta={"new_element": {"html": {"body": body}}}).SerializeToString()
    for body in ("short", "long" * 100)
]


def converse(request, script):
    """Run `script(say, sent)` as the server's answer to one request."""
    sent = []

    async def receive():
        return {"type": "websocket.receive", "bytes": request}

    async def send(message):
        sent.append(message["bytes"])

    async def app(scope, receive, send):
        await receive()
        await script(lambda content: send({"type": "websocket.send", "bytes": content}), sent)

    # Playwright keeps a loop running on this thread.
    with ThreadPoolExecutor(1) as pool:
        pool.submit(asyncio.run, bursts.Bursts(app)({"type": "websocket"}, receive, send)).result()
    return sent


def test_a_quick_run_goes_out_whole_and_in_order(monkeypatch):
    monkeypatch.setattr(bursts, "PATIENCE_SECONDS", 3600)

    async def script(say, sent):
        for delta in DELTAS:
            await say(delta)
        assert sent == []
        await say(FINISHED)

    assert converse(RERUN, script) == [*DELTAS, FINISHED]


def test_a_slow_run_shows_its_progress(monkeypatch):
    monkeypatch.setattr(bursts, "PATIENCE_SECONDS", 0)

    async def script(say, sent):
        await say(DELTAS[0])
        await asyncio.sleep(0.01)
        assert sent == DELTAS[:1]
        await say(DELTAS[1])

    assert converse(RERUN, script) == DELTAS


def test_only_a_run_is_waited_for():
    for request in (b"\xff\xff", BackMsg(app_heartbeat=True).SerializeToString()):
        assert converse(request, lambda say, _: say(DELTAS[0])) == DELTAS[:1]


def test_a_page_names_modules_that_streamlit_has(bare_server):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def fetch(path):
        with direct.open(f"{bare_server}/{path}") as response:
            return response.headers.get_content_type(), response.read().decode()

    for page, needed in (("ssc", "TextInput"), ("performance", "PlotlyChart")):
        modules = re.findall(r"'\./(static/js/[^']+)'", fetch(page)[1])
        assert any(needed in module for module in modules)
        assert all("javascript" in fetch(module)[0] for module in modules)
