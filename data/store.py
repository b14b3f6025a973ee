"""Reading and writing the files that `prognostica build` computes."""

import hashlib
import io
import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from prognostica.data.errors import InputError

BUILT = Path(__file__).with_name("built")
RECORD = "digests.json"


def read_json(target: str, file: str) -> Any:
    """A built JSON file."""
    return json.loads(read_bytes(target, file))


def read_frame(target: str, file: str) -> pd.DataFrame:
    """A built Parquet file."""
    import pyarrow.parquet

    # ParquetFile skips the dataset layer that `pandas.read_parquet` imports.
    return pyarrow.parquet.ParquetFile(io.BytesIO(read_bytes(target, file))).read().to_pandas()


def read_arrays(target: str, file: str) -> dict[str, np.ndarray]:
    """A built NPZ file."""
    with np.load(io.BytesIO(read_bytes(target, file)), allow_pickle=False) as arrays:
        return dict(arrays)


def read_bytes(target: str, file: str) -> bytes:
    """A built file's content, checked against the digest recorded when it was built."""
    try:
        content = (BUILT / target / file).read_bytes()
        if hashlib.sha256(content).hexdigest() == read_record(target)["files"][file]:
            return content
    except OSError, KeyError:
        pass
    raise _damaged(target, file)


def read_record(target: str) -> dict[str, Any]:
    """The digests of a target's `code`, of the data that it `read` and of its own `files`."""
    try:
        record = json.loads((BUILT / target / RECORD).read_bytes())
        return {"code": record["code"]} | {key: dict(record[key]) for key in ("read", "files")}
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise _damaged(target, RECORD) from error


def write_record(folder: Path, code: str, read: dict[str, str]) -> None:
    """Record the digests of a build's code, of the data that it read and of each file it wrote."""
    paths = sorted(path for path in folder.iterdir() if path.name != RECORD)
    files = {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in paths}
    write_json(folder / RECORD, {"code": code, "read": read, "files": files})


def write_json(path: Path, value: Any) -> None:
    """Write JSON, with NumPy values as plain ones."""
    text = json.dumps(value, indent=1, default=lambda item: item.tolist(), ensure_ascii=False)
    path.write_text(text + "\n", encoding="utf-8", newline="\n")


def _damaged(target: str, file: str) -> InputError:
    return InputError(
        f"The built file {target}/{file} is missing or damaged. "
        f"Reinstall Prognostica, or run `prognostica build {target}`."
    )
