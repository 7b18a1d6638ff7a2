"""Make users' text safe to show, or to paste into a terminal."""

import os
import re
import sys

# One sign stands for one code, so that the columns of a table stay in line.
_PICTURES = {code: 0x2400 + code for code in range(0x20) if chr(code) not in "\t\n"}
_DIRECTION_OVERRIDES = [*range(0x202A, 0x202F), *range(0x2066, 0x206A)]
_UNPICTURED = dict.fromkeys([*range(0x80, 0xA0), *_DIRECTION_OVERRIDES], 0xFFFD)
_STAND_INS = _PICTURES | {0x7F: 0x2421} | _UNPICTURED

# Python gives these for the bytes of a file's name that are not text.
_RAW_BYTES = range(0xDC80, 0xDD00)
_NOT_PASTEABLE = re.compile(f"[\t\n{''.join(map(chr, [*_STAND_INS, *_RAW_BYTES]))}]+")
# `shlex.quote` writes a quote as "'", and all else that is unusual between single quotes.
_QUOTED = re.compile(r""""'"|'[^']*'""")


def harmless(text: str) -> str:
    """Put a visible sign, such as ␛, for each code that would command a terminal."""
    return str(text).replace("\r\n", "\n").translate(_STAND_INS)


def pasteable(command: str) -> str:
    r"""Write each control code of a quoted command as an escape, such as $'\x1b'.

    The command still does the same in bash and zsh. cmd.exe has no such escapes, so on Windows
    the codes become visible signs.
    """
    if sys.platform == "win32":
        return harmless(command)
    return _QUOTED.sub(lambda quoted: _NOT_PASTEABLE.sub(_escaped, quoted[0]), command)


def _escaped(codes: re.Match[str]) -> str:
    """Close the single quotes, give the codes' bytes, and open the quotes again."""
    escapes = "".join(f"\\x{byte:02x}" for byte in os.fsencode(codes[0]))
    return f"'$'{escapes}''"
