"""Messages as data, and the rule that the source holds no other sentence for a user."""

import ast
import copy
import gettext
import json
import pickle
import re
from string import Formatter

import numpy as np
import pytest

from ensdiv_core import InputError, languages, messages
from ensdiv_core.errors import first_line
from ensdiv_core.locales.update import ROOT, SOURCES
from ensdiv_core.messages import Message, joined, listed, paragraph, quoted, tr

# Three words in a row, or a capitalised word and then another, or a full stop after a word.
PROSE = re.compile(
    r"(?<![\w-])[A-Za-z]+ [a-z]+ [a-z]+\b|^\W*[A-Z][a-z]+ [a-z{]|[a-z}] [a-z]{2,}\.$"
)
OPT_OUT = "# untranslated"


class German(gettext.NullTranslations):
    def gettext(self, template):
        return {
            "{n:# row has|# rows have} no {what}.": "{what} fehlt in {n:# Zeile|# Zeilen}.",
            "label": "Klasse",
            "{items} and {last}": "{items} und {last}",
        }.get(template, template)


@pytest.fixture
def in_german(monkeypatch):
    monkeypatch.setattr(languages, "catalogue", lambda code: German())


def rows_without_label(n):
    return Message("{n:# row has|# rows have} no {what}.", n=n, what=Message("label"))


def test_a_message_is_english_to_a_program_and_translated_to_a_user(in_german):
    message = rows_without_label(np.int64(1200))
    assert message == json.loads(json.dumps(message)) == "1,200 rows have no label."
    assert str(message) == f"{message}" == "Klasse fehlt in 1,200 Zeilen."
    assert str(InputError(rows_without_label(1))) == "Klasse fehlt in 1 Zeile."
    assert tr("{names}", names=joined(quoted(["a", "label"]))) == "“a” und “label”"


@pytest.mark.parametrize(
    "restored",
    [
        lambda message: messages.from_data(json.loads(json.dumps(messages.to_data(message)))),
        lambda message: pickle.loads(pickle.dumps(message)),
        lambda message: first_line(InputError(message)),
        copy.deepcopy,
    ],
)
def test_a_message_that_was_kept_can_still_be_translated(restored, in_german):
    message = restored(paragraph(rows_without_label(2), "", "{typed} by a user."))
    assert message == "2 rows have no label. {typed} by a user."
    assert str(message) == "Klasse fehlt in 2 Zeilen. {typed} by a user."


def test_lists():
    assert [listed("ab"), listed("abcde", 2), joined("a"), joined("abc")] == [
        "a, b",
        "a, b and 3 more",
        "a",
        "a, b and c",
    ]


def test_a_template_from_a_file_reaches_no_attribute():
    with pytest.raises(KeyError):
        messages.from_data({"template": "{n.__class__}", "values": {"n": 1}})


def test_the_length_of_a_stored_message_is_known_before_it_is_written():
    ordinary = paragraph(rows_without_label(12_345), listed("abcdef"))
    assert len(ordinary) <= messages.length_at_most(messages.to_data(ordinary)) < 10_000
    padded, repeated = {"template": "{n:>9999999999}", "values": {"n": 1}}, "text"
    for _ in range(12):
        repeated = {"template": "{text}" * 10, "values": {"text": repeated}}
    assert min(map(messages.length_at_most, [padded, repeated])) > 4e12


def is_message(node):
    name = getattr(node.func, "id", "") if isinstance(node, ast.Call) else ""
    if name == "InputError":  # It may also be given a message that is already made.
        return isinstance(node.args[0], ast.Constant | ast.JoinedStr)
    return name in ("Message", "tr")


def faults_in(source):
    """Yield each sentence that a translator could not reach, and each value that is not named."""
    tree, lines, passed = ast.parse(source), source.splitlines(), set()
    for node in ast.walk(tree):
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        is_opted_out = isinstance(node, ast.expr | ast.Assign | ast.AnnAssign) and (
            lines[node.lineno - 1].endswith(OPT_OUT)
        )
        if is_docstring or is_opted_out:
            passed |= set(ast.walk(node))
        if node in passed:
            continue
        if is_message(node):
            template, names = node.args[0], {keyword.arg for keyword in node.keywords}
            passed |= {inner for text in node.args for inner in ast.walk(text)}
            if not isinstance(template, ast.Constant):
                yield node.lineno, "The template is not written out."
            elif None not in names and names != fields_of(template.value):
                yield node.lineno, "The values are not those of the template."
        elif isinstance(node, ast.JoinedStr):
            passed |= set(node.values)
            text = "".join(p.value if isinstance(p, ast.Constant) else "{}" for p in node.values)
            if PROSE.search(text):
                yield node.lineno, text
        elif isinstance(text := getattr(node, "value", None), str) and PROSE.search(text):
            yield node.lineno, text


def fields_of(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name is not None}


@pytest.mark.parametrize(
    "source",
    [
        'warn("Pick a label")',
        'f"{n} rows are left out"',
        'Message(f"{n} rows")',
        'InputError(f"{n} rows")',
        'tr("{n} rows", count=n)',
        'tr("{what}.", what="one of the rows")',
    ],
)
def test_the_search_for_sentences_finds_them(source):
    assert list(faults_in(source))


def test_every_sentence_in_the_source_is_a_template():
    faults = [
        f"{path.relative_to(ROOT)}:{line}: {text}"
        for path in SOURCES
        for line, text in faults_in(path.read_text("utf-8"))
    ]
    assert faults == []
