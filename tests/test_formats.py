"""From files to cells of text: formats, encodings, workbooks and words."""

import bz2
import gzip
import io
import zipfile
from datetime import date
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from helpers import run, write

from riskcurve import InputError
from riskcurve.reading import body, files, lines
from riskcurve.reading.conllu import read_conllu
from riskcurve.reading.corpus import Corpus
from riskcurve.reading.table import TableLayout, read_table
from riskcurve.reading.words import bag_of_words, count_words


def read(path, *wanted, every=False, **layout):
    return read_table(str(path), "dataset.path", wanted, TableLayout(**layout), every=every)


def cells(path, name, **layout):
    return read(path, name, **layout).columns[name].cells()


def workbook(rows, *merged):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for span in merged:
        book.active.merge_cells(span)
    book.save("t.xlsx")
    return book


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("बिल्ली दूध, பூனை।", "बिल्ली दूध பூனை"),
        ("İzmir IZMIR Cafe\u0301's x_1", "izmir izmir café s x_1"),
        ("我买iPhone15了。コーヒーを飲む", "我 买 iphone15 了 コーヒー を 飲 む"),
        ("กินปู 고양이가", "กิ น ปู 고양이가"),
        ("می\u200cروم ❤\ufe0f m²", "می\u200cروم m²"),
    ],
)
def test_words_in_any_script(text, words):
    expected = {word: words.split().count(word) for word in words.split()}
    counts, names = bag_of_words([text])
    assert count_words(text) == expected == dict(zip(names, counts.toarray()[0], strict=True))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\xef\xbb\xbfcity\nOslo\nB\xe2le\n", "line 3.*UTF-8"),
        ("city\nZürich\nGenève\n".encode() + b"B\xe2le\n", "line 4.*UTF-8"),
        ("city\nŤuk\n".encode("cp1250"), "neither UTF-8 nor Windows-1252"),
        ("city\nOslo\n".encode("utf-16")[:-1], "UTF-16"),
        ("city\nOslo\n".encode("utf-16-le"), "utf-16-le"),
    ],
)
def test_no_byte_is_replaced(content, message):
    with pytest.raises(InputError, match=message):
        read(write("t.csv", content), "city")


def test_letters_that_were_lost_earlier_are_counted():
    assert "stands for 2" in read(write("t.csv", "city\nB\ufffdle\nZ\ufffdrich\n".encode()), "city").notes[0]


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("dataset=table", "city\nBâle\nOslo\n"),
        ("dataset=text", "Bâle et Oslo"),
        ("dataset=treebank", "1\tBâle\t_\tX\t_\t_\n2\tet\t_\tY\t_\t_\n\n" * 8),
        ("dataset=misspellings dataset.test=pairs.csv", "bâle et oslo"),
    ],
)
def test_a_reading_as_windows_1252_is_said(words, text):
    write("pairs.csv", "typed,intended\nosla,oslo\n")
    write("t.txt", text.encode("cp1252"))
    assert "t.txt as Windows-1252" in run(f"{words} dataset.path=t.txt sample_sizes=2 replications=2").summary


def test_merged_cells_hold_for_their_rows_but_not_from_the_header():
    rows = [["Plots"], ["site", "x"], [None, "cm"], ["north", 1], [None, 2], [None, 3], [None, 4], ["south", 5]]
    workbook([[None, *row] for row in rows], "B1:C1", "B2:B3", "B4:B6")
    assert cells("t.xlsx", "site") == ["", "north", "north", "north", "", "south"]
    assert "merged" in read("t.xlsx", "site").notes[0] and not read("t.xlsx", "x").notes


def test_error_cells_are_missing_and_counted():
    workbook([["x"], [1.5], ["#DIV/0!"], [2.5], ["#REF!"]])
    summary = run("dataset.missing=[-99] sample_sizes=2 replications=2", data="t.xlsx").summary
    assert "Left out 2 of the 4 rows" in summary and "#DIV/0!" in summary


def test_a_typed_percentage_among_number_cells_is_refused():
    workbook([["mixed", "typed", "day"], [0.4, "40%", date(2024, 2, 1)], ["60%", "60%", date(2024, 3, 1)]])
    assert cells("t.xlsx", "typed") == ["40%", "60%"] and cells("t.xlsx", "day") == ["2024-02-01", "2024-03-01"]
    with pytest.raises(InputError, match=r"row 3.*'60%' is text"):
        read("t.xlsx", "mixed")


@pytest.mark.filterwarnings("error::DeprecationWarning:riskcurve")
def test_rows_columns_and_sheets_are_numbered_as_they_are_shown():
    book = workbook([[], [], [None, 1, 7], [None, 2, 8], [], [None, "A footnote"]])
    hidden = book.create_sheet("old", 0)
    hidden.append([5, 6])
    hidden.sheet_state, book.active = "hidden", 1
    book.save("t.xlsx")
    for sheet in (None, 1):
        columns = read("t.xlsx", "2", every=True, header=False, sheet=sheet).columns
        assert {name: column.cells() for name, column in columns.items()} == {"2": ["1", "2"], "3": ["7", "8"]}
        assert columns["2"].rows.tolist() == [3, 4]
    assert cells("t.xlsx", "2", header=False, sheet="old") == ["6"]


@pytest.mark.parametrize("rows", ['1,"5 inch,a\n2,nut,b\n3,bolt 3",a\n', '1,",a\n2,",b\n', '1,"x,a\n2,y,b"\n'])
def test_stray_quotation_marks_swallow_no_rows(rows):
    with pytest.raises(InputError, match="line 3: a quotation mark"):
        read(write("t.csv", f"id,note,kind\n0,nut,a\n{rows}4,nut,b\n"), "kind")


def test_a_cell_may_hold_several_lines():
    assert cells(write("t.csv", 'id,address\n1,"2 Elm St\nAyr, UK"\n2,"a\nb"\n'), "id") == ["1", "2"]


@pytest.mark.parametrize(
    "head",
    [
        'Id,Other,Q1\nWho,Else,Drink?\n"{""ImportId"":""a""}","{""ImportId"":""b""}","{""ImportId"":""c""}"\n',
        "StartDate,ResponseId,Q1\nStart Date,Response ID,Drink?\n",
        "Respondent ID,Collector ID,Q1\n,,Response\n",
    ],
)
def test_the_header_rows_of_a_survey_export_are_not_answers(head):
    sheet = read(write("t.csv", head + "1,5,tea\n2,5,milk\n"), "Q1")
    assert sheet.columns["Q1"].cells() == ["tea", "milk"] and "survey" in sheet.notes[0]


@pytest.mark.parametrize("text", ['"x" "y"\n"1" 2.5 "a"\n"2" 3.5 "b"\n', "x y\nr1 2.5 a\nr2 3.5 b\n"])
@pytest.mark.parametrize("delimiter", [" ", "\t", ";"])
def test_row_names_without_a_header(text, delimiter):
    assert cells(write("t.txt", text.replace(" ", delimiter)), "x") == ["2.5", "3.5"]


def test_bare_decimal_commas_are_not_row_names():
    with pytest.raises(InputError, match="3 cells and the header 2"):
        read(write("t.csv", "id,x\n1,2,5\n2,3,5\n"), "x")
    assert cells(write("t.csv", '"x"\n"1",2.5\n"2",3.5\n'), "x") == ["2.5", "3.5"]


def test_conllu_plus_names_its_columns():
    text = "# global.columns = FORM ID UPOS\ndu\t1-2\t_\nde\t1\tADP\nle\t2\tDET\n"
    tokens = read_conllu("t", text, "upos")
    assert (tokens.words.cells(), tokens.tags.cells()) == (["de", "le"], ["ADP", "DET"])
    with pytest.raises(InputError, match="no XPOS"):
        read_conllu("t", text, "xpos")


def test_linked_folders_are_read_once():
    for folder, content in (("corpus", b"one"), ("other", gzip.compress(b"two"))):
        Path(folder).mkdir()
        Path(folder, "a.txt").write_bytes(content)
    write("outside.txt", "three")
    for link, target in (("corpus/b", "other"), ("corpus/c", "other"), ("other/back", "corpus"), ("corpus/up", ".")):
        Path(link).symlink_to(Path(target).resolve())
    assert Corpus.read("corpus", "dataset.path", None).counts == {"one": 1, "two": 1}


def test_gzip_and_its_limit(monkeypatch):
    packed = gzip.compress(b"x\n" + b"1.5\n" * 500)
    assert cells(write("t.csv.gz", packed), "x") == ["1.5"] * 500
    with pytest.raises(InputError, match="damaged gzip"):
        read(write("cut.csv.gz", packed[:-9]), "x")
    monkeypatch.setattr(files, "LARGEST_FILE", 1000)
    with pytest.raises(InputError, match="unpacks to more"):
        read("t.csv.gz", "x")


def test_parquet():
    columns = {
        "x": np.array([0.1, np.nan, 2], np.float32),
        "code": pd.array([2**62 + 1, None, 2**62 + 2], "Int64"),
        "town": pd.Categorical(["Oslo", None, " Bern"]),
        "won": [True, None, False],
        "day": [date(2024, 2, 1), None, date(2024, 3, 1)],
    }
    pd.DataFrame(columns, index=[9, 4, 7]).to_parquet("t.parquet", row_group_size=2)
    assert {name: column.cells() for name, column in read("t.parquet", "x", every=True).columns.items()} == {
        "x": ["0.1", "", "2"],
        "code": [str(2**62 + 1), "", str(2**62 + 2)],
        "town": ["Oslo", "", "Bern"],
        "won": ["TRUE", "", "FALSE"],
        "day": ["2024-02-01", "", "2024-03-01"],
    }
    assert cells("t.parquet", "x", skip_rows=[2]) == ["", "2"]
    with pytest.raises(InputError, match="cannot be read as Parquet"):
        read(write("cut.parquet", Path("t.parquet").read_bytes()[:-9]), "x")


def test_other_formats_are_refused_by_name():
    frame = pd.DataFrame({"x": [1.5]})
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as opened:
        opened.writestr("t.csv", "x\n1\n")
    contents = {"SPSS": b"$FL2@(#)\0", "PDF": b"%PDF-1.7", "RDS": gzip.compress(b"X\n\0\0\0\3"), "HTML": b"<html>"}
    for name, content in (contents | {"zip": archive.getvalue(), "bzip2": bz2.compress(b"x\n1\n")}).items():
        with pytest.raises(InputError, match=name):
            read(write("data", content), "x")
    for name, save in {"Stata": frame.to_stata, "Feather": frame.to_feather, "JSON": frame.to_json}.items():
        save("data")
        with pytest.raises(InputError, match=name):
            read("data", "x")


def untidy_table(rng):
    """Return a table with some of the faults that files have, and its delimiter."""
    delimiter, width = str(rng.choice([",", ";", "\t"])), int(rng.integers(1, 4))
    header = delimiter.join(["x", "y", "z"][:width])
    words = ["1", "2.5", " 7", "7 ", "é", "", " ", "x", "NA", "\ufeff1"]
    if rng.random() < 0.5:
        words += ['"a"', f'"a{delimiter}b"', '""', '"5"" nail"', '" 7"']
    faults = ["", " ", header, f"Title\n{header}", delimiter * (width - 1), "short", f"Total{delimiter}9"]
    if rng.random() < 0.3:
        faults += [delimiter.join("12345"), '"two\nlines"', '5" nail', ' "a,b"', '"open', "1\r2"]
    rows = [delimiter.join(rng.choice(words, width)) for _ in range(rng.integers(1, 60))]
    for _ in range(rng.integers(5)):
        rows.insert(rng.integers(len(rows) + 1), str(rng.choice(faults)))
    top, bottom = rng.choice(["", "A title\n\n"]), rng.choice(["", "\n", "\n\nSource: us\n", f"\nTotal{delimiter}9"])
    text = f"{top}{header}\n" + "\n".join(rows) + bottom
    return text.replace("\n", rng.choice(["\n", "\r\n"])), delimiter


def test_long_and_short_files_are_read_alike(tmp_path, monkeypatch):
    def outcome(fewest, **layout):
        monkeypatch.setattr(lines, "FEWEST_BYTES", fewest)
        try:
            sheet = read(tmp_path / "t.csv", "x" if layout["header"] else "1", every=True, **layout)
        except InputError as error:
            return str(error)
        return sheet.notes, [(c.name, c.texts, c.codes.tolist(), c.rows.tolist()) for c in sheet.columns.values()]

    def watched(*arguments):
        blocks.append(split(*arguments))
        return blocks[-1]

    rng, split, blocks = np.random.default_rng(0), lines.Lines.columns, []
    monkeypatch.setattr(lines.Lines, "columns", watched)
    monkeypatch.setattr(lines, "PIECE", 64)
    monkeypatch.setattr(body, "CHUNK", 3)
    monkeypatch.setattr(body, "CHUNKS_A_BLOCK", 4)
    for _ in range(150):
        text, delimiter = untidy_table(rng)
        (tmp_path / "t.csv").write_bytes(text.encode())
        layout = {"delimiter": delimiter, "header": rng.random() < 0.8, "skip_rows": rng.integers(1, 60, 2).tolist()}
        assert outcome(0, **layout) == outcome(10**9, **layout), text
    assert 10 < blocks.count(None) < len(blocks) / 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_file_of_no_break_spaces_is_empty(tmp_path, encoding):
    blank = "\u00a0\u00a0\r\n" * 400
    (tmp_path / "t.csv").write_bytes(blank.encode(encoding))
    with pytest.raises(InputError, match="is empty"):
        read(tmp_path / "t.csv", "x")
    (tmp_path / "t.txt").write_bytes(f"{blank}word".encode(encoding))
    assert Corpus.read(str(tmp_path / "t.txt"), "path", None).counts == {"word": 1}


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_prose_over_two_lines_is_one_cell_under_any_line_end(tmp_path, end):
    (tmp_path / "t.csv").write_bytes(end.join(["x,note", 'A,"one', 'two, three"', 'B,"four, five"', ""]).encode())
    assert read(tmp_path / "t.csv", "x").columns["x"].cells() == ["A", "B"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("fewest", [0, 10**9])
def test_exports_joined_end_to_end_are_one_table(tmp_path, monkeypatch, encoding, fewest):
    monkeypatch.setattr(lines, "FEWEST_BYTES", fewest)
    towns = ["Genève", "東京", "Bâle"] * 500
    export = "town,won\r\n" + "".join(f"{town},sí\r\n" for town in towns)
    (tmp_path / "t.csv").write_bytes(2 * export.encode(encoding))
    table = read(tmp_path / "t.csv", "town", "won")
    assert table.columns["town"].cells() == 2 * towns and table.columns["won"].texts == ["sí"]


def test_a_long_file_may_have_cells_of_several_lines(monkeypatch):
    frame = pd.DataFrame({"x": list(map(str, range(40))), "note": ["plain", "a", "b", "two\nlines"] * 10})
    frame.to_csv("t.csv", index=False)
    monkeypatch.setattr(lines, "FEWEST_BYTES", 0)
    monkeypatch.setattr(body, "CHUNK", 3)
    monkeypatch.setattr(body, "CHUNKS_A_BLOCK", 4)
    assert {name: list(cells("t.csv", name)) for name in frame} == frame.to_dict("list")


def test_no_word_is_cut_where_a_long_text_is_split(monkeypatch):
    monkeypatch.setattr("riskcurve.reading.words.PIECE", 7)
    assert count_words("a tremendously long\ntext " * 9) == dict.fromkeys(["a", "tremendously", "long", "text"], 9)
