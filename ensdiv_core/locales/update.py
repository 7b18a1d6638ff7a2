"""Bring each catalogue up to date with the source. Run it in a checkout, with `make messages`."""

import ast
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog, pofile

from ensdiv_core.languages import ENGLISH, LANGUAGES, catalogue_path

ROOT = Path(__file__).parents[2]
SOURCES = sorted([ROOT / "app.py", *ROOT.glob("pages/**/*.py"), *ROOT.glob("ensdiv_core/**/*.py")])
_WRITERS = ("Message", "tr", "InputError")


def templates_in(source: str) -> Iterator[tuple[str, str | None]]:
    """Yield each template and its context. Babel's own extractor misses calls in f-strings."""
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        texts = [str(each.value) for each in call.args if isinstance(each, ast.Constant)]
        if getattr(call.func, "id", "") in _WRITERS and texts:
            yield texts[0], texts[1] if len(texts) > 1 else None


def extract() -> Catalog:
    """Give every template of the source, with the files that use it."""
    templates = Catalog(project="ensdiv")
    for path in SOURCES:
        for template, context in templates_in(path.read_text(encoding="utf-8")):
            place = path.relative_to(ROOT).as_posix()
            templates.add(template, locations=[(place, 0)], context=context)
    return templates


def update(code: str, templates: Catalog) -> None:
    """Add new templates and drop unused ones. A reworded one keeps its translation, as fuzzy."""
    path = catalogue_path(code)
    if path.exists():
        with path.open("rb") as file:
            catalogue = pofile.read_po(file)
    else:
        catalogue = Catalog(LANGUAGES[code].tag.replace("-", "_"), project="ensdiv", fuzzy=False)
    catalogue.update(templates, update_creation_date=False)
    for message in catalogue:
        message.flags &= {"fuzzy"}  # Babel takes our templates for Python's, whose rules differ.
    with path.open("wb") as file:
        pofile.write_po(file, catalogue, width=0, ignore_obsolete=True, include_lineno=False)
    n_open = sum(message.fuzzy or not message.string for message in catalogue if message.id)
    print(f"{path.relative_to(ROOT)}: {n_open} to translate")


if __name__ == "__main__":
    for language in sorted(LANGUAGES.keys() - {ENGLISH}):
        update(language, extract())
