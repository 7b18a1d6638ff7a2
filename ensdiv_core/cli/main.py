"""The `ensdiv` command."""

import argparse
import os
import sys

import pandas as pd
from typer import Typer

from ensdiv_core import languages
from ensdiv_core.api.language import set_language
from ensdiv_core.cli import runs
from ensdiv_core.cli.app import app
from ensdiv_core.cli.compare import compare
from ensdiv_core.cli.diversity import diversity
from ensdiv_core.cli.groups import Command, command_group
from ensdiv_core.cli.inspect import inspect
from ensdiv_core.cli.match import match
from ensdiv_core.cli.pack import pack
from ensdiv_core.cli.predict import predict
from ensdiv_core.cli.score import score
from ensdiv_core.cli.search import search
from ensdiv_core.cli.streams import guarded_streams
from ensdiv_core.cli.team import team
from ensdiv_core.errors import InputError
from ensdiv_core.learners.trained import ignore_training_limits
from ensdiv_core.messages import Message, tr

_COMMANDS = {
    "app": Command(
        app,
        Message(
            "Start the app. It listens on this machine only, unless it is shared with --address."
        ),
    ),
    "inspect": Command(
        inspect, Message("Show how a file is read: its columns' kinds and its classes.")
    ),
    "diversity": Command(diversity, Message("Measure which classifiers fail on the same rows.")),
    "team": Command(
        team, Message("Suggest a team, and say whether it beats the best single classifier.")
    ),
    "search": Command(
        search,
        Message(
            "Build a team with MCSBFS, and score it on held-out rows. Ctrl-C keeps finished "
            "members."
        ),
    ),
    "compare": Command(compare, Message("Score MCSBFS and other methods on the same folds.")),
    "match": Command(
        match, Message("Find the records that describe the same thing, in two tables or in one.")
    ),
    "predict": Command(
        predict,
        Message("Predict new rows, and write each with its prediction and probabilities as CSV."),
    ),
    "score": Command(
        score, Message("Score a model on rows whose classes are known, and say if it still holds.")
    ),
    "pack": Command(
        pack, Message("Write one zip with a model, a script that needs no ensdiv, and a report.")
    ),
}
_RUN_COMMANDS = {
    "list": Command(
        runs.list_runs,
        Message("List the searches, comparisons, matchings and models, newest first."),
    ),
    "show": Command(runs.show, Message("Show what a run has found, or write its files.")),
    "stop": Command(runs.stop, Message("Stop a run. What it has finished is kept.")),
    "resume": Command(
        runs.resume, Message("Continue a run from where it stopped, and wait until it ends.")
    ),
    "repeat": Command(runs.repeat, Message("Do the same work again, as a new run.")),
    "rename": Command(runs.rename, Message("Give a run another name.")),
    "delete": Command(runs.delete, Message("Stop a run, and remove it with its files.")),
}


def _commands() -> Typer:
    """Build the commands, with their help in the user's language."""
    about = tr("See which classifiers fail together, and search for a team that does not.")
    about_runs = tr("Manage the runs that are stored or under way.")
    commands = command_group(about, _COMMANDS)
    commands.add_typer(command_group(about_runs, _RUN_COMMANDS), name="runs")
    return commands


def main() -> None:
    ignore_training_limits()
    # In a table, a Chinese character takes the room of two letters.
    with guarded_streams(), pd.option_context("display.unicode.east_asian_width", True):
        try:
            _run_and_flush()
        except InputError as error:
            print(tr("Error: {problem}", problem=error), file=sys.stderr)
            sys.exit(2)


def _take_language(words: list[str]) -> list[str]:
    """Set the language, and give the other words. It comes first, since the help depends on it."""
    usual = languages.code_of(os.getenv(languages.VARIABLE))
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--language", nargs="?", const="", default=usual)
    given, others = parser.parse_known_args(words)
    if given.language is not None:
        set_language(given.language)
    return others


def _run_and_flush() -> None:
    try:
        words = _take_language(sys.argv[1:])
        _commands()(words, prog_name="ensdiv")
    finally:
        sys.stdout.flush()  # A full disk shows only now, if the output is short.


if __name__ == "__main__":
    main()
