"""A language and tables with no ASCII letters. Any that show have escaped translation."""

import html
import io
import json
import re
import string
from contextlib import contextmanager
from unittest.mock import patch

import numpy as np
import pandas as pd

from ensdiv_core import languages
from ensdiv_core.learners.registry import LEARNERS
from ensdiv_core.present.comparison.references import REFERENCES
from ensdiv_core.search.settings import PARAMETERS
from ensdiv_core.tables.encoding import ENCODINGS

_FULL_WIDTH = {ord(letter): ord(letter) + 0xFEE0 for letter in string.ascii_letters}
_SETTINGS = [
    *PARAMETERS,
    *(each.name for learner in LEARNERS.values() for each in learner.settings),
]
# In a citation, LaTeX puts commands in the place of some signs.
_CITATIONS = [
    r"\W+".join(re.findall(r"\w+", form)) for each in REFERENCES.values() for form in each
]
_NAMES_IN_CHINESE = [
    r"\w+ et al\.",
    r"ensdiv [a-z]+[^\n，。]*",  # A command.
    r"--[a-z-]+ ?[\w-]*",
    "Multiple Classifier System Based on Feature Selection",
]
_NOT_ENGLISH = [
    r"ensdiv\b[^\n]*",  # A command, to the end of its line.
    r"--[a-z-]+",
    r"\b(?:CSV|SVG|PNG|LaTeX|UTF|csv|skops|html|tex)\b",
    r"\b[0-9a-f]{12}\b",  # A run's id.
    r"\]\(\S+\)",  # The address of a link.
    # The names by which users type an encoding or a setting.
    *map(re.escape, [*ENCODINGS, *ENCODINGS.values(), "koi8_r", "mac_roman", "_le"]),
    rf"(?<![A-Za-z])(?:{'|'.join(_SETTINGS)})(?![A-Za-z_])",
    *_CITATIONS,
]
_SHOWN_IN_A_FIGURE = {"text", "name", "ticktext", "customdata", "hovertemplate", "hovertext"}
_SHOWN_IN_A_FIGURE |= {"texttemplate", "ticksuffix", "x", "y"}


def translate(template):
    """Rewrite every letter, except in the names and formats of the fields."""
    parts = []
    for words, name, form, _ in string.Formatter().parse(template):
        parts.append(words.translate(_FULL_WIDTH).replace("{", "{{").replace("}", "}}"))
        if name is not None:
            parts.append(f"{{{name}:{form.translate(_FULL_WIDTH) if '|' in form else form}}}")
    return "".join(parts)


@contextmanager
def in_use():
    """Speak it in the place of English, in every thread."""
    words = {"gettext": translate, "pgettext": lambda _, template: translate(template)}
    with patch.multiple(languages.catalogue(languages.ENGLISH), **words):
        yield


def english_in(texts, *allowed):
    """Give the texts that hold a word of English, each with those words."""
    passed_over = re.compile("|".join([*allowed, *_NOT_ENGLISH]))
    by_text = {text: re.findall("[A-Za-z]{2,}", passed_over.sub(" ", text)) for text in set(texts)}
    return {text: words for text, words in by_text.items() if words}


def english_sentences(texts, *allowed):
    """Give the texts that hold two words of English in a row. Chinese keeps names such as SVM."""
    passed_over = re.compile("|".join([*allowed, *_NAMES_IN_CHINESE, *_CITATIONS]))
    two_words = re.compile(r"[A-Za-z]{2,}[,.:]? [a-z]{2,}")
    return sorted({text for text in texts if two_words.search(passed_over.sub("…", text))})


def in_figure(part, key=""):
    """Yield the texts of a Plotly figure's JSON."""
    if isinstance(part, dict):
        for name, inner in part.items():
            if name != "template" and (key, name) != ("shapes", "name"):
                yield from in_figure(inner, name)
    elif isinstance(part, list):
        for inner in part:
            yield from in_figure(inner, key)
    elif isinstance(part, str) and key in _SHOWN_IN_A_FIGURE:
        yield html.unescape(re.sub(r"%\{.*?\}|<.*?>", " ", part))


def in_html(page):
    """Yield the texts of a piece of HTML, and of the figures in it."""
    for call in re.finditer(r'Plotly\.newPlot\(\s*"[\w-]+",\s*', page):
        traces, end = json.JSONDecoder().raw_decode(page, call.end())
        layout, _ = json.JSONDecoder().raw_decode(page, page.index("{", end))
        yield from in_figure([traces, layout])
    shown = re.sub(r"<(script|style)\b.*?</\1>", "", page, flags=re.S)
    yield from map(html.unescape, re.split(r"<.*?>", shown, flags=re.S))


def in_file(name, content):
    """Yield the texts of a report, a LaTeX file or a CSV file. A cell may hold a key."""
    if name.endswith(".html"):
        yield from in_html(content.decode())
    elif name.endswith(".tex"):
        yield from in_latex(content.decode())
    elif name.endswith(".csv"):
        cells = pd.read_csv(io.BytesIO(content), header=None, dtype=str).stack().dropna()
        is_for_programs = {"prediction", "id_a", "group_id", "seconds"} & set(cells[0])
        yield from [] if is_for_programs else cells[0]
        yield from (cell for cell in cells if not re.fullmatch(r"[a-z][^A-Z ]*|True|False", cell))


def in_latex(source):
    markup = [
        r"\\begin\{tabular\}\{.*",
        r"\\(?:begin|end|label|usepackage)(?:\[.*?\]|\{.*?\})+",
        r"\\[A-Za-z]+",
        r"\dpt",
    ]
    yield from re.sub("|".join(markup), " ", source.replace(r"\_", "_")).splitlines()


def write_table(folder, n_classes=2, seed=0, encoding="utf-8"):
    """It has an id, numbers, categories, gaps, and a corner in which the label is wrong."""
    rng, n = np.random.default_rng(seed), 120
    y = rng.integers(n_classes, size=n)
    frame = pd.DataFrame(
        {
            "编号": [f"第{row}号" for row in range(n)],
            "年龄": (y + rng.normal(0, 0.6, n)).round(2),
            "身高": (y + rng.normal(0, 0.9, n)).round(2),
            "体重": rng.normal(size=n).round(2),
            "颜色": np.where(rng.random(n) < 0.5, np.array(["红", "绿", "蓝"])[y], "灰"),
            "类别": np.array(["甲", "乙", "丙"])[y],
        }
    )
    frame.loc[::9, "年龄"] = frame.loc[::11, "颜色"] = np.nan
    frame.to_csv(path := folder / f"成绩{seed}.csv", index=False, encoding=encoding)
    return path


def write_predictions(folder):
    """It has the true class, and the answers of three models."""
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=120)
    answers = {name: y ^ (rng.random(len(y)) < 0.15) for name in ("模型一", "模型二", "模型三")}
    frame = pd.DataFrame(answers | {"类别": y}).replace({0: "甲", 1: "乙"})
    frame.to_csv(path := folder / "答案.csv", index=False)
    return path


def write_records(folder):
    """Give the paths of two lists of the same names, with slips, and of their known matches."""
    rng, letters = np.random.default_rng(0), list("赵钱孙李周吴郑王冯陈褚卫蒋沈韩杨朱秦尤许")
    names = ["".join(rng.choice(letters, 6)) for _ in range(40)]
    first, second = ([f"{side}{row}" for row in range(40)] for side in "甲乙")
    tables = {
        "甲.csv": {"编号": first, "名称": names},
        "乙.csv": {"编号": second, "名称": [name[:-1] + rng.choice(letters) for name in names]},
        "已知.csv": {"甲": first[:30], "乙": second[:30]},
    }
    for name, columns in tables.items():
        pd.DataFrame(columns).to_csv(folder / name, index=False)
    return [folder / name for name in tables]
