"""The shared server behind a real nginx on loopback, configured as docs/shared-server.md says."""

import os
import re
import shutil
import socket
import ssl
import subprocess
from base64 import b64encode
from contextlib import closing, suppress
from functools import partial
from http.client import HTTPSConnection
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import docx
import pandas as pd
import pytest
from playwright.sync_api import expect

from ensdiv_core.runs.hosting import Limits
from tests.browser.conftest import Visitor

pytestmark = pytest.mark.slow

DOCS = Path(__file__).parents[2] / "docs" / "shared-server.md"
HOST, SECOND_HOST = "lab.example.org", "www.lab.example.org"
LOGIN = {"username": "student", "password": "a password"}
# In place of the system's nginx.conf: one process in the foreground, which writes only beside it.
MAIN_CONFIGURATION = """
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
    access_log off;
    client_body_temp_path body;
    proxy_temp_path proxy;
    fastcgi_temp_path fastcgi;
    scgi_temp_path scgi;
    uwsgi_temp_path uwsgi;
    include site.conf;
}
"""


def openssl(*arguments):
    return subprocess.run(["openssl", *arguments], check=True, capture_output=True).stdout.decode()


def configure(folder, port, app_address):
    certificate, key, passwords = folder / "lab.pem", folder / "lab.key", folder / "htpasswd"
    self_signed = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", f"/CN={HOST}"]
    openssl(*self_signed, "-keyout", key, "-out", certificate)
    passwords.write_text(f"{LOGIN['username']}:{openssl('passwd', '-apr1', LOGIN['password'])}")
    [site] = re.findall(r"(?s)```nginx\n(.*?)```", DOCS.read_text(encoding="utf-8"))
    assert site.count("listen ") == 1
    for documented, ours in {
        "listen 443 ": f"listen 127.0.0.1:{port} ",
        "http://127.0.0.1:8501": app_address,
        "/etc/ssl/lab.pem": certificate,
        "/etc/ssl/lab.key": key,
        "/etc/nginx/ensdiv.htpasswd": passwords,
    }.items():
        assert documented in site
        site = site.replace(documented, str(ours))
    (folder / "site.conf").write_text(site)
    (folder / "nginx.conf").write_text(MAIN_CONFIGURATION)


@pytest.fixture(scope="module")
def port(serve, tmp_path_factory, wait_for):
    """That of nginx, with the app behind it."""
    nginx = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if nginx is None or shutil.which("openssl") is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("It needs nginx and openssl.")
    folder = tmp_path_factory.mktemp("nginx")
    with serve("--shared", "--host", HOST, "--host", SECOND_HOST) as (app_address, _):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        configure(folder, port, app_address)
        proxy = subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"])

        def listens():
            assert proxy.poll() is None
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                return True

        try:
            wait_for(listens)
            yield port
        finally:
            proxy.terminate()
            proxy.wait()


@pytest.fixture
def new_page(browser, port):
    """In a Chromium for which the lab's names are this machine, and no other name exists."""
    rules = f"MAP {HOST} 127.0.0.1, MAP {SECOND_HOST} 127.0.0.1, MAP * ~NOTFOUND"
    chromium = browser.browser_type.launch(
        executable_path=shutil.which("chromium") or shutil.which("chromium-browser"),
        args=[f"--host-resolver-rules={rules}", "--no-proxy-server"],
    )
    yield partial(chromium.new_page, ignore_https_errors=True)
    chromium.close()


@pytest.fixture
def log_in(new_page, port):
    """Every visitor must meet no script error, and ask only the proxy for anything."""
    visitors = []

    def open_tab(path="/", host=HOST):
        with_password = SimpleNamespace(new_page=partial(new_page, http_credentials=LOGIN))
        origin = f"https://{host}:{port}"
        visitors.append((Visitor(with_password, origin + path), origin))
        return visitors[-1][0]

    yield open_tab
    for visitor, origin in visitors:
        asked = [url for url in visitor.requests if url.startswith("http")]
        assert [url for url in asked if not url.startswith(f"{origin}/")] == []
        assert not visitor.errors


@pytest.mark.parametrize("path", ["/", "/_stcore/health", "/_stcore/stream", "/ensdiv/download/x"])
def test_nothing_is_served_without_the_password(port, path):
    unverified = ssl.create_default_context()
    unverified.check_hostname, unverified.verify_mode = False, ssl.CERT_NONE
    wrong = b64encode(f"{LOGIN['username']}:another".encode()).decode()
    for login in ({}, {"Authorization": f"Basic {wrong}"}):
        with closing(HTTPSConnection("127.0.0.1", port, context=unverified)) as connection:
            connection.request("GET", path, headers={"Host": f"{HOST}:{port}", **login})
            assert connection.getresponse().status == 401


def test_two_visitors_get_heatmaps_and_downloads_and_are_kept_apart(log_in, port):
    first, second = log_in(), log_in()
    with first.page.expect_websocket() as opened:
        first.page.reload()
    assert opened.value.url == f"wss://{HOST}:{port}/_stcore/stream"
    for visitor, sample in [(first, "sonar"), (second, "wine")]:
        visitor.press(f"sample-{sample}")
        expect(visitor.chart("heatmap-df").locator(".ytick")).to_have_count(7)
        visitor.wait_for_training()
    matrix = pd.read_csv(first.download("heatmap-df-download"), index_col=0)
    assert 0 < matrix.loc["SVM", "Tree"] < 1

    first.go("Search")
    first.enter("search-members", "1")
    first.press("start")
    expect(first.part("baseline")).to_contain_text("The search's fair accuracy is")
    second.go("Runs")
    second.sees("are kept here")
    expect(second.page.get_by_test_id("stMain")).not_to_contain_text("sonar.csv")
    guest = log_in(f"/runs?{urlsplit(first.page.url).query}")
    expect(guest.page.get_by_test_id("stMain")).to_contain_text("sonar.csv")


def test_the_pictures_for_a_word_file_pass_the_proxy(log_in):
    visitor = log_in()
    visitor.press("sample-wine")
    visitor.go("Team")
    visitor.chart("team-confusion")
    visitor.wait_for_training()
    visitor.tab("Take it away")
    assert len(docx.Document(str(visitor.download("word"))).inline_shapes) > 5


def test_a_file_just_under_the_limit_passes_the_proxy(log_in, tmp_path):
    size, n_rows = Limits.upload_mb * 1_000_000, 20_000
    rows = range(n_rows)
    table = pd.DataFrame({"note": "", "x": row % 7, "y": "ab"[row % 2]} for row in rows)
    room = size - len(table.to_csv(index=False, lineterminator="\n")) - 1
    table["note"] = [str(row).ljust((room + row) // n_rows, "n") for row in rows]
    path = tmp_path / "large.csv"
    table.to_csv(path, index=False, lineterminator="\n")
    assert path.stat().st_size == size - 1

    visitor = log_in()
    with visitor.page.expect_response(lambda response: response.request.method == "PUT") as sent:
        visitor.upload(path)
    assert sent.value.ok
    visitor.sees("20,000 rows")


def test_a_second_name_works_on_a_port_other_than_443(log_in):
    expect(log_in(host=SECOND_HOST).part("sample-sonar")).to_be_visible()


def test_an_address_with_a_slash_at_its_end_stays_on_the_proxy(log_in, port):
    assert log_in("/learn/").page.url.startswith(f"https://{HOST}:{port}/learn")
