"""The sheets of a workbook, with their merged cells, error cells and percentages."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetVisibleEnum,
)

from riskcurve.errors import InputError, list_names, suggestion
from riskcurve.reading.column import Column
from riskcurve.reading.files import File
from riskcurve.reading.formats import ZIP
from riskcurve.reading.header import TextRow
from riskcurve.reading.sheets import cell_text
from riskcurve.types import Name

ERROR = "\0"  # starts the text of an error cell, as it can start no other
NUMBER = re.compile(r"[-+]?[\d.]+(e[-+]?\d+)?")
PERCENTAGE = re.compile(r"[-+−]?[\d.,]+\s*%")


@dataclass(frozen=True)
class Worksheet:
    """A worksheet has cells and merged ranges: a top left and a bottom right cell, as (row, column) from zero."""

    cells: CalamineSheet
    merged: list[tuple[tuple[int, int], tuple[int, int]]]

    def rows(self) -> Iterator[TextRow]:
        """Yield the rows from row 1, each from column A."""
        margin = [""] * (self.cells.start or (0, 0))[1]
        for row in self.cells.iter_rows(preserve_errors=True):
            yield margin + [ERROR + cell.value if type(cell) is CellError else cell_text(cell) for cell in row]

    def fill_down(self, rows: Iterable[TextRow], skipped: int) -> Iterator[TextRow]:
        """Yield the rows below the `skipped` ones, with a merged cell's value in each row that it spans."""
        starting, spanning = defaultdict(list), list[tuple[int, int, str]]()
        for (top, column), (bottom, _) in self.merged:
            starting[top].append((column, bottom))
        for number, row in enumerate(rows, skipped):
            if number in starting:
                spanning += [(column, bottom, row[column]) for column, bottom in starting[number] if column < len(row)]
            if spanning:
                for column, _, text in spanning:
                    row[column] = text
                spanning = [(column, bottom, text) for column, bottom, text in spanning if bottom > number]
            yield row

    def merge_notes(self, source: str, places: dict[str, int], skipped: int) -> list[str]:
        """Return a note on those of these columns that have merged cells below the `skipped` rows."""
        tall = {column for (top, column), (bottom, _) in self.merged if skipped <= top < bottom}
        names = [name for name, place in places.items() if place in tall]
        return [f"In {source}, a merged cell of {list_names(names)} holds for all its rows."] if names else []


def read_worksheets(file: File, sheet: Name | None) -> dict[str, Worksheet]:
    """Return the chosen sheet, or every visible one, unless it is empty."""
    try:
        if file.content.startswith(ZIP):
            file.check_unpacked_size(sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(file.content)).filelist))
        book = CalamineWorkbook.from_filelike(io.BytesIO(file.content))
        visible = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
        names = visible if sheet is None else [_sheet_named(file.name, book.sheet_names, visible, sheet)]
        sheets = {name: _load(book, name) for name in names}
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"{file.name} cannot be read as a workbook: {error}. Save it again, as XLSX or CSV.") from None
    return {name: each for name, each in sheets.items() if each.cells.height}


def _load(book: CalamineWorkbook, name: str) -> Worksheet:
    try:
        cells = book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # in ODS
        return Worksheet(book.get_sheet_by_name(name, load_merged_cells=False), [])
    return Worksheet(cells, cells.merged_cell_ranges)


def _sheet_named(source: str, names: list[str], visible: list[str], sheet: Name) -> str:
    typed = str(sheet).strip()
    for name in names:
        if name.strip().casefold() == typed.casefold():
            return name
    if typed.isdecimal() and 1 <= int(typed) <= len(visible):
        return visible[int(typed) - 1]
    raise InputError(f"{source} has no sheet '{sheet}'. {suggestion(typed, visible)}")


def without_errors(columns: dict[str, Column]) -> tuple[dict[str, Column], list[str]]:
    """Return the columns with their error cells empty, and a note that counts those."""
    cleared, notes = dict(columns), []
    for name, column in columns.items():
        if errors := [text.removeprefix(ERROR) for text in column.texts if text.startswith(ERROR)]:
            cleared[name] = column.map(lambda text: "" if text.startswith(ERROR) else text)
            count = column.where(lambda text: text.startswith(ERROR)).sum()
            notes.append(f"Error cells count as missing: {count:,} in {column.name} ({list_names(errors)}).")
    return cleared, notes


def refuse_two_scales(column: Column) -> None:
    """Refuse a typed 60% among numbers, since the cell that shows 40% beside it holds 0.4."""
    if not any(text.endswith("%") for text in column.texts):
        return
    typed, numbers = column.where(PERCENTAGE.fullmatch), column.where(NUMBER.fullmatch)
    if numbers.any() and (typed | numbers).sum() > column.where(bool).sum() / 2:
        column.refuse(
            typed,
            "is text among numbers, and a cell that shows 40% holds 0.4. "
            "Enter it again as a number, or save the sheet as CSV.",
        )
