"""A reader for the part of Universal Binary JSON (ubjson.org) in which XGBoost saves a model."""

import io
import struct
from typing import Any

import numpy as np

_NUMBERS = {
    marker.encode(): struct.Struct(f">{code}")
    for marker, code in zip("iUIlLdD", "bBhiqfd", strict=True)
}
_CONSTANTS = {b"Z": None, b"T": True, b"F": False}


def loads(data: bytes) -> Any:
    """Read a whole document. An array of one type of number becomes a NumPy array."""
    stream = io.BytesIO(data)
    document = _value(stream, stream.read(1))
    if stream.read(1):
        raise ValueError("The document goes on after its end.")  # untranslated
    return document


def _value(stream: io.BytesIO, marker: bytes) -> Any:
    if number := _NUMBERS.get(marker):
        return number.unpack(stream.read(number.size))[0]
    if marker == b"S":
        return _text(stream, stream.read(1))
    if marker == b"[":
        return _array(stream)
    if marker == b"{":
        return _object(stream)
    return _CONSTANTS[marker]


def _length(stream: io.BytesIO, marker: bytes) -> int:
    # XGBoost reads every length as 64 bits, so a shorter one would mean something else to it.
    if marker != b"L" or (length := _value(stream, marker)) < 0:
        raise ValueError("A length is not valid.")  # untranslated
    return length


def _text(stream: io.BytesIO, marker: bytes) -> str:
    return stream.read(_length(stream, marker)).decode()


def _array(stream: io.BytesIO) -> list[Any] | np.ndarray:
    marker, number = stream.read(1), None
    if marker == b"$":
        number, marker = _NUMBERS[stream.read(1)], stream.read(1)
    if marker != b"#":
        raise ValueError("An array does not give its length.")  # untranslated
    length = _length(stream, stream.read(1))
    if number:
        return np.frombuffer(stream.read(length * number.size), number.format, length)
    return [_value(stream, stream.read(1)) for _ in range(length)]


def _object(stream: io.BytesIO) -> dict[str, Any]:
    members = {}
    while (marker := stream.read(1)) != b"}":
        key = _text(stream, marker)
        if key in members:
            raise ValueError("A key is given twice.")  # untranslated
        members[key] = _value(stream, stream.read(1))
    return members
