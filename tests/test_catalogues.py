"""Each catalogue translates every message of the source, and keeps its values."""

import re
from concurrent.futures import ThreadPoolExecutor
from string import Formatter

import pytest
from babel.messages import pofile

from ensdiv_core import InputError, languages, messages, set_language
from ensdiv_core.locales import update
from ensdiv_core.messages import Message, joined, paragraph, quoted, tr
from ensdiv_core.words import width_of, wrapped

TRANSLATED = sorted(languages.LANGUAGES.keys() - {languages.ENGLISH})
# The English that a message may hold, and the term of the glossary that its Chinese must then hold.
TERMS = {
    "base classifier": "基分类器",
    r"\bdivers(e|ity)": "差异|各异",
    "Q statistic": "Q统计量",
    "double.fault": "双次失败度量",
    "feature subset": "特征子集",
    r"\bcolon(y|ies)": "蚁群",
    "pheromone": "信息素",
    "Pareto archive": "帕累托档案",
    "false alarm rate": "虚警率",
    "miss rate": "漏诊率",
    "record matching|match records": "实体分辨",
    r"(?<![{-])precision(?![}:])": "查准率",
    r"(?<![{-])recall(?![}:])": "查全率",
    r"(?<![{-])cut-off": "阈值",
}
OTHER_WORDS_FOR_THEM = "团队|多样性|精确率|召回率|双误|费洛蒙|误报|漏报|实体解析|您"


def entries(code):
    with languages.catalogue_path(code).open("rb") as file:
        return {(each.id, each.context): each for each in pofile.read_po(file) if each.id}


def fields(template):
    """Give each value's name and format. A language has plural forms of its own."""
    return {
        (name, "forms" if "|" in spec or spec == "#" else spec)
        for _, name, spec, _ in Formatter().parse(template)
        if name is not None
    }


def faults(english, translation):
    if not translation:
        return ["It has no translation."]
    flags = re.findall(r"--[a-z-]*[a-z]", english)
    checks = {
        "Its values differ.": fields(english) == fields(translation),
        "It lacks a flag.": all(flag in translation for flag in flags),
        "Its bold differs.": english.count("**") == translation.count("**"),
        "Markdown would show the stars.": not re.search(r"[。，：；？”）]\*\*\w", translation),
    }
    return [fault for fault, holds in checks.items() if not holds]


@pytest.mark.parametrize(
    ("english", "translation"),
    [
        ("Start", ""),
        ("{n:# row|# rows}", "{count:#}行"),
        ("{share:.1%}", "{share}"),
        ("Add --shared.", "请加上--share。"),
        ("**Try it.** Go", "**试一试。**开始"),
    ],
)
def test_a_faulty_translation_is_found(english, translation):
    assert len(faults(english, translation)) == 1


@pytest.mark.parametrize("code", TRANSLATED)
def test_every_message_is_translated_with_the_same_values(code):
    """After a change to a sentence, run `make messages`, and translate what it adds."""
    known, wanted = entries(code), {(each.id, each.context) for each in update.extract() if each.id}
    assert len(wanted) > 2500
    assert known.keys() ^ wanted == set()
    assert [each.id for each in known.values() if each.fuzzy] == []
    found = {key: faults(each.id, each.string) for key, each in known.items()}
    assert {key: wrong for key, wrong in found.items() if wrong} == {}


def test_chinese_has_one_term_for_each_thing():
    strays = [
        each.string
        for each in entries("zh").values()
        for english, chinese in TERMS.items()
        if re.search(english, each.id, re.I) and not re.search(chinese, each.string)
    ]
    assert strays == []
    assert [
        e.string for e in entries("zh").values() if re.search(OTHER_WORDS_FOR_THEM, e.string)
    ] == []


def test_templates_are_found_wherever_they_stand():
    source = (
        """f"[{tr('Link')}]"; InputError(made); Message("Of {n}", n=Message("Rows", "count"))"""
    )
    assert list(update.templates_in(source)) == [
        ("Link", None),
        ("Of {n}", None),
        ("Rows", "count"),
    ]


def test_an_update_marks_a_reworded_message_and_starts_a_new_language(tmp_path, monkeypatch):
    monkeypatch.setattr(update, "ROOT", tmp_path)
    monkeypatch.setattr(update, "SOURCES", [source := tmp_path / "page.py"])
    monkeypatch.setattr(update, "catalogue_path", lambda code: tmp_path / "new.po")
    monkeypatch.setattr(languages, "catalogue_path", update.catalogue_path)
    source.write_text('tr("Pick a label now."); tr("Gone")')
    update.update("zh", update.extract())
    started = (tmp_path / "new.po").read_text("utf-8")
    translated = started.replace('now."\nmsgstr ""', 'now."\nmsgstr "请选择标签。"')
    (tmp_path / "new.po").write_text(translated, "utf-8")
    source.write_text('tr("Pick the label now.")')
    update.update("zh", update.extract())
    [entry] = entries("zh").values()
    assert (entry.id, entry.string, entry.fuzzy) == ("Pick the label now.", "请选择标签。", True)


def test_chinese_has_its_own_numbers_lists_and_contexts():
    set_language("zh_CN")
    rows = Message("{n:# row|# rows}", n=1200)
    assert (rows, str(rows)) == ("1,200 rows", "1,200个样本")
    assert str(joined(quoted("abc"))) == "“a”、“b”和“c”"
    assert str(paragraph(Message("It is queued."), Message("It is running."))) == (
        "任务正在排队。任务正在运行。"
    )
    count = messages.from_json(messages.to_json(Message("Members", "count")))
    assert (count, str(count), tr("Members")) == ("Members", "成员数", "成员")
    assert str(messages.from_data({"template": "", "values": {}})) == ""


def test_a_visitors_language_stays_in_their_thread():
    def greeting(code):
        languages.of_visitor.set(code)
        return tr("Start")

    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(greeting, ["zh", "en"] * 20)) == ["开始", "Start"] * 20
    assert tr("Start") == "Start"


def test_an_unknown_language_is_refused():
    with pytest.raises(InputError, match="must be en or zh; got “fr”"):
        set_language("fr")


def test_lines_break_between_characters_but_not_inside_names_or_before_a_stop():
    text = "可选：random-forest、“年龄”。默认为 weighted vote。"
    lines = wrapped(text, 14)
    assert lines == ["可选：", "random-forest、", "“年龄”。默认为", "weighted", "vote。"]
    assert max(map(width_of, wrapped("x" * 50 + "集成" * 20, 10, 20))) == 20
