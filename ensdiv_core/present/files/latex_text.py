"""Any text as LaTeX that prints it as typed, and what is needed to compile that."""

import unicodedata

import regex

from ensdiv_core.messages import Message

_COMMANDS = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    "'": r"\textquotesingle{}",
    '"': r"\texttt{\char34}",  # Of the default fonts, only the typewriter has a straight one.
    # A line break or a rule would take these for its own argument.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "–": r"\textendash{}",
    "—": r"\textemdash{}",
    "…": r"\dots{}",
    "“": r"\textquotedblleft{}",
    "”": r"\textquotedblright{}",
    "‘": r"\textquoteleft{}",
    "’": r"\textquoteright{}",
    "€": r"\texteuro{}",
    "‰": r"\textperthousand{}",
    "•": r"\textbullet{}",
    "†": r"\dag{}",
    "‡": r"\ddag{}",
}
_GREEK = (  # untranslated
    "α alpha β beta γ gamma δ delta ε varepsilon ζ zeta η eta θ theta κ kappa λ lambda μ mu ν nu "
    "ξ xi π pi ρ rho σ sigma τ tau φ varphi χ chi ψ psi ω omega Δ Delta Σ Sigma Ω Omega"
)
_SIGNS = (  # untranslated
    "± pm × times ÷ div · cdot ≥ geq ≤ leq ≠ neq ≈ approx ∞ infty √ surd µ mu → rightarrow "
    "← leftarrow ↑ uparrow ↓ downarrow ● bullet ○ circ"
)
_NAMES = f"{_GREEK} {_SIGNS}".split()
_MATH = {sign: f"\\{name}" for sign, name in zip(_NAMES[::2], _NAMES[1::2], strict=True)}
_MATH |= {"−": "-", "°": r"^\circ", "²": "^2", "³": "^3"}
_REPLACEMENTS = _COMMANDS | {sign: f"${formula}$" for sign, formula in _MATH.items()}

_PIECE = regex.compile(
    r"(?P<word>\p{Greek}{2,}|(?<=\w)'(?=\w))"  # A Greek word, and an apostrophe, stay as typed.
    r"|(?P<minus>(?<![^\s(=])-(?=\.?\d))"
    r"|(?P<ligature>-(?=[-–—])|,(?=,))"
    r"|."
)
# Control characters, and marks that take no room. The joiners belong to some scripts' spelling.
_INVISIBLE = regex.compile(r"(?![\u200c\u200d])[\p{Cc}\p{Cf}\p{Cs}]")
_ADVICE_BY_LETTERS = {
    r"[\p{Hiragana}\p{Katakana}]": Message(
        "Some text is in Japanese: use LuaLaTeX, with {package}.", package=r"\usepackage{luatexja}"
    ),
    r"\p{Hangul}": Message(
        "Some text is in Korean: use XeLaTeX, with {package}.", package=r"\usepackage{kotex}"
    ),
    r"\p{Han}": Message(
        "Some text is in Chinese: use XeLaTeX, with {package} or {other_package}.",
        package=r"\usepackage{xeCJK}",
        other_package=r"\usepackage{ctex}",
    ),
    # pdfLaTeX knows Latin-1 and Latin Extended-A, but for these letters.
    r"[^\x00-\u017e]|[ĦħĸĿŀŉŦŧ]": Message(
        "pdfLaTeX lacks some of these letters: use XeLaTeX, with {package} and a {font} that has "
        "them.",
        package=r"\usepackage{fontspec}",
        font=r"\setmainfont",
    ),
    r"[^\x00-\x7f]": Message(
        "The accented letters need {package}.", package=r"\usepackage[T1]{fontenc}"
    ),
}


def escaped(text: str) -> str:
    """Give LaTeX that prints `text` on one line. Letters of other scripts stay as they are."""
    one_line = " ".join(unicodedata.normalize("NFC", str(text)).split())
    source = _PIECE.sub(_replaced, _INVISIBLE.sub("", one_line))
    if regex.search(r"\p{Han}", source):  # xeCJK spaces these marks as Chinese, but not commands.
        return source.replace(_COMMANDS["“"], "“").replace(_COMMANDS["”"], "”")
    return source


def _replaced(piece: regex.Match[str]) -> str:
    if piece["word"]:
        return piece[0]
    if piece["minus"]:
        return _REPLACEMENTS["−"]
    if piece["ligature"]:
        return piece[0] + r"\kern0pt{}"  # LuaLaTeX would join the two across empty braces.
    return _REPLACEMENTS.get(piece[0], piece[0])


def needs(source: str) -> Message | None:
    """Say what the letters in `source` need, if plain pdfLaTeX will not do."""
    for letters, advice in _ADVICE_BY_LETTERS.items():
        if regex.search(letters, source):
            return advice
    return None
