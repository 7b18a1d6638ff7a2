"""The `ensdiv` command."""

import sys

import typer

from ensdiv_core.cli.app import app
from ensdiv_core.cli.compare import compare
from ensdiv_core.cli.diversity import diversity
from ensdiv_core.cli.inspect import inspect
from ensdiv_core.cli.match import match
from ensdiv_core.cli.options import with_shared_flags
from ensdiv_core.cli.predict import predict
from ensdiv_core.cli.runs import runs
from ensdiv_core.cli.search import search
from ensdiv_core.cli.streams import guarded_streams
from ensdiv_core.cli.team import team
from ensdiv_core.errors import InputError
from ensdiv_core.learners.trained import ignore_training_limits

commands = typer.Typer(
    help="See which classifiers fail together, and search for a team that does not.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (app, inspect, diversity, team, search, compare, match, predict):
    commands.command()(with_shared_flags(command))
commands.add_typer(runs, name="runs")


def main() -> None:
    ignore_training_limits()
    with guarded_streams():
        try:
            _run_and_flush()
        except InputError as error:
            print(f"Error: {error}", file=sys.stderr)
            sys.exit(2)


def _run_and_flush() -> None:
    try:
        commands(prog_name="ensdiv")
    finally:
        sys.stdout.flush()  # A full disk shows only now, if the output is short.


if __name__ == "__main__":
    main()
