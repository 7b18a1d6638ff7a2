"""Help pages and mistakes in a command line, in the user's language. Typer's own are English."""

from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from typing import Any

from typer import TyperException
from typer.core import TyperCommand, TyperGroup

from ensdiv_core import languages
from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message, either, paragraph, tr
from ensdiv_core.words import wrapped

_NAMES_WIDTH = 30


class _InTheUsersLanguage:
    def format_help(self: Any, context: Any, formatter: Any) -> None:
        commands = getattr(self, "commands", {})
        arguments = [each for each in self.params if each.param_type_name == "argument"]
        flags = [each for each in self.params if each.param_type_name == "option"]
        sections = {
            tr("Commands:"): {name: command.help for name, command in commands.items()},
            tr("Arguments:"): {each.name.upper(): each.help for each in arguments},
            tr("Options:"): dict(_about_flag(each, context) for each in flags) | _common_flags(),
        }
        words = [context.command_path, *(["COMMAND"] if commands else map(_as_typed, arguments))]
        lines = [tr("Usage: {command} [OPTIONS]", command=" ".join(words)), ""]
        lines += wrapped(self.help, formatter.width)
        for heading, helps in sections.items():
            if helps:
                lines += ["", heading, *_two_columns(helps, formatter.width)]
        formatter.write("\n".join(lines))

    def parse_args(self: Any, context: Any, words: list[str]) -> list[str]:
        context.allow_extra_args = True  # They are refused below.
        try:
            rest = super().parse_args(context, words)  # type: ignore[misc]
        except TyperException as error:
            if not hasattr(error, "param") and not hasattr(error, "option_name"):
                raise  # It only prints the help.
            raise _refusal(_mistake(error, context), context) from error
        if rest and not hasattr(self, "commands"):
            raise _refusal(Message("There are too many arguments: {rest}.", rest=rest), context)
        return rest


class Command(_InTheUsersLanguage, TyperCommand):
    pass


class Group(_InTheUsersLanguage, TyperGroup):
    def resolve_command(self, context: Any, words: list[str]) -> Any:
        if words[0] not in self.commands:
            unknown = Message("There is no command “{name}”.", name=words[0])
            raise _refusal(paragraph(unknown, _did_you_mean(words[0], self.commands)), context)
        return super().resolve_command(context, words)


def _as_typed(argument: Any) -> str:
    name = argument.name.upper() + ("..." if argument.nargs < 0 else "")
    return name if argument.required else f"[{name}]"


def _about_flag(flag: Any, context: Any) -> tuple[str, str]:
    names = " / ".join([*flag.opts, *flag.secondary_opts])
    if flag.is_flag:
        return names, flag.help
    default = None if flag.default is None else tr("The default is {value}.", value=flag.default)
    kind = flag.metavar or flag.display_type(context).replace(" range", "")
    return f"{names} {kind}", str(paragraph(flag.help, _limits(flag), default))


def _limits(flag: Any) -> Message | None:
    if flag.max is not None:
        return Message("It must be from {low} to {high}.", low=flag.min, high=flag.max)
    return None if flag.min is None else Message("It must be at least {low}.", low=flag.min)


def _common_flags() -> dict[str, str]:
    language = tr(
        "The language of messages and reports: {codes}. The variable {variable} also sets it.",
        codes=either(languages.LANGUAGES),
        variable=languages.VARIABLE,
    )
    return {"--language <str>": language, "--help": tr("Show this help.")}


def _two_columns(helps: Mapping[str, str], width: int) -> Iterator[str]:
    indent = min(max(map(len, helps)), _NAMES_WIDTH) + 4
    for name, about in helps.items():
        lines = wrapped(about, max(width - indent, _NAMES_WIDTH))
        beside = lines.pop(0) if len(name) <= _NAMES_WIDTH else ""
        yield f"{'  ' + name:{indent}}{beside}".rstrip()
        yield from (" " * indent + line for line in lines)


def _mistake(error: Any, context: Any) -> Message:
    """Say what is wrong. Most of Typer's errors are of private classes, so their fields tell."""
    if hasattr(error, "param_type"):
        return Message("The argument {name} is missing.", name=error.param.name.upper())
    if hasattr(error, "param"):
        return _wrong_value(error.param, context)
    flag = error.option_name
    if hasattr(error, "possibilities"):
        unknown = Message("There is no flag {flag}.", flag=flag)
        return paragraph(unknown, _did_you_mean(flag, error.possibilities or ()))
    if any(flag in each.opts and not each.is_flag for each in context.command.params):
        return Message("{flag} needs a value.", flag=flag)
    return Message("{flag} takes no value.", flag=flag)


def _wrong_value(parameter: Any, context: Any) -> Message:
    """Typer checks only numbers, and that a path which exists can be read."""
    flag, kind = parameter.opts[0], parameter.display_type(context)
    if "int" in kind:
        return paragraph(Message("{flag} takes a whole number.", flag=flag), _limits(parameter))
    if "float" in kind:
        return paragraph(Message("{flag} takes a number.", flag=flag), _limits(parameter))
    return Message("The file for {flag} cannot be read. Check its permissions.", flag=flag)


def _did_you_mean(typed: str, names: Iterable[str]) -> Message | None:
    nearest = get_close_matches(typed, list(names), n=1)
    return Message("Did you mean {name}?", name=nearest[0]) if nearest else None


def _refusal(mistake: Message, context: Any) -> InputError:
    way_on = Message("For help, run: {command} --help", command=context.command_path)
    return InputError(paragraph(mistake, way_on))
