"""Other people's files: where they are kept, and how they are fetched and verified."""

import csv
import hashlib
import os
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from prognostica.data.errors import InputError

MANIFEST = Path(__file__).with_name("sources.csv")
VIEWER_SCRIPT = "3Dmol-min.js"
_VIEWER_PACKAGE = "3dmol@2.5.5"
_VIEWER_SHA256 = "f7cc78921ae72e7623e89cdd111434f58c2efddd2ffda1cd212644b406fb8016"
_TIMEOUT_SECONDS = 30
_RETRIES = 2


@dataclass(frozen=True)
class Source:
    """One outside file, pinned by address and checksum."""

    file: str
    what: str
    credit: str
    url: str
    sha256: str


@cache
def manifest() -> dict[str, Source]:
    """The outside data files, by file name."""
    with MANIFEST.open(encoding="utf-8", newline="") as rows:
        return {row["file"]: Source(**row) for row in csv.DictReader(rows)}


def sources_folder() -> Path:
    """`PROGNOSTICA_SOURCES`, or else the user's cache folder."""
    return Path(os.environ.get("PROGNOSTICA_SOURCES") or user_cache_path("prognostica"))


def has_source(*files: str) -> bool:
    """Whether each file is present and matches its checksum."""
    return all(_is_intact(sources_folder() / file, manifest()[file].sha256) for file in files)


def damage(*files: str) -> str:
    """A sentence on each of these files that is present but unusable, or "" if there is none."""
    paths = (sources_folder() / file for file in files if not has_source(file))
    return " ".join(
        f"The source {path.name} is damaged: it does not match its checksum."
        if os.access(path, os.R_OK)
        else f"This account may not read the source {path.name}."
        for path in paths
        if os.path.exists(path)
    )


def source_path(file: str) -> Path:
    """The verified path of a source."""
    if not has_source(file):
        problem = damage(file) or f"The source {file} has not been fetched."
        raise InputError(f"{problem} Run `prognostica fetch`.")
    return sources_folder() / file


def viewer_script() -> Path | None:
    """The verified copy of 3Dmol.js, if there is one."""
    paths = (folder / VIEWER_SCRIPT for folder in _viewer_folders())
    return next((path for path in paths if _is_intact(path, _VIEWER_SHA256)), None)


def fetch(
    files: Iterable[str] | None = None, on_file: Callable[[str], object] = lambda _: None
) -> list[str]:
    """Download what is missing (by default everything) and return one message per failure."""
    failures = []
    for file in [*manifest(), VIEWER_SCRIPT] if files is None else files:
        if viewer_script() if file == VIEWER_SCRIPT else has_source(file):
            continue
        on_file(file)
        try:
            if file == VIEWER_SCRIPT:
                _fetch_viewer()
            else:
                _download(manifest()[file].url, manifest()[file].sha256, sources_folder() / file)
        except InputError as error:
            failures.append(f"{file}: {error}")
    return failures


def _viewer_folders() -> list[Path]:
    # The script is fetched into the cache, since a shared sources folder is often read-only.
    return [user_cache_path("prognostica"), sources_folder()]


def _is_intact(path: Path, sha256: str) -> bool:
    try:
        status = path.stat()
        return _checksum(path, status.st_mtime_ns, status.st_size) == sha256
    except OSError:
        return False


@cache
def _checksum(path: Path, _modified: int, _size: int) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _download(url: str, sha256: str, destination: Path, retries: int = _RETRIES) -> None:
    import pooch
    import requests

    pooch.get_logger().setLevel("WARNING")
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=destination.parent) as folder:
            store = pooch.create(
                folder, "", registry={"file": sha256}, urls={"file": url}, retry_if_failed=retries
            )
            fetched = store.fetch("file", downloader=pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS))
            # Only its owner can read pooch's file. A copy has the usual permissions.
            shutil.copyfile(fetched, Path(folder, "copy")).replace(destination)
    except requests.HTTPError as error:
        raise InputError(f"the server refused the download ({error}).") from error
    except requests.RequestException as error:
        raise InputError("the download failed or was cut off. Check the connection.") from error
    except ValueError as error:
        raise InputError("the download does not match its checksum and was discarded.") from error
    except OSError as error:
        raise InputError(
            f"cannot write to {destination.parent}. Set PROGNOSTICA_SOURCES to a writable folder."
        ) from error


def _fetch_viewer() -> None:
    destination = _viewer_folders()[0] / VIEWER_SCRIPT
    npm = shutil.which("npm")
    if npm is None:
        # Every start tries again, and none should be held up for want of a network.
        _download(_viewer_address(), _VIEWER_SHA256, destination, retries=0)
        return
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=destination.parent) as folder:
            command = [npm, "pack", _VIEWER_PACKAGE, "--ignore-scripts", "--fetch-retries=0"]
            subprocess.run(
                command, cwd=folder, check=True, capture_output=True, timeout=_TIMEOUT_SECONDS
            )
            member = f"package/build/{VIEWER_SCRIPT}"
            with tarfile.open(next(Path(folder).glob("*.tgz"))) as package:
                package.extract(member, folder, filter="data")
            if not _is_intact(Path(folder, member), _VIEWER_SHA256):
                raise InputError("the download does not match its checksum and was discarded.")
            Path(folder, member).replace(destination)
    except (subprocess.SubprocessError, tarfile.TarError) as error:
        raise InputError(f"npm could not download {_VIEWER_PACKAGE}.") from error
    except OSError as error:
        raise InputError(f"cannot write to {destination.parent}.") from error


def _viewer_address() -> str:
    """The address that py3Dmol loads the script from, held to the pinned version."""
    import inspect
    import re

    import py3Dmol

    default = inspect.signature(py3Dmol.view).parameters["js"].default
    return re.sub(r"3dmol@[\w.]+", _VIEWER_PACKAGE, default)
