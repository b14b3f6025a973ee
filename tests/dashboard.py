"""Start the dashboard on loopback and drive it in Chromium. Benchmarks use this too."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import TimeoutError as BrowserTimeout
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[1]
PROGNOSTICA = (sys.executable, "-m", "prognostica")
LAPTOP = {"width": 1366, "height": 768}
PHONE = {"width": 390, "height": 844}

# The command and its server find the checkout from any folder.
os.environ["PYTHONPATH"] = str(ROOT)


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


@contextmanager
def serve(command=PROGNOSTICA, env=None, cwd=None, log=subprocess.DEVNULL, port=None):
    """Yield the address and process of a fresh server."""
    port = port or free_port()
    settings = {"STREAMLIT_SERVER_HEADLESS": "true", "STREAMLIT_SERVER_PORT": str(port)}
    process = subprocess.Popen(
        command, env={**os.environ, **settings, **(env or {})}, cwd=cwd, stdout=log, stderr=log
    )
    base = (env or {}).get("STREAMLIT_SERVER_BASE_URL_PATH", "")
    address = f"http://127.0.0.1:{port}/{base}".rstrip("/")
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        deadline = time.monotonic() + 120
        while True:
            try:
                direct.open(f"{address}/_stcore/health", timeout=5).close()
                break
            except OSError:
                if process.poll() is not None or time.monotonic() > deadline:
                    raise
                time.sleep(0.02)
        yield address, process
    finally:
        process.kill()
        process.wait()


@contextmanager
def chromium():
    """Chromium from the PATH, or else the one that Playwright installed."""
    flags = ["--enable-unsafe-swiftshader", "--disable-background-networking", "--disable-quic"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        yield browser
        browser.close()


def new_user(browser, viewport=LAPTOP, **options):
    """A page in a session of its own. Outside requests are blocked and kept in `outside`."""
    page = browser.new_context(viewport=viewport, **options).new_page()
    page.set_default_timeout(90_000)
    page.outside = []

    def block(route):
        page.outside.append(route.request.url)
        route.abort()

    page.context.route(lambda url: urlsplit(url).hostname not in ("127.0.0.1", None), block)
    return page


def settle(page):
    """Wait until the script has run and its elements have loaded."""
    page.wait_for_timeout(300)
    page.wait_for_function(
        """() => document.querySelector('[data-test-script-state="notRunning"] h1')
            && !document.querySelector('[data-testid="stSkeleton"], [data-stale="true"]')"""
    )


def enter(page, label, text):
    box = page.get_by_role("textbox", name=label)
    box.fill(text)
    box.press("Enter")
    settle(page)


def choose(page, box, option, typing=False):
    """Pick from a list. It shuts if the page moves under it, and is then opened again."""
    settle(page)
    for last in (False, False, True):
        box.click()
        if typing:
            box.fill(option)
        try:
            page.get_by_role("option", name=option).first.click(timeout=15_000)
            return settle(page)
        except BrowserTimeout:
            if last:
                raise
            box.blur()


def visit(page, url):
    page.goto(url)
    settle(page)
    return page
