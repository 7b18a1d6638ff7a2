"""A real server on loopback. Its lookups of its own address are recorded, and never made."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import closing, suppress
from http.client import HTTPConnection
from pathlib import Path

import pytest

HANDSHAKE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}
# What the user may have set for another app.
LAX_CONFIG = """
[server]
enableCORS = false
enableXsrfProtection = false
corsAllowedOrigins = ["http://other.test"]
"""
# `ensdiv app`, except that Streamlit starts in this process, where its lookups are replaced.
SERVER = """
import os, runpy, sys
from streamlit import net_util
from ensdiv_core.cli.main import main

def start_here(program, command):
    sys.argv = command[command.index("streamlit"):]
    runpy.run_module("streamlit", run_name="__main__")

net_util.get_internal_ip = net_util._make_blocking_http_get = (
    lambda *asked, **how: print("LOOKUP", flush=True)
)
os.execv = start_here
main()
"""


@pytest.mark.slow
def test_only_allowed_names_and_origins_are_served_and_ctrl_c_is_quiet(wait_for, tmp_path):
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit/config.toml").write_text(LAX_CONFIG)
    lax = {"HOME": str(tmp_path), "STREAMLIT_SERVER_ENABLE_CORS": "false"}
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def status(path, host, method="GET", **headers):
        with suppress(OSError), closing(HTTPConnection("127.0.0.1", port)) as connection:
            connection.request(method, path, headers={"Host": f"{host}:{port}", **headers})
            return connection.getresponse().status

    def handshake(host, origin):
        return status("/_stcore/stream", host, Origin=f"http://{origin}:{port}", **HANDSHAKE)

    flags = ["app", "--shared", f"--port={port}", "--host=lab.test", "--host=::1"]
    server = subprocess.Popen(
        [sys.executable, "-c", SERVER, *flags],
        cwd=Path(__file__).parents[2],
        env=os.environ | lax,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    )
    try:
        wait_for(lambda: server.poll() is not None or status("/_stcore/health", "localhost"))
        for name in ("localhost", "127.0.0.1", "lab.test", "[::1]"):
            assert (status("/", name), handshake(name, name)) == (200, 101)
        for path in ("/", "/_stcore/health", "/ensdiv/download/x", "/_stcore/upload_file/x/y"):
            assert status(path, "other.test") == 400
        assert handshake("other.test", "other.test") == 400
        assert handshake("lab.test", "other.test") == 403
        assert status("/_stcore/upload_file/x/y", "lab.test", "DELETE") == 403  # No XSRF token.
    finally:
        os.killpg(server.pid, signal.SIGINT)  # As a console does: to the server's whole group.
        log = server.communicate()[0].decode()
    assert "LOOKUP" not in log
    assert "Traceback" not in log


@pytest.mark.parametrize("name", ["http://lab.test", "lab.test:8501", "lab*"])
def test_a_host_that_no_request_could_match_is_refused(ensdiv, monkeypatch, name):
    monkeypatch.delattr(os, "execv")
    status, _, messages = ensdiv("app", "--shared", "--host", name)
    assert (status, "not a host name" in messages) == (2, True)
