"""What the server does besides drawing pages."""

import gc
import sys
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from subprocess import Popen

import streamlit as st

from ensdiv_core.errors import InputError
from ensdiv_core.locations import PACKAGE
from ensdiv_core.models.training import ignore_training_limits
from ensdiv_core.runs import queue
from ensdiv_core.runs.store import Store

_COLLECT_SECONDS = 20


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    ignore_training_limits()
    warm_up = Popen([sys.executable, "-m", "ensdiv_core.runs.warm_up"], cwd=PACKAGE.parent)
    for work in (warm_up.wait, _tend_queue, _collect_garbage):
        threading.Thread(target=work, daemon=True).start()
    yield
    warm_up.terminate()


def own_path(name: str) -> str:
    """The address of one of our own routes, also under a base path."""
    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    return f"{base}/ensdiv/{name}"


def _tend_queue() -> None:
    with suppress(InputError):  # The pages say why the store cannot be opened.
        queue.tend_forever(Store())


def _collect_garbage() -> None:
    """Figures hold cycles. Streamlit would collect after every refresh, which is too slow."""
    while True:
        time.sleep(_COLLECT_SECONDS)
        gc.collect()
