"""What reaches a terminal, a pipe or a redirected file, also as on Windows."""

import html
import io
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from typer import Exit

from ensdiv_core.cli import app
from ensdiv_core.cli.output import print_csv, progress_bar, this_command
from ensdiv_core.cli.streams import guarded_streams
from ensdiv_core.present.files.commands import command
from ensdiv_core.present.files.report import Report

NAME = "a\x1b]0;x\x07\x9b2J\u202eb"
SHOWN = "a␛]0;x␇\ufffd2J\ufffdb"


class Terminal(io.BytesIO):
    def isatty(self):
        return True


def redirect(monkeypatch, name, to, encoding="utf-8"):
    monkeypatch.setattr(sys, name, io.TextIOWrapper(to, encoding, write_through=True))
    return to


@pytest.fixture
def table(tmp_path):
    rows = "".join(f"{number % 7},{'红绿'[number % 2]}\x1b[2J\n" for number in range(30))
    (path := tmp_path / "t.csv").write_text(f"{NAME},label\n{rows}", encoding="utf-8")
    return path


def test_control_codes_are_shown_and_json_keeps_them(ensdiv, ensdiv_json, table, store):
    store.create("search", NAME, "", "", {})
    for words in (
        ["inspect", table],
        ["inspect", NAME],
        ["inspect", table, NAME],
        ["runs", "list"],
    ):
        said = "".join(ensdiv(*words)[1:])
        assert "]0;x" in said
        assert not set(said) & set("\x1b\x07\x9b\u202e")
    assert SHOWN in ensdiv("inspect", table)[1]
    assert ensdiv_json("inspect", table)["columns"][0]["name"] == NAME


@pytest.mark.skipif(not shutil.which("bash"), reason="It needs bash.")
@pytest.mark.parametrize("word", [NAME, "it's\ra\t'b'\n", "\x1bf", "caf\udce9.csv", "a 红 $'x'"])
def test_a_report_has_no_control_codes_and_its_command_still_works(word):
    table = {word: pd.DataFrame({NAME: [NAME]})}
    report = Report(word, word, [word], table, {word: word}, command("team", [word], {}))
    _, _, body = report.to_html().decode().partition("<body>")
    assert not set(body) & set("\x1b\x07\x9b\u202e\r")
    shown = html.unescape(re.search("<pre>(.*)</pre>", body)[1])
    script = f'ensdiv() {{ printf %s "$2"; }}; {shown}'
    assert subprocess.check_output(["bash", "-c", script]) == os.fsencode(word)


def test_a_progress_bar_keeps_its_own_codes_only(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    screen = redirect(monkeypatch, "stderr", Terminal())
    with guarded_streams(), progress_bar() as update:
        update(0.5, NAME)
    assert SHOWN in screen.getvalue().decode()
    assert b"\x1b[?25h" in screen.getvalue()


@pytest.mark.parametrize(
    ("to", "expected"), [(io.BytesIO, f"{NAME}\r\n"), (Terminal, f"{SHOWN}\n")], ids=["file", "tty"]
)
def test_csv_is_changed_only_on_a_terminal(monkeypatch, to, expected):
    written = redirect(monkeypatch, "stdout", to())
    with guarded_streams():
        print_csv(f"{NAME}\r\n".encode())
    assert written.getvalue().decode() == expected


def test_output_that_is_redirected_under_cp1252_is_utf_8(ensdiv, table, monkeypatch):
    output = redirect(monkeypatch, "stdout", io.BytesIO(), "cp1252")
    messages = redirect(monkeypatch, "stderr", io.BytesIO(), "cp1252")
    assert (ensdiv("inspect", table)[0], ensdiv("inspect", "绿.csv")[0]) == (0, 2)
    assert "红" in output.getvalue().decode()
    assert "绿.csv" in messages.getvalue().decode()


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        yield pipe


def test_a_closed_pipe_ends_csv_quietly(monkeypatch, closed_pipe):
    redirect(monkeypatch, "stdout", closed_pipe)
    with pytest.raises(Exit), guarded_streams():
        print_csv(b"row\n")


def test_a_closed_pipe_does_not_cost_the_model(ensdiv, table, monkeypatch, closed_pipe):
    redirect(monkeypatch, "stdout", closed_pipe)
    sys.stdout.reconfigure(line_buffering=True)
    model = table.with_name("m.skops")
    assert ensdiv("team", table, "--classifiers", "tree,knn", "--save", model)[0] == 0
    assert model.exists()


def test_output_to_a_full_disk_is_an_error(ensdiv, table, monkeypatch):
    with Path("/dev/full").open("wb") as full:
        redirect(monkeypatch, "stdout", full)
        status, _, messages = ensdiv("inspect", table)
    assert status == 2
    assert "Cannot write the output: No space left" in messages


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        (r"C:\data\红.csv", r"C:\data\红.csv"),
        ("my table.csv", '"my table.csv"'),
        ("R&D^1;a|b,<c>", '"R&D^1;a|b,<c>"'),
        ("it's", '"it\'s"'),
        ("%PATH% up", '^%"PATH"^%" up"'),
        ('5" & up', r'"5"\^"" & up"'),
        ("a b\\", r'"a b\\"'),
        ("", '""'),
    ],
)
def test_on_windows_a_command_is_quoted_for_cmd(monkeypatch, word, quoted):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(sys, "argv", ["ensdiv", "team", word])
    assert this_command() == command("team", [word], {}) == f"ensdiv team {quoted}"


def test_on_windows_ctrl_c_is_left_to_the_server(monkeypatch):
    class Server:
        def wait(self):
            signal.raise_signal(signal.SIGINT)
            return 7

    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    monkeypatch.setattr(subprocess, "Popen", lambda command: Server())
    monkeypatch.setattr(sys, "platform", "win32")
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises((SystemExit, KeyboardInterrupt)) as ended:
            app._hand_over(["streamlit"])
    finally:
        signal.signal(signal.SIGINT, handler)
    assert ended.value.args == (7,)
