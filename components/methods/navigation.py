"""Choosing a paper and a topic. Both are in the address, and only the chosen one is imported."""

from collections.abc import Collection, Mapping
from importlib import import_module
from types import ModuleType

import streamlit as st

from prognostica.components import address
from prognostica.components.frame import cite


def choose_section(packages: Mapping[str, str]) -> None:
    """Draw the `section()` of the chosen module. `packages` maps a title to its name."""
    address.begin()
    title = address.one_of(
        st.segmented_control,
        "Paper",
        packages,
        "paper",
        implied=_paper_of_topic(packages),
        keeps=(),
        required=True,
        wrap=True,
    )
    _module(packages[title]).section()


def choose_topic(
    package: str,
    topics: Mapping[str, str],
    citation: str = "",
    shared: Collection[str] = (),
) -> None:
    """Draw the chosen topic. `topics` maps a title to "module:function" within `package`.

    The choices whose keys are `shared` carry from topic to topic.
    """
    title = address.one_of(
        st.pills, "Topic", topics, "topic", keeps=("paper", *shared), required=True, wrap=True
    )
    module, function = topics[title].split(":")
    getattr(import_module(f"{package}.{module}"), function)()
    cite(citation)


def _paper_of_topic(packages: Mapping[str, str]) -> str | None:
    """The first paper with the topic, for a link that names no paper."""
    asked = address.read("topic")
    if asked and not address.read("paper"):
        for title, name in packages.items():
            if any(topic.casefold() in asked for topic in getattr(_module(name), "TOPICS", ())):
                return title
    return None


def _module(name: str) -> ModuleType:
    return import_module(f"{__package__}.{name}")
