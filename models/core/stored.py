"""Plain data, as JSON with numeric arrays, and its checked reading. Faults raise ValueError."""

import base64
import json
import re
from typing import Any

import numpy as np

Data = dict[str, Any]

# Far above any fitted value, and low enough that no product of a few of them overflows.
LARGEST = 1e12


def require(holds: object, what: str) -> None:
    """Refuse the data unless this holds."""
    if not holds:
        raise ValueError(what)


def numbers(value: object, *shape: int | None) -> np.ndarray:
    """Finite floats of this shape, where None stands for any length above zero."""
    array = np.asarray(value)
    require(array.dtype.kind in "iuf" and array.ndim == len(shape), "not numbers of that rank")
    fits = (wanted in (None, size) for wanted, size in zip(shape, array.shape, strict=True))
    require(array.size and all(fits), "wrong shape")
    array = array.astype(float)
    require((np.abs(array) <= LARGEST).all(), "not finite")
    return array


def number(value: object, low: float = -LARGEST, high: float = LARGEST) -> float:
    """One number within these limits."""
    found = float(numbers(value))
    require(low <= found <= high, "out of range")
    return found


def indices(value: object, below: int, *shape: int | None) -> np.ndarray:
    """Whole numbers from zero to just under `below`."""
    array = numbers(value, *shape)
    require(((array >= 0) & (array < below) & (array % 1 == 0)).all(), "not indices")
    return array.astype(np.intp)


def text(value: object) -> str:
    """A short line of printable text."""
    if not (isinstance(value, str) and len(value) <= 300 and value.isprintable()):
        raise ValueError("not a line of text")
    return value


def encode(data: Data, **layout: Any) -> str:
    """JSON in which each array is its type, shape and little-endian bytes."""
    return json.dumps(data, default=_encode_array, **layout)


def decode(content: str | bytes) -> Any:
    """The inverse of `encode`. Only numeric arrays are made, so nothing in it can run."""
    return json.loads(content, object_hook=_decode_array)


def _encode_array(array: Any) -> object:
    if array.ndim == 0 or array.dtype.kind not in "biuf":
        return array.tolist()
    if array.dtype.kind == "i" and np.abs(array).max(initial=0) < 2**31:
        array = array.astype(np.int32)
    kind = array.dtype.newbyteorder("<")
    packed = base64.b64encode(array.astype(kind).tobytes()).decode()
    return {"dtype": kind.name, "shape": array.shape, "base64": packed}


def _decode_array(data: Data) -> object:
    if "base64" not in data:
        return data
    require(re.fullmatch(r"bool|u?int(8|16|32|64)|float(16|32|64)", data["dtype"]), "dtype")
    kind = np.dtype(data["dtype"])
    flat = np.frombuffer(base64.b64decode(data["base64"], validate=True), kind.newbyteorder("<"))
    return flat.astype(kind).reshape(data["shape"])
