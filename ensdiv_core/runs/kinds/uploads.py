"""A model's file that a user has opened in the app. As a run, it is listed, renamed and deleted."""

import msgspec

from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message
from ensdiv_core.runs import hosting
from ensdiv_core.runs.files import digest_of
from ensdiv_core.runs.request import RunRequest
from ensdiv_core.runs.store import Run, Store
from ensdiv_core.team_model.card import model_file_in


class Request(RunRequest, frozen=True):
    file: str
    model: str
    """The digest of the file."""


def settings(run: Run) -> dict[str, str]:
    return {Message("File"): Request.of(run).file}


def check_is_allowed() -> None:
    """A made-up file could have compiled code read outside its arrays, in everyone's server."""
    if hosting.limits():
        raise InputError(
            "This file is a model, and a shared server does not open models that are uploaded. "
            "Open it in ensdiv on your own machine. Models that you train here are listed under "
            "Recent work."
        )


def add(store: Store, file: str, data: bytes) -> Run:
    """Store a model's file, or give the run that has it already.

    Of a zip that hands a model over, only the model is kept.
    """
    check_is_allowed()
    data = model_file_in(data)
    digest = digest_of(data)
    with store.storing([data]):
        if known := store.runs(kind="upload", subject=digest):
            return known[0]
        run = store.create("upload", file, "", digest, msgspec.to_builtins(Request(file, digest)))
    store.end(run, "done")
    return store.run(run.id)


def load(store: Store, run: Run) -> bytes:
    check_is_allowed()
    return store.files.get(Request.of(run).model)


def work(store: Store, run: Run) -> None:
    """The file is all there is."""
