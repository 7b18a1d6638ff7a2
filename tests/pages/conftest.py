from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

import app
from pages.parts.common import charts, downloads, refresh

ROOT = Path(app.__file__).parent


@pytest.fixture
def open_page(monkeypatch, runs_in_this_process):
    """A page's script in a session of its own. Charts are drawn only in the browser tests."""
    for part in (charts, downloads, refresh):
        monkeypatch.setattr(part, "_component", lambda: lambda **data: None)
    monkeypatch.setattr("streamlit.page_link", lambda *page, **look: None)

    def open_(name, file=None, token=None, **choices):
        script = (
            "import pathlib, runpy, streamlit as st\n"
            "from pages.parts.common import table, text, workspace\n"
            "is_new = 'token' not in st.session_state\n"
            "workspace.attach()\n"
            f"if is_new and {file is not None}:\n"
            f"    table.open_file('t.csv', pathlib.Path({str(file)!r}).read_bytes())\n"
            f"    workspace.change({choices!r})\n"
            "with text.explained():\n"
            f"    runpy.run_path({str(ROOT / 'pages' / f'{name}.py')!r})\n"
        )
        page = AppTest.from_string(script, default_timeout=120)
        page.query_params["w"] = token or ""
        assert not page.run().exception
        return page

    return open_
