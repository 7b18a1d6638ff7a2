"""Files that are not read. Each is refused by the name of its format, with a way on."""

import re

from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message, paragraph
from ensdiv_core.tables.encoding import FORMS

_AS_CSV = Message("Save the table as CSV, and open that file.")
_FROM_SPREADSHEET = Message("Open it in a spreadsheet program, and save it as .xlsx or CSV.")
_PICKLE = Message("The file is a Python pickle, which is never opened, since it could run code.")

# By how the file's bytes start.
_BINARY = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*": paragraph(
        Message("The file is a picture."), FORMS
    ),
    rb"%PDF": Message(
        "The file is a PDF document. Copy its table into a spreadsheet, and save it as CSV."
    ),
    rb"MATLAB 7\.3 MAT-file": Message(
        "The MATLAB file is of version 7.3, which is HDF5 and is not read. In MATLAB, save it "
        "again with save('table.mat', 'X', 'Y', '-v7')."
    ),
    rb"\0{12}\xc2\xea\x81\x63": Message(
        "The file is a SAS catalog of formats, and holds no rows. Open the .sas7bdat file."
    ),
    rb"RD[ABX][23]\n|X\n\0\0\0": Message(
        "The file holds R data (.rds or .RData). In R, save the table with “write.csv”."
    ),
    rb"\x89HDF\r\n": paragraph(Message("The file is in the HDF5 format."), _AS_CSV),
    rb"\x93NUMPY": paragraph(Message("The file is a NumPy array (.npy)."), _AS_CSV),
    rb"ARROW1\0|FEA1.{0,8}\0": Message(
        "The file is in Arrow's Feather format. Save it as Parquet or CSV."
    ),
    rb"\x80[\x02-\x05][\x95c}\](]": paragraph(_PICKLE, _AS_CSV),
    rb"SQLite format 3\0": paragraph(Message("The file is an SQLite database."), _AS_CSV),
    rb".{8}DUCK.{1,7}\0": paragraph(Message("The file is a DuckDB database."), _AS_CSV),
    rb"\0\x01\0\0Standard (?:Jet|ACE)": paragraph(
        Message("The file is an Access database."), _AS_CSV
    ),
    rb"ORC[\0-\x1f].*\0": Message("The file is in the ORC format. Save it as Parquet or CSV."),
    rb"Obj\x01": paragraph(Message("The file is in the Avro format."), _AS_CSV),
    rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar[\0 ]": Message(
        "The file is an archive (7z, RAR, Zstandard or tar). Unpack it, and open the table in it."
    ),
    rb"\{\\rtf": paragraph(Message("The file is an RTF document."), FORMS),
}
# By how the file's text starts. A column's name may also start with <, so more is asked.
_TEXT = {
    rb"\s*<.*?urn:schemas-microsoft-com:office:spreadsheet": paragraph(
        Message("The file is an XML spreadsheet of Excel 2003, whatever its name."),
        _FROM_SPREADSHEET,
    ),
    rb"(?i)\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)?"
    rb"(?:<!doctype html|<(?:html|head|body|meta|style|table|div)\b[^>]*>(?![,;\t|])"
    rb"|MIME-Version:)": paragraph(
        Message("The file is a web page (HTML), whatever its name."), _FROM_SPREADSHEET
    ),
    rb"\s*(?:<\?xml|<[\w:]+(?: [^<>]*)?>\s*<[\w:]+[^<>]*>.*</)": paragraph(
        Message("The file is XML."), _AS_CSV
    ),
    rb"(?i)(?:\s*(?:--[^\n]*\n|/\*.*?\*/;?))*+"
    rb"\s*(?:CREATE TABLE|DROP TABLE|INSERT INTO) [^\n]*[(;]": paragraph(
        Message("The file is an SQL script. Run it in its database."), _AS_CSV
    ),
    rb"%%MatrixMarket": paragraph(Message("The file is in the Matrix Market format."), _AS_CSV),
}
# By the name of a part of a zip archive.
_ZIPPED = {
    r"word/document\.xml|ppt/presentation\.xml": Message(
        "The file is a Word or PowerPoint document. Copy its table into a spreadsheet, and save "
        "it as CSV."
    ),
    r"Index/Document\.iwa": Message(
        "The file is from Apple's Numbers. There, export it as .xlsx or CSV."
    ),
    r".*\.npy": paragraph(
        Message("The file holds NumPy arrays (.npz), or is a saved model."), FORMS
    ),
}
_BYTES_SEEN = 4096


def refuse_other_binary(data: bytes) -> None:
    _refuse_by_start(_BINARY, data)


def refuse_other_text(text: bytes) -> None:
    _refuse_by_start(_TEXT, text)


def refuse_other_zipped(names: list[str]) -> None:
    for pattern, message in _ZIPPED.items():
        if any(re.fullmatch(pattern, name) for name in names):
            raise InputError(message)


def _refuse_by_start(messages: dict[bytes, Message], data: bytes) -> None:
    for pattern, message in messages.items():
        if re.match(pattern, data[:_BYTES_SEEN], re.DOTALL):
            raise InputError(message)
