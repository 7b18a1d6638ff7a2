"""The kinds of choice. Each knows its stored value and its default, and draws its own widget."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import KW_ONLY, dataclass
from typing import Any

import streamlit as st

from pages.parts.common import text, widgets, workspace
from pages.parts.common.widgets import Width


@dataclass(frozen=True)
class Choice:
    name: str
    """What it is stored under. Stores outlive releases, so a name keeps its meaning."""
    label: str
    default: Any
    _: KW_ONLY
    help: str | None = None

    @property
    def value(self) -> Any:
        return workspace.get(self.name, self.default)

    @property
    def is_changed(self) -> bool:
        return self.value != self.default

    @property
    def in_words(self) -> str:
        return str(self.value)

    def keep(self, value: Any) -> None:
        workspace.keep(self.name, value)

    def _tied(self, width: Width, options: Any = None) -> AbstractContextManager[dict[str, Any]]:
        return widgets.tied(self.name, self.value, self.keep, options, width)


@dataclass(frozen=True)
class Toggle(Choice):
    @property
    def in_words(self) -> str:
        return "on" if self.value else "off"

    def draw(self) -> bool:
        with self._tied("content") as tie:
            st.toggle(self.label, self.value, help=self.help, **tie)
        return self.value


@dataclass(frozen=True)
class Text(Choice):
    def draw(self, width: Width, placeholder: str) -> str:
        with self._tied(width) as tie:
            st.text_input(self.label, self.value, help=self.help, placeholder=placeholder, **tie)
        return self.value


@dataclass(frozen=True)
class Number(Choice):
    """A whole number if `low` is one. A default of None leaves it automatic."""

    low: float
    high: float | None
    step: float | None = None

    @property
    def in_words(self) -> str:
        return "automatic" if self.value is None else f"{self.value:.10g}"

    def draw(self, width: Width = 200, placeholder: str = "Automatic") -> Any:
        kind: Any = type(self.low)
        high: Any = self.high and kind(self.high)
        value: Any = None if self.value is None else kind(self.value)
        with self._tied(width) as tie:
            st.number_input(
                self.label,
                kind(self.low),
                high,
                value,
                self.step,
                "%d" if kind is int else "%g",
                help=self.help,
                placeholder=placeholder,
                **tie,
            )
            # Streamlit lets a field be emptied only if it was declared empty.
            if self.default is None and value is not None:
                key = f"{self.name}-automatic"
                st.button(
                    "Back to automatic", key, on_click=self.keep, args=[None], type="tertiary"
                )
        return value


@dataclass(frozen=True)
class Slider(Choice):
    low: float
    high: float
    step: float = 1

    def draw(self, form: str | None = None) -> Any:
        with self._tied("stretch") as tie:
            st.slider(self.label, self.low, self.high, self.value, self.step, form, **tie)
        return self.value


@dataclass(frozen=True)
class Select(Choice):
    """`options` maps values to titles, which must differ. A value that is not on offer is kept."""

    options: Mapping[Any, str]
    takes_any_text: bool = False

    @property
    def value(self) -> Any:
        stored = super().value
        return stored if stored in self.options or self.takes_any_text else self.default

    @property
    def in_words(self) -> str:
        return self.options.get(self.value, self.value)

    def draw(self, width: Width = "stretch", placeholder: str | None = None) -> Any:
        values = {title: value for value, title in self.options.items()}
        shown, titles = self.in_words, list(values)
        if shown is not None and shown not in values:
            titles.append(shown)

        def keep(title: str | None) -> None:
            self.keep(None if title is None else values.get(title, title))

        with widgets.tied(self.name, shown, keep, titles, width) as tie:
            st.selectbox(
                self.label,
                titles,
                None if shown is None else titles.index(shown),
                help=self.help,
                placeholder=placeholder,
                accept_new_options=self.takes_any_text,
                **tie,
            )
        return self.value

    def draw_segments(self) -> Any:
        """For a few options, which should all be in view."""
        with self._tied("content", dict(self.options)) as tie:
            st.segmented_control(
                self.label,
                list(self.options),
                default=self.value,
                required=True,
                format_func=self.options.__getitem__,
                help=self.help,
                **tie,
            )
        return self.value


@dataclass(frozen=True)
class Several(Choice):
    """Any number of `options`. Those that were chosen but are not on offer now are kept."""

    options: Mapping[str, str]

    @property
    def value(self) -> list[str]:
        return [item for item in super().value if item in self.options]

    @property
    def is_changed(self) -> bool:
        return set(self.value) != set(self.default)

    @property
    def in_words(self) -> str:
        return ", ".join(self.options[item] for item in self.value) or "none"

    def keep(self, value: Sequence[str]) -> None:
        absent = [item for item in super().value if item not in self.options]
        super().keep([*value, *absent])

    def draw(self, **look: Any) -> list[str]:
        with self._tied("stretch", dict(self.options)) as tie:
            titled = self.options.__getitem__
            st.multiselect(
                self.label, self.options, self.value, titled, help=self.help, **look, **tie
            )
        return self.value

    def draw_pills(self) -> list[str]:
        with self._tied("content", dict(self.options)) as tie:
            st.pills(
                self.label,
                list(self.options),
                selection_mode="multi",
                default=self.value,
                format_func=lambda item: text.plain(self.options[item]),
                label_visibility="collapsed",
                **tie,
            )
        return self.value


def as_options(names: Sequence[str]) -> dict[str, str]:
    """Options whose titles are themselves."""
    return dict(zip(names, names, strict=True))
