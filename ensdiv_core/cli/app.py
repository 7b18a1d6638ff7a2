"""`ensdiv app`"""

import os
import re
import signal
import subprocess
import sys
import tomllib
from typing import Annotated

from joblib import cpu_count
from typer import Option

from ensdiv_core import languages
from ensdiv_core.cli.output import notify
from ensdiv_core.errors import InputError
from ensdiv_core.locations import app_folder
from ensdiv_core.messages import Message
from ensdiv_core.runs.hosting import Limits
from ensdiv_core.runs.store import Store

# A name, perhaps with a wildcard in front; any name; or an IPv6 address.
_HOST = re.compile(r"(\*\.)?[\w.-]+|\*|[0-9a-fA-F.]*(:[0-9a-fA-F.]*){2,}")


def app(
    port: Annotated[
        int | None,
        Option(
            min=1,
            max=65535,
            help=Message("The port to listen on. The default is the first free port from 8501."),
        ),
    ] = None,
    browser: Annotated[bool, Option(help=Message("Open the app in a browser."))] = True,
    shared: Annotated[
        bool,
        Option(
            "--shared", help=Message("Serve many visitors, each with tables and runs of their own.")
        ),
    ] = False,
    address: Annotated[
        str | None, Option(help=Message("With --shared, the address to listen on."))
    ] = None,
    host: Annotated[
        list[str] | None,
        Option(help=Message("With --shared, a host name that visitors use. May be repeated.")),
    ] = None,
    workers: Annotated[
        int | None,
        Option(
            min=1,
            help=Message(
                "With --shared, how many runs may work at once. The default is one for each core."
            ),
        ),
    ] = None,
    upload_mb: Annotated[
        int, Option(min=1, max=500, help=Message("With --shared, the size limit of one upload."))
    ] = Limits.upload_mb,
    run_minutes: Annotated[
        float, Option(min=0, help=Message("With --shared, the time limit of one run."))
    ] = Limits.run_minutes,
    visitor_mb: Annotated[
        float, Option(min=0, help=Message("With --shared, how much each visitor may store."))
    ] = Limits.visitor_mb,
    total_mb: Annotated[
        float,
        Option(min=0, help=Message("With --shared, how much all visitors together may store.")),
    ] = Limits.total_mb,
    keep_days: Annotated[
        float,
        Option(
            min=0,
            help=Message(
                "With --shared, how long a visitor's work is kept after their last visit."
            ),
        ),
    ] = Limits.keep_days,
) -> None:
    Store()  # A store that cannot be used is reported here, not on every page.
    if (address or host) and not shared:
        raise InputError("Only a shared app may accept visitors from other machines. Add --shared.")
    if address and not host:
        raise InputError(
            "With --address, also give --host: the host name or IP address that visitors will type."
        )
    for name in host or ():
        if not _HOST.fullmatch(name):
            raise InputError(
                "“{host}” is not a host name or an IP address. Give --host as "
                "lab.example.org, with no http:// and no port.",
                host=name,
            )
    command = [sys.executable, "-P", "-m", "streamlit", "run", str(app_folder() / "app.py")]
    if port is not None:
        command.append(f"--server.port={port}")
    if shared or not browser:
        command.append("--server.headless=true")
    if shared:
        limits = Limits(
            min(workers or cpu_count(), cpu_count()),
            upload_mb,
            run_minutes,
            visitor_mb,
            total_mb,
            keep_days,
        )
        os.environ.update(limits.to_environment())
        command += [
            f"--server.maxUploadSize={upload_mb}",
            f"--server.address={address or '127.0.0.1'}",
        ]
        command += [
            f"--server.allowedHosts={name}" for name in ("localhost", "127.0.0.1", *(host or ()))
        ]
        # Streamlit takes a page from this name, or from the visitor's own machine, for the app's
        # own on any port. Under the other names, the Host header must hold the page's port.
        command += [f"--browser.serverAddress={name}" for name in (host or ())[:1]]
        notify([limits.describe()])
        if not address:
            notify([Message("To let other machines in, add --address and --host.")])
    if languages.of_process:  # It then takes the place of the browser's language.
        os.environ[languages.VARIABLE] = languages.of_process
    _drop_overriding_variables()
    _hand_over(command)


def _drop_overriding_variables() -> None:
    """Keep our config in force, which a variable such as STREAMLIT_SERVER_ENABLE_CORS overrides."""
    config = tomllib.loads((app_folder() / ".streamlit/config.toml").read_text(encoding="utf-8"))
    ours = {
        f"streamlit{section}{option}".upper()
        for section in ("global", "server", "browser", "client")
        for option in config[section]
    }
    for variable in list(os.environ):
        if variable.replace("_", "") in ours:
            del os.environ[variable]


def _hand_over(command: list[str]) -> None:
    os.environ["PYTHONIOENCODING"] = "utf-8:backslashreplace"
    if sys.platform != "win32":
        os.execv(sys.executable, command)
    # Windows cannot replace a process. Ctrl-C reaches both, and the server ends in its own time.
    server = subprocess.Popen(command)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.exit(server.wait())
