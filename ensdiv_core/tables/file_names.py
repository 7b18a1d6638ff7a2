"""The model that a file of predictions belongs to, from its name and its folders.

The order in which the files are given plays no part.
"""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePosixPath

from ensdiv_core.errors import InputError
from ensdiv_core.tables.predicted import bare_name
from ensdiv_core.words import letters_of

_EXTENSIONS = re.compile(r"(\.[a-z]\w*)+$", re.I)
_COPY_NUMBER = re.compile(r"\s*\(\d+\)$")
"""A browser adds one to a download whose name is taken."""


def model_names(paths: Sequence[str], known: Sequence[str] = ()) -> list[str]:
    """Name each file's model, so that lgb_oof.csv and lgb/oof.csv both give lgb.

    A file whose path names one of the `known` models is that model's, whatever files come with it.
    """
    names = [_own_name(path, paths) for path in paths]
    names = [
        name if names.count(name) == 1 else _with_whole_stem(path, paths)
        for name, path in zip(names, paths, strict=True)
    ]
    for at, path in enumerate(paths):
        if (model := _known_model(path, known)) and model not in names:
            names[at] = model
    for at, name in enumerate(names):
        if (first := names.index(name)) < at:
            raise InputError(
                "Nothing says which model {first_file} is of, and which {second_file}. Name "
                "each file after its model, or put it in a folder with the model's name.",
                first_file=paths[first],
                second_file=paths[at],
            )
    return names


def without_a_model(file_names: Sequence[str]) -> list[int]:
    """Return the positions of the files that their names alone do not tell apart."""
    names = [letters_of(_bare_stem(name)) for name in file_names]
    return [at for at, name in enumerate(names) if names.count(name) > 1]


def _stem(path: str) -> str:
    return _EXTENSIONS.sub("", PurePosixPath(path).name)


def _bare_stem(path: str) -> str:
    return bare_name(_COPY_NUMBER.sub("", _stem(path)))


def _folders(path: str) -> list[str]:
    """Give the folders that could name a model, from the outside in."""
    return [name for name in map(bare_name, PurePosixPath(path).parent.parts) if name.strip("/")]


def _own_name(path: str, paths: Sequence[str]) -> str:
    """Give the file's own name if that is enough, and else the folders that set it apart."""
    stem, counts = _bare_stem(path), Counter(map(_bare_stem, paths))
    if stem and counts[stem] == 1:
        return stem
    folders = _telling_folders(path, paths)
    has_its_own_folder = [_folders(other) for other in paths].count(_folders(path)) == 1
    parts = folders if folders and has_its_own_folder else [*folders, stem]
    return "/".join(filter(None, parts)) or _stem(path)


def _telling_folders(path: str, paths: Sequence[str]) -> list[str]:
    """Give a file's folders, but for those that all files of the same name lie in."""
    rivals = [other for other in paths if _bare_stem(other) == _bare_stem(path)]
    if len(rivals) == 1:
        rivals = list(paths)
    shared = set.intersection(*(set(_folders(rival)) for rival in rivals))
    return [folder for folder in _folders(path) if folder not in shared]


def _with_whole_stem(path: str, paths: Sequence[str]) -> str:
    """Give a longer name, which tells apart files such as rf_pred.csv and rf_proba.csv."""
    return "/".join([*_telling_folders(path, paths), _stem(path)])


def _known_model(path: str, known: Sequence[str]) -> str | None:
    """Give the model whose whole name is in the path. Of several, the one nearest to the file."""
    parts = [letters_of(part) for part in (*_folders(path), _bare_stem(path))]
    depths = {part: depth for depth, part in enumerate(parts)}
    fits = {}
    for model in known:
        wanted = [letters_of(part) for part in model.split("/")]
        if all(part in depths for part in wanted):
            fits[model] = sorted((depths[part] for part in wanted), reverse=True)
    return max(fits, key=fits.__getitem__, default=None)
