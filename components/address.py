"""View choices that live in the page's address, so that a link or Back opens the same view.

The address decides what each control shows, and is written only when the user changes one.
Streamlit's own binding is not used: it minds letter case, and its tidying adds history entries.
Never bind a patient's value, or a name from a user's file.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

Widget = Callable[..., Any]
_ON_PAGE, _SHAPES = "address.on_page", "address.shapes"


@dataclass(frozen=True)
class _Binding:
    default: Any
    spell: Callable[[Any], list[str]]


def begin() -> None:
    """Forget the last run's controls. A page calls this before it binds any."""
    st.session_state[_ON_PAGE] = {}


def read(key: str) -> list[str]:
    """What the address gives for `key`, in lower case."""
    names = [name for name in st.query_params if name.casefold() == key]
    return [text.strip().casefold() for name in names for text in st.query_params.get_all(name)]


def one_of[T](
    widget: Widget,
    label: str,
    options: Iterable[T],
    key: str,
    default: T | None = None,
    *,
    implied: T | None = None,
    keeps: Collection[str] | None = None,
    **settings: Any,
) -> T:
    """A select box, select slider, pills or segmented control. The first option is the default.

    `implied` is chosen when the address names none. A control that leads to another view lists
    the keys that it `keeps`, and a change drops the rest.
    """
    listed = list(options)
    default = listed[0] if default is None else default
    named = _named(listed, key, settings.get("format_func", _spelling))
    value = named[0] if named else default if implied is None else implied
    bound = _bind(key, value, _Binding(default, _spell_one), (label, listed), keeps)
    chosen: T = widget(label, listed, **bound, **settings)
    return chosen


def some_of(label: str, options: Sequence[str], key: str) -> list[str]:
    """Pills, of which any number can be chosen."""
    bound = _bind(key, _named(options, key, str), _Binding([], list), (label, options))
    return st.pills(label, options, selection_mode="multi", **bound)


def number[T](
    widget: Widget, label: str, low: float, high: float, default: T, key: str, **settings: Any
) -> T:
    """A slider or number box. A pair as `default` makes a range."""
    is_range = isinstance(default, tuple)
    step = settings.get("step", 1)
    try:
        # A value between steps would be shown rounded, but used as written.
        asked = sorted(type(low)(round(round(float(text) / step) * step, 9)) for text in read(key))
    except ValueError, OverflowError:
        asked = []
    value: Any = default
    if len(asked) == 1 + is_range and low <= asked[0] and asked[-1] <= high:
        value = tuple(asked) if is_range else asked[0]
    spell = (lambda pair: list(map(_spelling, pair))) if is_range else _spell_one
    bound = _bind(key, value, _Binding(default, spell), (label, low, high, default))
    chosen: T = widget(label, low, high, **bound, **settings)
    return chosen


def toggle(label: str, key: str, **settings: Any) -> bool:
    """A switch that is off by default."""
    bound = _bind(key, read(key) == ["true"], _Binding(False, lambda _: ["true"]), label)
    return st.toggle(label, **bound, **settings)


def tabs(titles: Sequence[str], key: str) -> Sequence[Any]:
    """Tabs, each of which knows whether it is `open`."""
    value = [*_named(titles, key, str), titles[0]][0]
    return st.tabs(titles, **_bind(key, value, _Binding(titles[0], _spell_one), titles))


def change(key: str, value: Any) -> None:
    """Set a control from another's callback, or before it is drawn."""
    st.session_state[key] = value
    _write(key, None)


def _named[T](options: Sequence[T], key: str, label: Callable[[T], str]) -> list[T]:
    """The options that the address names, by value or else by label."""
    asked = read(key)
    if not asked:
        return []
    by_value = [option for option in options if _spelling(option).casefold() in asked]
    return by_value or [option for option in options if label(option).casefold() in asked]


def _spelling(value: object) -> str:
    if isinstance(value, tuple):
        return "-".join(map(_spelling, value))
    return f"{value:g}" if isinstance(value, float) else str(value)


def _spell_one(value: object) -> list[str]:
    return [_spelling(value)]


def _bind(
    key: str, value: Any, binding: _Binding, shape: object, keeps: Collection[str] | None = None
) -> dict[str, Any]:
    st.session_state.setdefault(_ON_PAGE, {})[key] = binding
    shapes = st.session_state.setdefault(_SHAPES, {})
    # Setting a control that is right already could undo a move that is still on its way here.
    if st.session_state.get(key) != value or shapes.get(key) != shape:
        st.session_state[key], shapes[key] = value, shape
    return {"key": key, "on_change": partial(_write, key, keeps)}


def _write(changed: str, keeps: Collection[str] | None) -> None:
    """Write every control, since a quick second change can arrive with the old address."""
    address = {name.casefold(): st.query_params.get_all(name) for name in st.query_params}
    for key, binding in st.session_state.get(_ON_PAGE, {}).items():
        value = st.session_state.get(key)
        if value == binding.default:
            address.pop(key, None)
        elif value is not None:
            address[key] = binding.spell(value)
    if keeps is not None:
        address = {key: texts for key, texts in address.items() if key in (changed, *keeps)}
    st.query_params.from_dict(address)
