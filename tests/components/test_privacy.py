"""Patient data end with their tab, and the server neither calls out nor answers other sites.

These run a real server, so they fail if the internals that privacy rests on move.
"""

import ast
import signal
import subprocess
import sys
import time
import urllib.error
import urllib.request
from importlib.metadata import version
from socket import create_connection
from urllib.parse import urlsplit

import psutil
import pytest
from packaging.requirements import Requirement
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from prognostica.data.files import write_file
from tests.dashboard import ROOT, enter, new_user, serve, settle, visit
from tests.models.training.cohorts import joint_damage

SECRET = "zq-secret"
# The dashboard, with every outside request and temporary file logged and stopped before it starts.
WATCHED = f"""
import gc, signal, sys, requests
sys.path.insert(0, {str(ROOT)!r})

def stop(what):
    print("UNASKED", what, flush=True)
    raise OSError

def audit(event, arguments):
    if event == "socket.connect" and arguments[1][0] != "127.0.0.1":
        stop(arguments[1])
    if event == "socket.getaddrinfo" and arguments[0] != "127.0.0.1":
        stop(arguments[0])

def count(*_):
    tables = sum(type(one).__name__ == "Workspace" for one in gc.get_objects())
    print("TABLES", tables, flush=True)

import tempfile
tempfile.SpooledTemporaryFile.rollover = lambda _: stop("spooling")
requests.get = requests.post = lambda url, **_: stop(url)
sys.addaudithook(audit)
signal.signal(signal.SIGUSR1, count)

from prognostica import cli
from prognostica.components.server import internals
internals.DOWNLOAD_SECONDS = 8
from prognostica.components.studies import sections
sections.tables_section = lambda *_: int("zq-" + "secret")
cli.main([])
"""


class Watched:
    def __init__(self, address, process, log):
        self.address, self.process, self.log = address, process, log

    def tables(self):
        """How many tables the server holds, whether or not anything can still reach them."""
        before = self.log.read_text().count("TABLES")
        self.process.send_signal(signal.SIGUSR1)
        until(lambda: self.log.read_text().count("TABLES") > before)
        return int(self.log.read_text().rsplit("TABLES", 1)[1].split()[0])


@pytest.fixture(scope="module")
def watched(tmp_path_factory):
    log = tmp_path_factory.mktemp("watched") / "server.log"
    env = {"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "6"}
    with log.open("w") as out, serve((sys.executable, "-c", WATCHED), env, log=out) as server:
        yield Watched(*server, log)


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    """A table of more than the megabyte at which an upload would go to disk."""
    path = tmp_path_factory.mktemp("table") / "patients.csv"
    frame, _ = joint_damage(600, lambda old, _: old - 2)
    frame.assign(note=SECRET * 250).to_csv(path, index=False)
    return path


def until(holds, seconds=20):
    deadline = time.monotonic() + seconds
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.2)


def load(page, table, step):
    page.get_by_role("combobox", name="Condition").click()
    page.get_by_role("option", name="Joint damage").click()
    settle(page)
    page.locator("input[type=file]").set_input_files(table)
    expect(page.get_by_text("600 of 600 rows can be scored")).to_be_visible()
    page.get_by_role("radio", name=step).click()
    settle(page)
    return page


def download_address(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Scores (CSV)").click()
    assert SECRET in download.value.path().read_text()
    return download.value.url


def caching(url):
    """How a file may be cached, or None if it is not served."""
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as response:
            return response.headers.get("Cache-Control", "")
    except urllib.error.HTTPError as error:
        error.close()
        return None


def opens_session(address, host, origin):
    """Connect to our own server, with the headers that a page at `origin` would send."""
    with create_connection(("127.0.0.1", urlsplit(address).port)) as ours:
        try:
            with connect(f"ws://{host}/_stcore/stream", sock=ours, origin=origin, proxy=None):
                return True
        except InvalidStatus:
            return False


def test_a_download_is_served_briefly_and_not_after_clearing(open_page, watched, table):
    page = load(open_page(f"{watched.address}/cohort"), table, "Score")
    first = download_address(page)
    assert caching(first) == "no-store"
    until(lambda: caching(first) is None)
    second = download_address(page)
    assert second != first
    page.get_by_role("button", name="Clear my data").click()
    until(lambda: caching(second) is None, seconds=4)
    until(lambda: watched.tables() == 0)
    assert "UNASKED" not in watched.log.read_text()


def test_closing_a_tab_drops_its_table_and_its_downloads_at_once(open_page, watched, table):
    page = load(open_page(f"{watched.address}/cohort"), table, "Score")
    assert watched.tables() == 1
    url = download_address(page)
    page.close()
    until(lambda: caching(url) is None, seconds=4)
    until(lambda: watched.tables() == 0)


def test_a_lost_connection_drops_its_table_though_nobody_else_visits(browser, watched, table):
    page, ends = new_user(browser), []
    page.route_web_socket("**/stream", lambda end: ends or ends.append(end.connect_to_server()))
    load(visit(page, f"{watched.address}/cohort"), table, "Score")
    ends[0].close(code=3000)
    page.wait_for_timeout(1200)
    assert watched.tables() == 1
    until(lambda: watched.tables() == 0)
    page.context.close()


@pytest.mark.parametrize("leave", ["reload", "close"])
def test_leaving_a_tab_ends_its_comparison(open_page, bare_server, table, leave):
    def workers():
        children = psutil.Process().children(recursive=True)
        return [one for one in children if one.pid not in before and one.nice() > niceness]

    page = load(open_page(f"{bare_server}/cohort"), table, "Update")
    page.get_by_role("combobox", name="Repeats").click()
    page.get_by_role("option", name="6", exact=True).click()
    settle(page)
    niceness = psutil.Process().nice()
    before = {one.pid for one in psutil.Process().children(recursive=True)}
    page.get_by_role("button", name="Compare the updates").click()
    until(workers)
    (worker,) = workers()
    getattr(page, leave)()
    until(lambda: not worker.is_running(), seconds=6)


def test_only_our_own_pages_open_a_session_and_nothing_is_looked_up(watched):
    for host, origin, allowed in (
        ("127.0.0.1:8501", "http://127.0.0.1:8501", True),
        ("localhost:8501", "http://localhost:8501", True),
        ("[::1]:8501", "http://[::1]:8501", True),
        ("prognostica.example.org", "https://prognostica.example.org", True),
        ("other.example:8501", "http://other.example:8501", False),
        ("other.example:8501", "https://prognostica.example.org", False),
        ("127.0.0.1:8501", "https://other.example", False),
    ):
        assert opens_session(watched.address, host, origin) == allowed, (host, origin)
    assert "UNASKED" not in watched.log.read_text()


def test_listed_hosts_replace_the_default_rule():
    with serve(env={"STREAMLIT_SERVER_ALLOWED_HOSTS": "ward.example localhost"}) as (address, _):
        assert opens_session(address, "ward.example", "http://ward.example")
        assert not opens_session(address, "other.example", "https://other.example")


def test_a_log_gives_an_errors_place_but_not_its_message(open_page, watched):
    page = open_page(f"{watched.address}/joint-damage")
    enter(page, "Age", "52")
    log = watched.log.read_text()
    assert "joint_damage.py" in log
    assert "ValueError" in log
    assert SECRET not in log + page.content()


def test_internals_are_used_in_one_module_and_their_versions_are_bounded():
    public = {f"starlette.{name}" for name in ("datastructures", "middleware", "requests")}
    public |= {f"starlette.{name}" for name in ("responses", "routing", "types")}
    # This one is imported only to name a container's type.
    public.add("streamlit.delta_generator")
    users = {
        path.relative_to(ROOT).as_posix()
        for pattern in ("*.py", "components/**/*.py", "pages/*.py")
        for path in ROOT.glob(pattern)
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.ImportFrom)
        and (node.module or "").startswith(("streamlit.", "starlette."))
        and node.module not in public
    }
    assert users == {"components/server/internals.py"}
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    bounded = [Requirement(line) for line in lines if line.startswith(("streamlit", "starlette"))]
    assert len(bounded) == 2
    for requirement in bounded:
        major, minor, *_ = version(requirement.name).split(".")
        assert version(requirement.name) in requirement.specifier
        assert f"{major}.{int(minor) + 1}" not in requirement.specifier


# Writes a file, and is sent a signal when half of it has been written.
INTERRUPTED = """
import builtins, io, os, signal, sys
from pathlib import Path
from prognostica.data.files import write_file

class Halfway(io.FileIO):
    def write(self, content):
        super().write(content[:4])
        os.kill(os.getpid(), int(sys.argv[2]))
        return super().write(content[4:])

# A process that was started in the background ignores Ctrl-C.
signal.signal(signal.SIGINT, signal.default_int_handler)
if sys.argv[3] == "named":
    del os.O_TMPFILE
builtins.open = io.open = lambda file, mode, *_, opener=None: Halfway(file, mode, opener=opener)
write_file(Path(sys.argv[1]), b"new rows")
"""


@pytest.mark.parametrize("earlier", [[], [b"old rows"]])
@pytest.mark.parametrize(
    ("ending", "draft", "finishes"),
    [
        (signal.SIGKILL, "unnamed", False),
        (signal.SIGINT, "named", False),
        (signal.SIGTERM, "named", True),
    ],
)
def test_a_killed_command_leaves_a_whole_file_or_none(tmp_path, earlier, ending, draft, finishes):
    output = tmp_path / "out.csv"
    for content in earlier:
        output.write_bytes(content)
    command = [sys.executable, "-c", INTERRUPTED, output, str(int(ending)), draft]
    assert subprocess.run(command, cwd=ROOT, capture_output=True).returncode == -ending
    left = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    assert left == ([b"new rows"] if finishes else earlier)


def test_a_replaced_file_keeps_its_permissions(tmp_path):
    output = tmp_path / "out.csv"
    write_file(output, b"old rows")
    output.chmod(0o660)
    write_file(output, b"new rows")
    assert (output.read_bytes(), output.stat().st_mode & 0o777) == (b"new rows", 0o660)
    assert list(tmp_path.iterdir()) == [output]
