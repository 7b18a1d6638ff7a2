"""Hand our commands to Typer."""

import inspect
from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import fields, is_dataclass
from functools import wraps
from typing import Annotated, Any, NamedTuple, get_args, get_origin

from typer import Typer

from ensdiv_core.cli import usage
from ensdiv_core.cli.targets import check_targets
from ensdiv_core.messages import Message


class Command(NamedTuple):
    function: Callable[..., None]
    help: Message


def command_group(about: str, commands: Mapping[str, Command]) -> Typer:
    group = Typer(
        cls=usage.Group,
        help=about,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for name, command in commands.items():
        function = _with_shared_flags(command.function)
        group.command(name, cls=usage.Command, help=str(command.help))(function)
    return group


def _with_shared_flags(function: Callable[..., None]) -> Callable[..., None]:
    """Show Typer a dataclass parameter, such as `ReadingFlags`, as one flag for each field.

    The files that the flags name for writing are checked before the command starts.
    """
    own = inspect.signature(function).parameters.values()
    sets: dict[str, Any] = {p.name: p.annotation for p in own if is_dataclass(p.annotation)}
    shared = [p for kind in sets.values() for p in inspect.signature(kind).parameters.values()]
    flat = [
        parameter.replace(kind=parameter.KEYWORD_ONLY, annotation=_translated(parameter.annotation))
        for parameter in [*own, *shared]
        if parameter.name not in sets
    ]

    @wraps(function)
    def gathered(**flags: Any) -> None:
        check_targets(flags)
        for name, kind in sets.items():
            flags[name] = kind(**{field.name: flags.pop(field.name) for field in fields(kind)})
        function(**flags)

    vars(gathered)["__signature__"] = inspect.Signature(flat)
    gathered.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return gathered


def _translated(annotation: Any) -> Any:
    """Put a flag's help into the user's language, since Typer would keep only its English."""
    if get_origin(annotation) is not Annotated:
        return annotation
    kind, flag = get_args(annotation)
    flag = copy(flag)
    flag.help = str(flag.help)
    return Annotated[kind, flag]
