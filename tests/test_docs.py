import re
import shlex
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def blocks(language):
    return [
        b for page in PAGES for b in re.findall(f"(?s)```{language}\n(.*?)```", page.read_text())
    ]


@pytest.fixture(autouse=True)
def beside_the_samples(tmp_path, monkeypatch):
    (tmp_path / "sample_data").symlink_to(ROOT / "sample_data")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("example", blocks("python"), ids=lambda code: code.splitlines()[0])
def test_the_python_examples_run(example, capsys):
    exec(textwrap.dedent(example), {})
    assert capsys.readouterr().out


def test_the_commands_run(ensdiv):
    lines = [
        line for block in blocks("sh") for line in block.splitlines() if line.startswith("ensdiv")
    ]
    assert [ensdiv(*shlex.split(line)[1:])[0] for line in lines] == [0] * 6


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        headings = re.findall(r"(?m)^#+ (.*)", path.read_text()) if anchor else [""]
        unpunctuated = [re.sub(r"[^\w -]", "", heading) for heading in headings]
        assert anchor in [heading.lower().replace(" ", "-") for heading in unpunctuated]
