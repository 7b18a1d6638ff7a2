"""From a file's bytes to text."""

import codecs
import re
from contextlib import suppress
from itertools import filterfalse, islice
from typing import NamedTuple

import charset_normalizer

from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message, either, paragraph

# Big5, Shift-JIS and EUC-KR are taken as Windows writes them, with the characters that it adds.
ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "gb18030": "GBK",
    "cp1252": "Windows-1252",
    "cp950": "Big5",
    "cp932": "Shift-JIS",
    "cp949": "EUC-KR",
    "cp1250": "Windows-1250",
    "cp1251": "Windows-1251",
}
FORMS = Message(
    "Choose a table: CSV, Excel, Parquet, JSON, SPSS, Stata, SAS, MATLAB, ARFF or LIBSVM."
)
# GB2312 holds GBK's common characters. All of GBK would also fit most German or Spanish text.
_USUAL = ("gb2312", "cp1252")
_LETTER = r"[A-Za-z\x80-\U0010ffff]"
_WORDS_SHOWN, _LONGEST_WORD = 4, 16
_BYTES_SHOWN_FROM = 65_536

Readings = dict[str, tuple[str, ...]]
"""By encoding, a file's first words as that encoding reads them."""


class Text(NamedTuple):
    data: bytes
    """UTF-8, with line feeds for line ends."""
    encoding: str
    """What the file itself is in."""
    words: tuple[str, ...]
    """If that is not Unicode, a few words by which a reader can tell whether it is right."""
    readings: Readings
    """In that case, the same under each of the usual encodings."""


def is_unicode(encoding: str) -> bool:
    return codecs.lookup(encoding).name.startswith("utf")


def decode(data: bytes, encoding: str | None, likely: str | None = None) -> Text:
    """Give a file as UTF-8. `likely` is the encoding of a file that this one should resemble."""
    encoding = encoding or _detect(data, likely)
    try:
        text = data.decode(encoding)
    except (LookupError, UnicodeError) as error:
        problem = Message(
            "The file cannot be read as {encoding}. Choose another encoding.",
            encoding=ENCODINGS.get(encoding, encoding),
        )
        raise InputError(with_choices(problem, readings(data))) from error
    if "\0" in text:
        raise InputError(
            paragraph(
                Message(
                    "The file is not text, since it holds zero bytes. If it is UTF-16, choose the "
                    "encoding utf_16_le."
                ),
                FORMS,
            )
        )
    text = text.lstrip("\ufeff").rstrip("\x1a")
    if not text or text.isspace():
        raise InputError("The file is empty. Choose a table with a row for each example.")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if is_unicode(encoding):
        return Text(text.encode(), encoding, (), {})
    return Text(text.encode(), encoding, _telling_words(text), readings(data))


def readings(data: bytes) -> Readings:
    """Give the first words under each usual encoding that can read them, for the user to pick.

    There are none for a file that is valid UTF-8, or that has zero bytes, as UTF-16 does.

    Valid bytes do not prove an encoding: Cyrillic can pass for Windows-1252, and “Größe” for GBK.
    """
    try:
        data.decode()
        return {}
    except UnicodeDecodeError as error:
        first_odd_byte = error.start
    line_start = max(data.rfind(line_end, 0, first_odd_byte) for line_end in b"\r\n") + 1
    sample = data[line_start : first_odd_byte + _BYTES_SHOWN_FROM]
    by_encoding: Readings = {}
    for encoding in () if b"\0" in sample else filterfalse(is_unicode, ENCODINGS):
        with suppress(UnicodeError):
            # Unlike `bytes.decode`, this allows the sample to end within a character.
            by_encoding[encoding] = _telling_words(
                codecs.getincrementaldecoder(encoding)().decode(sample)
            )
    return by_encoding


def with_choices(message: Message, choices: Readings) -> Message:
    """Add a line to a message for each encoding, with the flag that picks it."""
    for encoding, words in choices.items():
        message = Message(
            "{message}\n  {flag} ({encoding}): {words}",
            message=message,
            flag=f"--encoding {encoding}",
            encoding=ENCODINGS[encoding],
            words=words,
        )
    return message


def _detect(data: bytes, likely: str | None) -> str:
    others = _USUAL if likely is None or is_unicode(likely) else [codecs.lookup(likely).name]
    candidates = ["utf_8", "utf_16", *others]
    # The library rates a sample by how much it looks like prose, which a table does not. With a
    # sample of one byte, all that counts is whether the bytes are valid in an encoding.
    match = charset_normalizer.from_bytes(
        _opening(data), steps=1, chunk_size=1, cp_isolation=candidates, preemptive_behaviour=False
    ).best()
    if match is None:
        raise _not_text(data, candidates)
    return _widened(match.encoding)


def _opening(data: bytes) -> bytes:
    """Give the file up to its first few words beyond ASCII, so that no rare character decides."""
    if not data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        words = set()
        for word in islice(re.finditer(rb"[\x80-\xff][@-\xff]*", data), 1000):
            words.add(word[0])
            if len(words) == _WORDS_SHOWN:
                return data[: word.end()]
    return data


def _widened(encoding: str) -> str:
    return "gb18030" if encoding == "gb2312" else encoding


def _not_text(data: bytes, encodings: list[str]) -> InputError:
    names = either([ENCODINGS.get(_widened(name), name) for name in encodings])
    if choices := readings(data):
        problem = Message(
            "The file is not text in {encodings}. Choose the encoding under which its first words "
            "look right.",
            encodings=names,
        )
        return InputError(with_choices(problem, choices))
    return InputError(
        paragraph(
            Message(
                "The file is not text in {encodings}. If it is text, choose its encoding.",
                encodings=names,
            ),
            FORMS,
        )
    )


def _telling_words(text: str) -> tuple[str, ...]:
    """Give words with a character beyond ASCII, since only those differ between encodings."""
    words: dict[str, None] = {}
    for match in islice(re.finditer(r"[^\x00-\x7f]+", text), 100):
        start = match.start()
        before = re.findall(f"{_LETTER}*\\Z", text[max(0, start - _LONGEST_WORD) : start])[0]
        after = re.findall(f"{_LETTER}*", text[start : start + _LONGEST_WORD])[0]
        words[before + after] = None
    return tuple(words)[:_WORDS_SHOWN]
