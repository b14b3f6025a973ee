"""Reading SPSS, Stata and SAS files, with their value labels and declared missing values."""

import io
import json
import os
import re
import subprocess
import sys
from contextlib import suppress
from dataclasses import astuple
from datetime import date, time
from typing import Any

import numpy as np
import pyarrow as pa

from prognostica.data.cells import TEXT, Cells, Column
from prognostica.data.errors import InputError
from prognostica.data.limits import Limits

CATALOGUE = "sas7bcat"
"""The file in which SAS keeps value labels, under the names of formats."""
_SIGNATURES = {
    "sav": rb"\$FL[23]",
    "dta": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01\x00",
    "sas7bdat": rb"\x00{12}\xc2\xea\x81\x60",
    CATALOGUE: rb"\x00{12}\xc2\xea\x81\x63",
    "xport": rb"HEADER RECORD\*{7}LIB",
}
_MEMORY = 3 * 2**30
_SECONDS = 300


def statistical_format(content: bytes) -> str | None:
    """pyreadstat's name for the file's format, if it is one of these."""
    return next((name for name, start in _SIGNATURES.items() if re.match(start, content)), None)


def read_statistical(content: bytes, limits: Limits) -> tuple[Cells, dict[str, Any]]:
    """The cells as text, and the file's `labels`, `missing` codes, `formats` and `typed` columns.

    A catalogue has only `labels`, by format.
    """
    # The parser is C, and believes the sizes that a file declares. It may fail only by itself.
    command = [sys.executable, "-P", "-m", __name__, *map(str, astuple(limits))]
    settings = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"}
    refusal = "it is damaged, encrypted or too large to open. Export it as CSV."
    with suppress(subprocess.TimeoutExpired):
        done = subprocess.run(
            command, input=content, capture_output=True, env=settings, timeout=_SECONDS
        )
        if done.returncode == 0:
            table = pa.ipc.open_stream(done.stdout).read_all()
            held = {name: Column.of(table[name]) for name in table.column_names}
            return Cells(held, len(table)), json.loads(table.schema.metadata[b"declared"])
        if done.returncode == 2:
            refusal = done.stdout.decode()
    raise InputError(refusal)


def _convert(content: bytes, limits: Limits) -> pa.Table:
    import pyreadstat

    kind = statistical_format(content)
    read = getattr(pyreadstat, f"read_{kind}")
    if kind == CATALOGUE:
        by_format = _as_text(read(io.BytesIO(content))[1].value_labels)
        labels = {_format_name(name): meanings for name, meanings in by_format.items()}
        return pa.table({}, metadata={"declared": json.dumps({"labels": labels})})
    _, about = read(io.BytesIO(content), metadataonly=True)
    limits.check_shape(about.number_rows or 0, about.number_columns)
    options: dict[str, Any] = {} if kind == "xport" else {"user_missing": True}
    if not about.number_rows:
        options["row_limit"] = min(limits.rows, limits.cells // about.number_columns) + 1
    frame, about = read(io.BytesIO(content), **options)
    limits.check_shape(*frame.shape)
    columns, missing, typed = {}, {}, []
    for at, name in enumerate(frame.columns):
        codes, distinct = frame[name].factorize()
        values = distinct.tolist()
        texts = pa.array([*map(_text, values), ""], TEXT)
        columns[name] = texts.take(codes % len(texts))
        if not all(isinstance(value, str) for value in values):
            typed.append(at)
        declared = {_text(code) for code in about.missing_user_values.get(name, ())}
        for span in about.missing_ranges.get(name, ()):
            declared.update(_text(one) for one in values if span["lo"] <= one <= span["hi"])
        if declared:
            missing[name] = sorted(declared)
    labels = _as_text(about.variable_value_labels)
    formats = {name: _format_name(one) for name, one in about.original_variable_types.items()}
    found = {"labels": labels, "missing": missing, "formats": formats, "typed": typed}
    table = pa.table(columns, metadata={"declared": json.dumps(found)})
    limits.check_unpacked(table.nbytes - 8 * frame.size)
    return table


def _as_text(labels: dict[str, dict[object, object]]) -> dict[str, dict[str, str]]:
    return {
        name: {_text(code): str(label) for code, label in meanings.items()}
        for name, meanings in labels.items()
    }


def _format_name(written: str | None) -> str:
    """Without any width, and with the stop that tells a format's name from a variable's."""
    return f"{(written or '').upper().rstrip('0123456789.')}."


def _text(value: object) -> str:
    if isinstance(value, float):
        if value.is_integer() and abs(value) < 1e30:
            return str(int(value))
        # Stata stores 7 digits by default, which would show 45.3 as 45.2999992370605.
        single = np.float32(value)
        return str(single) if float(single) == value else f"{value:.15g}"
    if isinstance(value, date | time):
        return value.isoformat().removesuffix("T00:00:00")
    return str(value)


def _main() -> int:
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY, _MEMORY))
        # A crash must leave no copy of the patients on the disk.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        table = _convert(sys.stdin.buffer.read(), Limits(*map(int, sys.argv[1:])))
    except InputError as error:
        sys.stdout.buffer.write(str(error).encode())
        return 2
    with pa.ipc.new_stream(sys.stdout.buffer, table.schema) as stream:
        stream.write_table(table)
    return 0


if __name__ == "__main__":
    sys.exit(_main())
