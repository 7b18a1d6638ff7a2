"""What the server does besides drawing pages."""

import gc
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import streamlit as st
from plotly.offline import get_plotlyjs_version
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from streamlit import net_util

from ensdiv_core.errors import InputError
from ensdiv_core.learners.trained import ignore_training_limits
from ensdiv_core.runs import processes, queue
from ensdiv_core.runs.store import Store

_COLLECT_SECONDS, _REOPEN_SECONDS = 20, 10


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    ignore_training_limits()
    _stop_address_lookups()
    warm_up = processes.start_warm_up()
    for work in (warm_up.wait, _schedule_runs, _collect_garbage):
        threading.Thread(target=work, daemon=True).start()
    yield
    warm_up.terminate()


def own_path(name: str) -> str:
    """Give the address of one of our own routes, also under a base path."""
    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    return f"{base}/ensdiv/{name}"


def plotly_path() -> str:
    return own_path(f"plotly-{get_plotlyjs_version()}.js")


def host_check() -> Middleware:
    """Refuse every request under a name that is not allowed. Streamlit checks only WebSockets."""
    names = [name.strip().rstrip(".") for name in st.get_option("server.allowedHosts")]
    as_in_headers = [f"[{name}]" if ":" in name else name for name in names]
    return Middleware(
        TrustedHostMiddleware, allowed_hosts=as_in_headers or ["*"], www_redirect=False
    )


def _stop_address_lookups() -> None:
    """Keep Streamlit from asking an outside service for our address.

    It does so before it refuses a foreign origin, and no option turns that off.
    """
    for lookup in ("get_external_ip", "get_internal_ip"):
        setattr(net_util, lookup, lambda: None)


def _schedule_runs() -> None:
    while True:
        with suppress(InputError):  # The pages say why the store cannot be opened.
            queue.schedule_forever(Store())
        time.sleep(_REOPEN_SECONDS)


def _collect_garbage() -> None:
    """Free the figures' cycles now and then. Streamlit would after every refresh, too slowly."""
    while True:
        time.sleep(_COLLECT_SECONDS)
        gc.collect()
