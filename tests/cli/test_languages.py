"""The commands speak Chinese, and a translator can reach every word that they print."""

import re
import shutil
import subprocess
import sys

import pytest
import typer

from ensdiv_core.cli import main
from ensdiv_core.messages import to_json
from ensdiv_core.runs.store import Store
from ensdiv_core.words import width_of
from tests import pseudo_language
from tests.pseudo_language import (
    english_in,
    english_sentences,
    in_file,
    write_predictions,
    write_records,
    write_table,
)

LIST_OF_KEYS = r"(?<![A-Za-z])[a-z][a-z0-9_-]*(?:, [a-z][a-z0-9_-]*)+\."
TWO = "--classifiers", "tree,lda"
QUICK = "--members", 3, "--folds", 2, "--set", "n_iterations=2"


@pytest.fixture
def english_of(ensdiv, tmp_path, monkeypatch):
    """Run a command in the pseudo-language, and give the English that it prints or writes."""
    monkeypatch.chdir(tmp_path)

    def run(*words, status=0, allowed=()):
        before = set(tmp_path.iterdir())
        with pseudo_language.in_use():
            ended_with, output, notices = ensdiv(*words)
        assert ended_with == status, notices
        texts = f"{output}\n{notices}".splitlines()
        for path in set(tmp_path.glob("*.*")) - before:
            texts += in_file(path.name, path.read_bytes())
        return english_in(texts, *allowed)

    return run


@pytest.fixture
def table(tmp_path):
    return write_table(tmp_path).name


def help_of(command):
    """Yield what we give Typer to print. The headings and brackets around it are Typer's own."""
    yield from (part.help or "" for part in [command, *command.params])
    for inner in getattr(command, "commands", {}).values():
        yield from help_of(inner)


def test_the_help():
    with pseudo_language.in_use():
        texts = list(help_of(typer.main.get_command(main._commands())))
    assert len(texts) > 100
    assert not english_in(texts, LIST_OF_KEYS, "pareto")


def test_inspect(english_of, tmp_path):
    assert not english_of("inspect", write_table(tmp_path, encoding="gb18030").name)


def test_a_refusal(english_of, table):
    assert not english_of("team", table, "--label", "体重", status=2)


def test_diversity_team_and_predict(english_of, table, runs_in_this_process):
    assert not english_of("diversity", table, *TWO)
    files = "--save", "模型.skops", "--report", "报告.html"
    assert not english_of("team", table, *TWO, "--rule", "everyone", *files)
    assert not english_of("predict", "模型.skops", table, "--reasons", "--output", "预测.csv")


def test_a_time_limit(english_of, table):
    files = "--save", "模型.skops", "--report", "报告.html"
    assert not english_of("team", table, *TWO, "--time-limit", "0.001", *files)


@pytest.mark.slow
@pytest.mark.parametrize("goal", ["--miss-cost=5", "--recall=0.9", "--act-on=0.1"])
def test_a_goal(english_of, table, runs_in_this_process, goal):
    assert not english_of("team", table, *TWO, goal, "--set-aside", "--report", "报告.html")


def test_a_users_own_predictions(english_of, tmp_path):
    file = write_predictions(tmp_path).name
    assert not english_of("diversity", file, "--label", "类别")
    assert not english_of("team", file, "--label", "类别", "--apply", file, "--output", "混合.csv")


def test_the_app_refuses(english_of):
    assert not english_of("app", "--shared", "--host", "主 机", status=2)


@pytest.mark.slow
def test_a_sweep_and_what_is_done_with_its_run(
    english_of, ensdiv_json, table, runs_in_this_process
):
    sweep = "compare", table, *QUICK, "--repeats", 1, "--sweep", "alpha=0,1"
    english = english_of("runs", "list") | english_of(*sweep, "--estimate") | english_of(*sweep)
    [run] = (run["run"] for run in ensdiv_json("runs", "list"))
    for verb, *more in [["stop"], ["resume"], ["repeat"], ["rename", "名"], ["delete"]]:
        english |= english_of("runs", verb, run, *more)
    assert not english | english_of("runs", "show", run, status=2)


@pytest.mark.slow
def test_runs_that_workers_made_in_english(english_of, ensdiv_json, table, tmp_path, store):
    """The language is this process's alone."""
    first, second, known = (path.name for path in write_records(tmp_path))
    methods = "--methods", "pareto,ig,tree,team", "--repeats", 1, "--protocol", "both"
    files = "--report", "比较.html", "--latex", "比较.tex", "--output", "比较.csv"
    english = english_of("search", table, *QUICK, "--max-features", 3, "--report", "搜索.html")
    english |= english_of("compare", table, *QUICK, *methods, *files)
    english |= english_of("match", first, second, "--matches", known, "--ask", "问题.csv")
    english |= english_of("runs", "list", "--all")
    for run in ensdiv_json("runs", "list", "--all"):
        english |= english_of("runs", "show", run["run"])
    assert not english


def test_every_command_takes_the_language_and_explains_itself_in_it(ensdiv):
    commands = typer.main.get_command(main._commands()).commands
    every = [[], *([name] for name in commands), *(["runs", v] for v in commands["runs"].commands)]
    for words in every:
        status, output, _ = ensdiv(*words, "--help", "--language", "zh")
        assert (status, output[:3]) == (0, "用法：")
        assert "--language" in output
        assert english_sentences(output.splitlines()) == []
        assert max(map(width_of, output.splitlines())) <= 80


@pytest.mark.parametrize(
    ("words", "mistake"),
    [
        ("team", "缺少参数 FILES。"),
        ("tem", "没有“tem”这个命令。是不是想输入 team？"),
        ("runs lst", "没有“lst”这个命令。是不是想输入 list？"),
        ("inspect a --shet 1", "没有 --shet 这个选项。是不是想输入 --sheet？"),
        ("inspect a b", "有多余的参数：b。"),
        ("team a --seed", "--seed 后面需要给出取值。"),
        ("team a --json=1", "--json 不接受取值。"),
        ("team a --recall high", "--recall 的取值必须是数字。"),
        ("app --port 0", "--port 的取值必须是整数。取值范围为1到65535。"),
        ("app --keep-days -1", "--keep-days 的取值必须是数字。取值不能小于0。"),
    ],
)
def test_a_mistake_in_the_command_line(ensdiv, words, mistake):
    status, _, error = ensdiv("--language=zh", *words.split())
    assert status == 2
    assert error.startswith(f"错误：{mistake}如需帮助，请运行：ensdiv")


def test_the_flag_overrules_the_variable(ensdiv, monkeypatch):
    monkeypatch.setenv("ENSDIV_LANGUAGE", "zh")
    assert "还没有任务" in "".join(ensdiv("runs", "list")[1:])
    assert "no runs yet" in "".join(ensdiv("runs", "list", "--language", "en")[1:])
    assert ensdiv("runs", "list", "--language", "fr")[0] == 2


def test_the_language_changes_nothing_that_a_program_reads(
    ensdiv, table, tmp_path, monkeypatch, runs_in_this_process
):
    """Each language works in a store of its own, so neither takes the other's results."""
    monkeypatch.chdir(tmp_path)
    first, second, _ = (path.name for path in write_records(tmp_path))
    jobs = [
        ("inspect", table, "--json"),
        ("diversity", table, "--classifiers", "tree，lda", "--json"),
        ("team", table, *TWO, "--miss-cost", 5, "--save", "model.skops", "--json"),
        ("predict", "model.skops", table),
        ("score", "model.skops", table, "--json"),
        ("search", table, *QUICK, "--json"),
        ("match", first, second, "--json"),
    ]
    outputs, stored = {}, {}
    for code in ("zh", "en"):
        monkeypatch.setenv("ENSDIV_HOME", str(tmp_path / code))
        done = [ensdiv(*words, "--language", code) for words in jobs]
        assert [status for status, *_ in done] == [0] * len(jobs)
        outputs[code] = [re.sub(r'"(run|\w*seconds)": .*', "", output) for _, output, _ in done]
        stored[code] = [to_json([run.name, run.headline]) for run in Store().runs()]
    assert outputs["zh"] == outputs["en"]
    assert stored["zh"] == stored["en"]


def test_a_table_in_a_terminal_is_aligned(ensdiv, tmp_path):
    _, output, _ = ensdiv("inspect", write_table(tmp_path), "--language", "zh")
    lines = output.split("\n\n")[1].splitlines()
    assert len(lines) == 7
    assert len(set(map(width_of, lines))) == 1


def test_the_script_that_is_handed_over_speaks_chinese(
    ensdiv, table, tmp_path, monkeypatch, runs_in_this_process
):
    monkeypatch.chdir(tmp_path)
    ensdiv("team", table, *TWO, "--save", "model.skops")
    ensdiv("pack", "model.skops", "--output", "model.zip", "--language", "zh")
    shutil.unpack_archive("model.zip")
    done = subprocess.run([sys.executable, "-X", "utf8", "predict.py", table], capture_output=True)
    assert done.stdout.decode("utf-8-sig").startswith("prediction,")
    assert "“年龄”有14个单元格不是数值，按缺失处理。" in done.stderr.decode()
