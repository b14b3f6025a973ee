import subprocess
import sys
import zipfile

import psutil
from playwright.sync_api import expect

from tests.dashboard import ROOT, serve, visit
from tests.pages.test_dashboard import ADDRESSES


def test_the_wheel_serves_every_page_from_another_folder(open_page, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert {name.split("/")[0].split("-")[0] for name in archive.namelist()} == {"prognostica"}
        archive.extractall(tmp_path / "site")
    (tmp_path / "elsewhere").mkdir()
    for own in ("data.py", "models.py", "components.py"):
        (tmp_path / "elsewhere" / own).write_text("raise SystemExit('A file of the user was run')")
    # Only the `build` extra brings Biotite, so no page may need it.
    (tmp_path / "site" / "biotite.py").write_text("raise ImportError")
    command = [sys.executable, "-m", "prognostica"]
    env = {"PYTHONPATH": str(tmp_path / "site"), "PROGNOSTICA_SOURCES": str(tmp_path / "none")}
    with serve(command, env, cwd=tmp_path / "elsewhere") as (address, process):
        page = open_page(address)
        for path in ADDRESSES:
            visit(page, f"{address}/{path}")
            expect(page.get_by_text("not a medical device")).to_have_count(1)
            problems = '[data-testid="stException"], [data-testid="stAlertContentError"]'
            expect(page.locator(problems)).to_have_count(0)
        expect(page.get_by_test_id("stApp")).to_have_css("color", "rgb(28, 42, 49)")
        sockets = psutil.Process(process.pid).net_connections()
        assert {item.laddr.ip for item in sockets if item.status == "LISTEN"} == {"127.0.0.1"}
