"""Rows of a workbook or of a DataFrame, as the text that a CSV file would hold."""

import io
import zipfile
from collections.abc import Iterator
from itertools import chain
from typing import Any

from riskcurve.errors import InputError, listed, suggestion
from riskcurve.reading.files import LARGEST_FILE, File
from riskcurve.reading.header import Row
from riskcurve.types import Name

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # XLSX and ODS; XLS


def cell_text(value: Any) -> str:
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e15 else repr(float(value))
    return "" if value is None else str(value).upper() if isinstance(value, bool) else str(value)


def workbook_sheets(file: File, sheet: Name | None) -> dict[str, Iterator[Row]]:
    """The chosen sheet, or every sheet that is not empty."""
    from python_calamine import CalamineError, CalamineWorkbook  # kept off the start-up path

    try:
        if zipfile.is_zipfile(content := io.BytesIO(file.content)):
            unpacked = sum(part.file_size for part in zipfile.ZipFile(content).infolist())
            if unpacked > LARGEST_FILE:
                raise InputError(f"{file.name} unpacks to more than {LARGEST_FILE / 1e9:g} GB. Save it as CSV.")
        book = CalamineWorkbook.from_filelike(io.BytesIO(file.content))
        names = book.sheet_names if sheet is None else [_sheet_named(file.name, book.sheet_names, sheet)]
        sheets = {name: book.get_sheet_by_name(name) for name in names}
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"{file.name} cannot be read as a workbook: {error}. Save it again, as XLSX or CSV.") from None
    return {name: _rows(cells) for name, cells in sheets.items() if cells.height}


def _rows(cells: Any) -> Iterator[Row]:
    return (list(map(cell_text, row)) for row in cells.iter_rows())


def _sheet_named(source: str, names: list[str], sheet: Name) -> str:
    for name in names:
        if name.strip().casefold() == str(sheet).strip().casefold():
            return name
    if isinstance(sheet, int) and 1 <= sheet <= len(names):
        return names[sheet - 1]
    raise InputError(f"{source} has no sheet '{sheet}'. {suggestion(str(sheet), names)}")


def only_sheet(source: str, names: list[str]) -> str:
    if len(names) > 1:
        raise InputError(f"Several sheets of {source} could be meant: {listed(names)}. Set dataset.sheet.")
    return names[0]


def frame_rows(frame: Any) -> Iterator[Row]:
    columns = (frame.iloc[:, i].astype(object).where(frame.iloc[:, i].notna(), None) for i in range(frame.shape[1]))
    cells = zip(*(map(cell_text, column.tolist()) for column in columns), strict=True)
    return chain([list(map(str, frame.columns))], map(list, cells))
