"""The kinds of choice. Each knows its stored value and its default, and draws its own widget."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import KW_ONLY, dataclass
from typing import Any

import streamlit as st

from ensdiv_core.messages import Message, tr, with_commas
from pages.parts.common import text, widgets, workspace
from pages.parts.common.widgets import Width

AUTOMATIC = Message("Automatic")
_PICK_ONE, _PICK_SOME = Message("Pick one"), Message("Pick one or more")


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

    @property
    def _help(self) -> str | None:
        return text.translated(self.help)

    def _tied(self, width: Width, options: Any = None) -> AbstractContextManager[dict[str, Any]]:
        return widgets.tied(self.name, self.value, self.keep, options, width)


@dataclass(frozen=True)
class Toggle(Choice):
    @property
    def in_words(self) -> str:
        return Message("on") if self.value else Message("off")

    def draw(self) -> bool:
        with self._tied("content") as tie:
            st.toggle(str(self.label), self.value, help=self._help, **tie)
        return self.value


@dataclass(frozen=True)
class Text(Choice):
    def draw(self, width: Width, placeholder: str) -> str:
        with self._tied(width) as tie:
            st.text_input(
                str(self.label), self.value, help=self._help, placeholder=str(placeholder), **tie
            )
        return self.value


@dataclass(frozen=True)
class Number(Choice):
    """A number, which is whole if `low` is. A default of None leaves it automatic."""

    low: float
    high: float | None
    step: float | None = None

    @property
    def in_words(self) -> str:
        return Message("automatic") if self.value is None else f"{self.value:.10g}"

    def draw(self, width: Width = 200, placeholder: str = AUTOMATIC) -> Any:
        kind: Any = type(self.low)
        high: Any = self.high and kind(self.high)
        value: Any = None if self.value is None else kind(self.value)
        with self._tied(width) as tie:
            st.number_input(
                str(self.label),
                kind(self.low),
                high,
                value,
                self.step,
                "%d" if kind is int else "%g",
                help=self._help,
                placeholder=str(placeholder),
                **tie,
            )
            # Streamlit lets a field be emptied only if it was declared empty.
            if self.default is None and value is not None:
                key = f"{self.name}-automatic"
                st.button(
                    tr("Back to automatic"), key, on_click=self.keep, args=[None], type="tertiary"
                )
        return value


@dataclass(frozen=True)
class Slider(Choice):
    low: float
    high: float
    step: float = 1

    def draw(self, form: str | None = None) -> Any:
        with self._tied("stretch") as tie:
            st.slider(
                str(self.label),
                self.low,
                self.high,
                self.value,
                self.step,
                text.translated(form),
                **tie,
            )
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
        values = {str(title): value for value, title in self.options.items()}
        shown, titles = text.translated(self.in_words), list(values)
        if shown is not None and shown not in values:
            titles.append(shown)

        def keep(title: str | None) -> None:
            self.keep(None if title is None else values.get(title, title))

        with widgets.tied(self.name, shown, keep, titles, width) as tie:
            st.selectbox(
                str(self.label),
                titles,
                None if shown is None else titles.index(shown),
                help=self._help,
                placeholder=str(placeholder or _PICK_ONE),
                accept_new_options=self.takes_any_text,
                **tie,
            )
        return self.value

    def draw_segments(self) -> Any:
        """Draw the options side by side, which suits a few that should all be in view."""
        titles = _titles(self.options)
        with self._tied("content", titles) as tie:
            st.segmented_control(
                str(self.label),
                list(self.options),
                default=self.value,
                required=True,
                format_func=titles.__getitem__,
                help=self._help,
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
        titles = [self.options[item] for item in self.value]
        return with_commas(titles) if titles else Message("none")

    def keep(self, value: Sequence[str]) -> None:
        absent = [item for item in super().value if item not in self.options]
        super().keep([*value, *absent])

    def draw(self, placeholder: str | None = None, **look: Any) -> list[str]:
        titles = _titles(self.options)
        with self._tied("stretch", titles) as tie:
            st.multiselect(
                str(self.label),
                list(titles),
                self.value,
                titles.__getitem__,
                help=self._help,
                placeholder=str(placeholder or _PICK_SOME),
                **look,
                **tie,
            )
        return self.value


def _titles(options: Mapping[Any, str]) -> dict[Any, str]:
    return {value: str(title) for value, title in options.items()}


def as_options(names: Sequence[str]) -> dict[str, str]:
    """Make options whose titles are themselves."""
    return dict(zip(names, names, strict=True))
