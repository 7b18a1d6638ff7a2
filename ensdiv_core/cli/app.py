"""`ensdiv app`"""

import os
import subprocess
import sys
from typing import Annotated

from typer import Option

from ensdiv_core.locations import app_folder


def app(
    port: Annotated[
        int | None, Option(min=1, max=65535, help="By default, the first free one from 8501.")
    ] = None,
    browser: Annotated[bool, Option(help="Open the app in a browser.")] = True,
) -> None:
    """Start the app. It listens on this machine only."""
    command = [sys.executable, "-P", "-m", "streamlit", "run", str(app_folder() / "app.py")]
    if port is not None:
        command.append(f"--server.port={port}")
    if not browser:
        command.append("--server.headless=true")
    if os.name == "nt":  # Windows cannot replace a process.
        sys.exit(subprocess.call(command))
    os.execv(sys.executable, command)
