"""Turn the finished English of earlier stores and model files back into messages.

Only their migrations call this. A sentence is rebuilt if a template below, filled with the numbers
and names that the sentence holds, gives the very same English. Anything else stays as written.
"""

import re
from contextlib import suppress
from string import Formatter
from typing import Any

from ensdiv_core.messages import Message, joined, paragraph, with_commas

_DIGITS = r"-?[\d,.]+(?:e[-+]\d+)?%?"
_LONGEST = 1000  # A model file is not trusted, and matching a long text could take long.


class _Term(str):
    """The pattern of a value in our own words, such as a score's name. Others are users' text."""


class _Terms(str):
    """The pattern of a list of such values."""


# In the templates below, each value says what may stand in its place.
_NUMBER = 0  # Any number. The others are patterns, but a template must be able to format this one.
_NAME = ".+?"  # A user's text, which stays as it is.
_TERM, _TERMS = _Term("[^{}]+?"), _Terms("[^{}]+?")
_FILE = r".+?\.[A-Za-z]\w+"
_PRESET = _Terms(r"(?:recommended|published), (?:pareto|weighted)(?:, [\d,]+ columns?)?")
_PARAMETER = _Term(r"alpha|beta|rho|ants|iterations|subset size|[a-z]+_[a-z_]+")
_GOAL = _Term("(?:The aim|The least|A recall|A precision|To act)[^{}]+?")  # untranslated
_LEADER = {"method": _TERM, "score": _TERM, "table": _NAME, "value": _NUMBER}
_RANKED = {
    "n_tables": _NUMBER,
    "method": _TERM,
    "score": _TERM,
    "rank": _NUMBER,
    "n_methods": _NUMBER,
}

_PHRASES = (
    Message("{method} ({parameter} = {value})", method=_TERM, parameter=_TERM, value=_NAME),
    Message("held-out {score}", score=_TERM),
    Message("optimistic {score}", score=_TERM),
    Message("F1 for “{name}”", name=_NAME),
    Message("A team of {size}", size=_NUMBER),
    Message("A team of {size} on {n:# column|# columns}", size=_NUMBER, n=_NUMBER),
    Message("{n:# column|# columns}", n=_NUMBER),
    Message("{goal}; but the cut-off is set by hand", goal=_GOAL),
    Message("The aim, which is {aim}", aim=_TERM),
    Message(
        "The least cost, where a miss costs {miss} and a false alarm {false_alarm}",
        miss=_NAME,
        false_alarm=_NAME,
    ),
    Message("A recall of {share:.1%}", share=_NUMBER),
    Message("A precision of {share:.1%}", share=_NUMBER),
    Message("To act on {percent:.3g}% of the rows", percent=_NUMBER),
    Message(
        "A row is flagged as “{name}” if its probability is {percent:.3g}% or more.",
        name=_NAME,
        percent=_NUMBER,
    ),
    Message("No row is flagged as “{name}”.", name=_NAME),
    Message("Every row is flagged as “{name}”.", name=_NAME),
)
_NAME_BY_KIND = {
    "search": Message("{file}: {settings}", file=_NAME, settings=_PRESET),
    "training": Message("{file}: classifiers", file=_FILE),
    "refit": Message("{file}: model of {members}", file=_FILE, members=_TERMS),
    "importance": Message("{file}: importance for {members}", file=_FILE, members=_TERMS),
    "comparison": Message("{tables}, by {parameter}", tables=_NAME, parameter=_PARAMETER),
    "matching": Message("{items} and {last}", items=_FILE, last=_FILE),
}
_SENTENCES = (
    # What a search, a comparison, a matching or another run found.
    Message("{team} has {score:.1%} held-out {aim}", team=_TERM, score=_NUMBER, aim=_TERM),
    Message("{score:.1%} held out, with a team of {size}", score=_NUMBER, size=_NUMBER),
    Message(
        "{score:.1%} held-out {aim}, with a team of {size}", score=_NUMBER, aim=_TERM, size=_NUMBER
    ),
    Message("{method} has the highest {score} on {table}: {value:.1%}.", **_LEADER),
    Message("{method} shares the highest {score} on {table}: {value:.1%}.", **_LEADER),
    Message(
        "Over {n_tables} tables, {method} has the best mean rank in {score}: {rank:.1f} of "
        "{n_methods}.",
        **_RANKED,
    ),
    Message(
        "Over {n_tables} tables, {method} shares the best mean rank in {score}: {rank:.1f} of "
        "{n_methods}.",
        **_RANKED,
    ),
    Message("It is clearly ahead of {methods}, given how many were compared.", methods=_TERMS),
    Message(
        "It is clearly ahead of {methods}, allowing for the number of methods.", methods=_TERMS
    ),
    Message("It is clearly ahead of {methods}.", methods=_TERMS),
    Message("Its lead could be chance, given how many were compared."),
    Message("Its lead could be chance."),
    Message("No lead is clear of chance, allowing for the number of methods."),
    Message("No lead is clear of chance."),
    Message("The tables are too few to show that this is more than chance."),
    Message("No fold has been finished by every method."),
    Message("{n:# match is|# matches are} found.", n=_NUMBER),
    Message(
        "{n:# match is|# matches are} found, {n_listed:,} of them by your list alone.",
        n=_NUMBER,
        n_listed=_NUMBER,
    ),
    Message(
        "Held out, F1 is {f1:.1%}: precision {precision:.1%} and recall {recall:.1%}.",
        f1=_NUMBER,
        precision=_NUMBER,
        recall=_NUMBER,
    ),
    Message("Held out, recall is {recall:.1%}.", recall=_NUMBER),
    Message("A list of only some matches cannot tell the precision."),
    Message("The list holds only some of the matches, so ensdiv cannot tell the precision."),
    Message("Out-of-fold predictions for {n:# row|# rows}", n=_NUMBER),
    Message("A model of {size:.2g} MB", size=_NUMBER),
    Message("No single feature clearly matters to the model on these rows."),
    Message(
        "The model relies most on {names}. Of {n_features:# feature|# features}, "
        "{n_clear:# clearly matters|# clearly matter}.",
        names=_NAME,
        n_features=_NUMBER,
        n_clear=_NUMBER,
    ),
    # Why a run ended.
    Message("Its worker process ended with status {status}.", status=_NUMBER),
    Message("It reached this server's limit of {n:# minute|# minutes}.", n=_NUMBER),
    # What was noticed about a table.
    Message(
        "These classes have too few rows to be in every fold: {classes}. They are kept, but their "
        "scores mean little. For reliable scores, merge them or add rows.",
        classes=_NAME,
    ),
    Message(
        "Always predicting “{name}” is right on {share:.1%} of the rows, so accuracy says little "
        "here. Aim at balanced accuracy or F1.",
        name=_NAME,
        share=_NUMBER,
    ),
    Message(
        "“{first}” and “{second}” are kept as two classes. If they are the same class, correct the "
        "file.",
        first=_NAME,
        second=_NAME,
    ),
    Message(
        "“{name}”, in {n:# row|# rows}, is kept as a class. If it means that the label is missing, "
        "empty those cells.",
        name=_NAME,
        n=_NUMBER,
    ),
    Message(
        "“{column}” follows the order of the classes, and would leak them. It is left out.",
        column=_NAME,
    ),
    Message(
        "“{column}” gives the label away on its own. If it is not known before the label is, that "
        "is a leak, so leave it out.",
        column=_NAME,
    ),
    Message(
        "“{column}” looks like an id, and its values repeat. If rows with the same id belong "
        "together, make folds by it.",
        column=_NAME,
    ),
    Message("{n:# row repeats|# rows repeat} the features of another row.", n=_NUMBER),
    Message("Copies are kept in one fold, so that no model is tested on a copy of a training row."),
    Message("Copies can fall in different folds, which makes scores look too good."),
    Message("Rows left out because they have no label: {n:,}.", n=_NUMBER),
    Message("Rows left out because they have no time: {n:,}.", n=_NUMBER),
    Message("If a word such as “None” is a class, make the label a category."),
)
_DECISION = Message("{goal}. {decision}", goal=_GOAL, decision=_Term("(?:Each|Every|No|A) row .+"))


def rebuilt(text: str) -> str:
    """Rebuild a text's sentences from its start, for as long as they are known."""
    for end in re.finditer(r"(?<=\.) |\Z", text[:_LONGEST]):
        if first := _filled(text[: end.start()], *_SENTENCES):
            rest = text[end.end() :]
            return paragraph(first, rebuilt(rest)) if rest else first
    return text


def rebuilt_name(name: str, kind: str) -> str:
    """Rebuild a name of the form that ensdiv gave to this kind of run. Any other is a user's."""
    return _filled(name, _NAME_BY_KIND[kind]) or name


def rebuilt_decision(text: str) -> str:
    """Rebuild a model's goal, and the sentence on how it decides."""
    return _filled(text, _DECISION) or text


def _filled(text: str, *examples: Message) -> Message | None:
    for example in examples if len(text) < _LONGEST else ():
        if found := re.fullmatch(_pattern(example), text):
            with suppress(ValueError):  # What looked like a number is none.
                values = {name: _value(found[name], kind) for name, kind in example.values.items()}
                if (message := Message(example.template, **values)) == text:  # untranslated
                    return message
    return None


def _pattern(example: Message) -> str:
    pattern = ""
    for words, name, spec, _ in Formatter().parse(example.template):
        pattern += re.escape(words)
        if name is None:
            continue
        kind = example.values[name]
        pattern += f"(?P<{name}>{kind if isinstance(kind, str) else _DIGITS})"
        if spec and "|" in spec:
            forms = (re.escape(form.removeprefix("#")) for form in spec.split("|"))
            pattern += f"(?:{'|'.join(forms)})"
    return pattern


def _value(written: str, kind: object) -> Any:
    if isinstance(kind, _Terms):
        terms = map(_term, re.split(", | and ", written))
        return joined(terms) if " and " in written else with_commas(terms)
    if isinstance(kind, str):
        return _term(written) if isinstance(kind, _Term) else written
    if written.endswith("%"):
        return float(written.removesuffix("%")) / 100
    number = float(written.replace(",", ""))
    return int(number) if number.is_integer() else number


def _term(words: str) -> str:
    """A term that no template explains is its own template, which a catalogue may know."""
    if phrase := _filled(words, *_PHRASES):
        return phrase
    return words if "{" in words or "}" in words else Message(words)  # untranslated
