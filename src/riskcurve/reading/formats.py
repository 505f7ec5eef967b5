"""Telling a file's format by its first bytes or its suffix, so that one that is not read is refused by name."""

import io
import re
import zipfile
from pathlib import PurePath
from typing import NamedTuple

from riskcurve.errors import InputError

ZIP, OLD_OFFICE, PARQUET = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1\x15"
AS_TABLE = "Save the table as CSV or Parquet"
AS_TEXT = "Save it as CSV or as plain text"
UNPACK = "Unpack it, and name the file inside"


class Format(NamedTuple):
    """A format that is not text is known by its suffix, or by the pattern `start` in its first bytes."""

    name: str
    start: bytes | None
    suffixes: tuple[str, ...] = ()
    advice: str = AS_TABLE


NOT_TEXT = (
    Format("an SPSS file", rb"\$FL[23]", (".por",)),
    Format("a Stata file", rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01\x00"),
    Format("a SAS file", rb"\x00{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB", (".sas7bdat", ".xpt")),
    Format("an R data file (RDS or RData)", rb"X\n\x00\x00\x00|RD[XA][23]\n", (".rds", ".rda", ".rdata")),
    Format("a Feather (Arrow) file", rb"ARROW1\x00|FEA1\x00", (".feather", ".arrow")),
    Format("a MATLAB file", rb"MATLAB \d\.\d MAT"),
    Format("an HDF5 file", rb"\x89HDF"),
    Format("a NumPy file", rb"\x93NUMPY", (".npz",)),
    Format("a Python pickle", rb"\x80[\x02-\x05][\x95c}\]]", (".pkl", ".pickle")),
    Format("an SQLite database", rb"SQLite format 3\x00"),
    Format("a JSON file", rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:', (".json", ".jsonl", ".ndjson"), AS_TEXT),
    Format("a PDF file", rb"%PDF-", (), AS_TEXT),
    Format("a Word document", rb"\{\\rtf", (".doc", ".docx"), AS_TEXT),
    Format("an OpenDocument text", None, (".odt",), AS_TEXT),
    Format("an Apple Numbers file", None, (".numbers",)),
    Format("an image", rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", (), AS_TEXT),
    Format("a bzip2 archive", rb"BZh\d1AY", (), UNPACK),
    Format("an xz archive", rb"\xfd7zXZ", (), UNPACK),
    Format("a Zstandard archive", rb"\x28\xb5\x2f\xfd", (), UNPACK),
    Format("a 7z archive", rb"7z\xbc\xaf", (), UNPACK),
    Format("a RAR archive", rb"Rar!\x1a", (), UNPACK),
    Format("a tar archive", rb"(?s).{257}ustar[\x00 ]", (), UNPACK),
    Format("a Parquet file", PARQUET, (), "Read it with dataset=table"),
)


def is_workbook(name: str, content: bytes) -> bool:
    """Return whether the file is XLSX, XLSB, ODS or XLS. A zip file that is cut short counts as a damaged one."""
    if _format_of(name, content) or not content.startswith((ZIP, OLD_OFFICE)):
        return False
    try:
        parts = zipfile.ZipFile(io.BytesIO(content)).namelist()
    except zipfile.BadZipFile:
        return True
    return content.startswith(OLD_OFFICE) or any(part.startswith(("xl/", "content.xml")) for part in parts)


def refuse_unless_text(name: str, content: bytes) -> None:
    """Refuse a file of any known format but plain text, and say which it is."""
    if found := _format_of(name, content):
        raise InputError(f"{name} is {found.name}, which is not read here. {found.advice}.")
    if is_workbook(name, content):
        raise InputError(f"{name} is a workbook, not plain text. Read it with dataset=table.")
    if content.startswith(ZIP):
        raise InputError(f"{name} is a zip archive, which is not read here. {UNPACK}.")


def refuse_markup(name: str, text: str) -> None:
    """Refuse a web page or XML as a table. Some programs export them under the suffix .xls."""
    if re.match(r"\s*<(\?xml|!doctype|html|table)\b", text, re.I):
        raise InputError(f"{name} is HTML or XML, which is not read here. {AS_TABLE}.")


def _format_of(name: str, content: bytes) -> Format | None:
    suffix, start = PurePath(name.lower().removesuffix(".gz")).suffix, content[:1000]
    fitting = (each for each in NOT_TEXT if suffix in each.suffixes or (each.start and re.match(each.start, start)))
    return next(fitting, None)
