"""Where the app's own files are, and where users' work is kept."""

import os
from pathlib import Path

from platformdirs import user_data_path

PACKAGE = Path(__file__).resolve().parent


def app_folder() -> Path:
    """The folder with `app.py` and the samples: inside the package if it came from a wheel."""
    bundled = PACKAGE / "_app"
    return bundled if bundled.is_dir() else PACKAGE.parent


def data_folder() -> Path:
    """The folder of the store: `ENSDIV_HOME`, or else the user's data folder."""
    chosen = os.environ.get("ENSDIV_HOME")
    return Path(chosen).expanduser().resolve() if chosen else user_data_path("ensdiv", False)
