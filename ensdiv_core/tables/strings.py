"""What a column of strings holds: words, or only something that identifies its row."""

import re
from collections import Counter

import pandas as pd
import regex

from ensdiv_core.tables.roles import words_of
from ensdiv_core.tables.values import MOSTLY

# Thai, Lao, Tibetan, Burmese, Khmer, kana and Chinese leave no space between words. Korean does,
# but joins so many endings to a word that its syllables serve better too.
UNSPACED = (
    "\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
    "\U00020000-\U0003ffff"
)
_SIGNS = r"\x00-/:-@\[-`{-\xbf" "\u060c\u061f\u0964\u2000-\u303f\uff00-\uff20\U0001f000-\U0001faff"
# A letter is whatever is nothing else, since Python's \w would cut Hindi words at their vowels.
LETTER = rf"[^\s{_SIGNS}{UNSPACED}]"
TOKEN = rf"{LETTER}+|\S"
"""A word, or else one sign, emoji or character of a script that has no spaces."""
_WORD = re.compile(rf"{LETTER}+(?:['’]{LETTER}+)?")
_TWO_CHARACTERS = re.compile(rf"(?=([{UNSPACED}]{{2}}))")

_E_MAIL = re.compile(r"(.{0,60}<)?[^@\s]+@[^@\s]+\.\w+>?")
_LETTERS_ONLY = regex.compile(rf"(?<![\w-])(?:(?![{UNSPACED}])[\p{{L}}\p{{M}}]){{2,}}+(?![\w-]*\d)")
_IN_A_SENTENCE = re.compile(rf"[{UNSPACED}]{{2}}")
_NAME_WORD = r"\p{L}[\p{L}\p{M}'’.-]*"
_MAY_BE_A_NAME = regex.compile(rf"{_NAME_WORD}(?:,? [(\"]?{_NAME_WORD}[)\"]?){{0,7}}")
_PLAIN_NAME = regex.compile(r"\p{Lu}[\p{L}'’-]+,? (?:\p{Lu}\. )?\p{Lu}[\p{L}'’-]+")
_PART_OF_A_NAME = re.compile(
    r"(first|last|sur|given|family|middle|fore|nick|full|user)names?|姓名?"
)
_OF_A_PERSON = re.compile(
    r"(agent|applicant|author|billing|buyer|client|contact|customer|doctor|driver|employee|guest"
    r"|manager|member|owner|passenger|patient|person|player|recipient|reviewer|seller|sender"
    r"|shipping|student|teacher|user|客户|患者|用户)?(names?|名字|姓名)?"
)
_OF_A_THING = re.compile(r"product|item|title|job|brand|model|desc|summary|subject|review|text")
_WORDS_IN_A_NAME = 4.5
"""On average, names have no more words than this, with their titles. Products' names often do."""


def sample_of(column: pd.Series) -> list[str]:
    """Give enough of a column's different values to judge it by."""
    values = column.dropna().drop_duplicates().astype("str")
    return values.sample(min(len(values), 500), random_state=0).tolist()


def mean_tokens(values: list[str]) -> float:
    return sum(len(re.findall(TOKEN, value)) for value in values) / max(1, len(values))


def words_in(text: str) -> list[str]:
    """Give the different words that a reason can name, as they are typed.

    In a script with no spaces, every two neighbouring characters count as a word.
    """
    return list(dict.fromkeys([*_WORD.findall(text), *_TWO_CHARACTERS.findall(text)]))


def have_words(values: list[str]) -> bool:
    """Say whether they are made of several words, as sentences, tags and paths are.

    Outside a sentence, a word that nearly all of them have does not count: it starts a code.
    """
    by_value = [{*_LETTERS_ONLY.findall(value), *_IN_A_SENTENCE.findall(value)} for value in values]
    n_values_with = Counter(word for words in by_value for word in words)
    everywhere = {word for word, n in n_values_with.items() if n >= MOSTLY * len(values)}
    n_with_words = sum(
        len(words - everywhere) >= 2 or (len(words) >= 3 and value.count(" ") >= 3)
        for value, words in zip(values, by_value, strict=True)
    )
    return n_with_words >= len(values) / 3


def are_e_mail_addresses(values: list[str]) -> bool:
    return _mostly(_E_MAIL, values)


def are_names_of_people(heading: str, values: list[str], hardly_repeat: bool) -> bool:
    """Say whether a column of many different `values` names people.

    The less its `heading` says, the more the values must look like names. This can err: two
    capitalised words that never repeat pass for a name.
    """
    letters = "".join(words_of(heading))
    if _PART_OF_A_NAME.fullmatch(letters):
        return True
    if letters and _OF_A_PERSON.fullmatch(letters):
        n_words = pd.Series(values).str.split().str.len().mean()
        return n_words <= _WORDS_IN_A_NAME and _mostly(_MAY_BE_A_NAME, values)
    return hardly_repeat and not _OF_A_THING.search(letters) and _mostly(_PLAIN_NAME, values)


def _mostly(pattern: re.Pattern[str] | regex.Pattern[str], values: list[str]) -> bool:
    return sum(bool(pattern.fullmatch(value)) for value in values) >= MOSTLY * len(values)
