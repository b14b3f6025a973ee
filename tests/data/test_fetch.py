import hashlib
import os
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from prognostica.data import sources
from prognostica.data.errors import InputError

CONTENT = b"structure" * 1000


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        body = {"/cut": CONTENT[:100], "/tampered": CONTENT[::-1]}.get(self.path, CONTENT)
        if self.server.asked == ["/flaky"]:
            body = body[:100]
        self.send_response(404 if self.path == "/gone" else 200)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def host(monkeypatch, tmp_path):
    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.asked = []
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    address, digest = f"http://127.0.0.1:{server.server_port}", hashlib.sha256(CONTENT).hexdigest()
    listed = {
        name: sources.Source(name, "", "", f"{address}/{name}", digest)
        for name in ("good", "cut", "tampered", "gone", "flaky")
    }
    monkeypatch.setattr(sources, "manifest", lambda: listed)
    monkeypatch.setenv("PROGNOSTICA_SOURCES", str(tmp_path))
    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield server
    server.shutdown()
    server.server_close()


def test_a_source_is_downloaded_once(host):
    assert sources.fetch(["good"]) == sources.fetch(["good"]) == []
    assert sources.source_path("good").read_bytes() == CONTENT
    assert host.asked == ["/good"]


@pytest.mark.parametrize(
    ("name", "cause"), [("cut", "cut off"), ("tampered", "checksum"), ("gone", "refused")]
)
def test_a_bad_download_leaves_the_folder_as_it_was(host, tmp_path, name, cause):
    (tmp_path / name).write_bytes(b"earlier")
    (failure,) = sources.fetch([name, "good"])
    assert cause in failure
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {
        name: b"earlier",
        "good": CONTENT,
    }


def test_a_damaged_source_is_refused_and_fetched_again(host, tmp_path):
    (tmp_path / "good").write_bytes(b"damaged")
    with pytest.raises(InputError, match=r"is damaged.*prognostica fetch"):
        sources.source_path("good")
    sources.fetch(["good"])
    assert sources.source_path("good").read_bytes() == CONTENT


def test_a_missing_source_is_not_called_damaged(host):
    assert sources.damage("good") == ""
    with pytest.raises(InputError, match="not been fetched"):
        sources.source_path("good")


def test_a_download_that_is_cut_off_is_tried_again(host):
    assert sources.fetch(["flaky"]) == []
    assert host.asked == ["/flaky"] * 2


@pytest.mark.parametrize(("umask", "mode"), [(0o022, 0o644), (0o027, 0o640)])
def test_a_fetched_file_has_the_permissions_of_any_new_file(host, umask, mode):
    earlier = os.umask(umask)
    try:
        sources.fetch(["good"])
    finally:
        os.umask(earlier)
    assert sources.source_path("good").stat().st_mode & 0o777 == mode


def test_a_folder_that_cannot_be_written_says_what_to_set(host, tmp_path, monkeypatch):
    # Root ignores permissions, but no one can make a folder inside a file.
    (tmp_path / "file").touch()
    monkeypatch.setenv("PROGNOSTICA_SOURCES", str(tmp_path / "file" / "sources"))
    assert "PROGNOSTICA_SOURCES" in sources.fetch(["good"])[0]


def test_without_npm_a_wrong_viewer_script_is_discarded(host, tmp_path, monkeypatch):
    assert "3dmol@2.5.5" in sources._viewer_address()
    monkeypatch.setattr(sources, "user_cache_path", lambda _: tmp_path)
    monkeypatch.setattr(sources, "_viewer_address", lambda: sources.manifest()["good"].url)
    monkeypatch.setenv("PATH", "")
    assert "checksum" in sources.fetch([sources.VIEWER_SCRIPT])[0]
    assert sources.viewer_script() is None
