"""Small files to read."""

import csv
import io
import re
import tempfile
import zipfile
from pathlib import Path

import openpyxl
import pyreadstat
from scipy.io import savemat

from ensdiv_core import read_table


def read(data, **options):
    return read_table(io.BytesIO(data.encode() if isinstance(data, str) else data), **options)


def column_of(cells, **options):
    rows = [[cell, "ab"[n % 2]] for n, cell in enumerate(cells)]
    text = io.StringIO()
    csv.writer(text).writerows([["x", "class"], *rows])
    table = read(text.getvalue(), **options)
    return table.column("x"), table.frame["x"]


def written(write):
    write(file := io.BytesIO())
    return file.getvalue()


def zipped(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return file.getvalue()


def statistics_file(variant, frame, **declared):
    with tempfile.TemporaryDirectory() as folder:
        getattr(pyreadstat, f"write_{variant}")(frame, path := Path(folder) / "table", **declared)
        return path.read_bytes()


def matlab_file(**variables):
    return written(lambda file: savemat(file, variables, do_compression=True))


def workbook(change=lambda book: None, **sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    change(book)
    book.save(file)
    return file.getvalue()


def with_formats(**formats):
    """For `workbook`: a number format for each column, by its letter."""

    def change(book):
        for letter, form in formats.items():
            for cell in book.worksheets[0][letter]:
                cell.number_format = form

    return change


def edited(data, part, changes):
    """A workbook with patterns replaced in the XML of each part whose name holds `part`."""
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file, "w") as new:
        for name in old.namelist():
            xml = old.read(name).decode()
            for pattern, replacement in changes.items() if part in name else ():
                xml = re.sub(pattern, replacement, xml)
            new.writestr(name, xml)
    return file.getvalue()
