import os
import subprocess

import pytest
from hypothesis import settings
from playwright.sync_api import expect

from prognostica.data.sources import has_source, manifest, sources_folder
from tests import dashboard

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
expect.set_options(timeout=60_000)


def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker("browser")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and os.environ.get("PROGNOSTICA_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"Skipped: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def sources():
    if not has_source(*manifest()):
        pytest.skip("needs the outside sources: run `prognostica fetch`")
    return sources_folder()


@pytest.fixture(scope="session")
def reference_cohorts():
    folder = sources_folder() / "reference"
    if not folder.is_dir():
        pytest.skip("needs the reference cohorts in PROGNOSTICA_SOURCES/reference")
    return folder


@pytest.fixture(scope="session")
def prognostica():
    """Run the command as a process."""

    def run(*arguments, **options):
        command = [*dashboard.PROGNOSTICA, *map(str, arguments)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", **options)

    return run


@pytest.fixture(scope="session")
def browser():
    with dashboard.chromium() as running:
        yield running


@pytest.fixture(scope="session")
def bare_server(tmp_path_factory):
    """The dashboard with no sources and no 3Dmol.js."""
    empty = str(tmp_path_factory.mktemp("bare"))
    env = {"PROGNOSTICA_SOURCES": empty, "XDG_CACHE_HOME": empty}
    with dashboard.serve(env=env) as (address, _):
        yield address


@pytest.fixture(scope="session")
def server(sources):
    """The dashboard with every source."""
    with dashboard.serve() as (address, _):
        yield address


@pytest.fixture
def open_page(browser):
    """Open an address as a new user. The test fails if the page asks for anything outside."""
    pages = []

    def open_address(url, **options):
        pages.append(dashboard.new_user(browser, **options))
        return dashboard.visit(pages[-1], url)

    yield open_address
    for page in pages:
        page.context.close()
    assert [url for page in pages for url in page.outside] == []
