"""One small table, saved in the ways that people save it."""

import csv
import io
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from helpers import estimates, run, write

from riskcurve import InputError

HEADER = ["Town", "Won", "Weight"]
ROWS = [["Genève", 1, 1.5], ["Zürich", 0, 2.25], ["Genève", 0, 10.75], ["Bâle", 0, 3.5]]


def as_text(table, delimiter=",", end="\n", decimal=".", **more):
    cells = [[str(cell).replace(".", decimal) if isinstance(cell, float) else cell for cell in row] for row in table]
    csv.writer(text := io.StringIO(), delimiter=delimiter, lineterminator=end, **more).writerows(cells)
    return text.getvalue()


def as_workbook(table):
    book = openpyxl.Workbook()
    for row in table:
        book.active.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


def outcomes(yes, no):
    return [HEADER, *([town, yes if won else no, weight] for town, won, weight in ROWS)]


LAYOUTS = {
    "clean": [HEADER, *ROWS],
    "title rows": [["Survey of towns"], ["Made in spring"], [], HEADER, *ROWS],
    "blank rows": [[], HEADER, *ROWS[:2], [], ["", "", ""], *ROWS[2:], []],
    "spaces": [[f" {cell} " for cell in row] for row in [HEADER, *ROWS]],
    "other case": [[name.upper() for name in HEADER], *ROWS],
    "yes and no": outcomes("Yes", "no"),
    "true and false": outcomes(True, False),
    "footnote": [HEADER, *ROWS, [], ["Source: a survey"]],
    "empty columns": [["", *row, ""] for row in [HEADER, *ROWS]],
}
DIALECTS = {
    "comma": lambda table: as_text(table).encode(),
    "semicolon": lambda table: as_text(table, ";", "\r\n", ",").encode("cp1252"),
    "quoted decimal comma": lambda table: as_text(table, ",", "\n", ",").encode(),
    "tab": lambda table: as_text(table, "\t", "\r\n").encode("utf-16"),
    "bom": lambda table: as_text(table, quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
    "old mac": lambda table: as_text(table, end="\r").encode(),
    "xlsx": as_workbook,
}


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_form_gives_the_clean_result(layout, dialect):
    path = write("saved.xlsx" if dialect == "xlsx" else "saved.csv", DIALECTS[dialect](LAYOUTS[layout]))
    towns, won, weight = (estimates(f"dataset.column={name} sample_sizes=2", data=path).estimate for name in HEADER)
    assert towns.to_dict() == {"probs[Bâle]": 0.25, "probs[Genève]": 0.5, "probs[Zürich]": 0.25}
    assert (won["p"], weight["mean"]) == (0.25, 4.5)


@pytest.mark.parametrize("seed", range(40))
def test_random_tables_in_random_dialects(seed):
    rng = np.random.default_rng(seed)
    delimiter, size = rng.choice([",", ";", "\t", "|"]), int(rng.integers(3, 30))
    names = ["a b", "x,y", "p;q", "é€", "it's", "k|l", 'say "hi"', "two\nlines"][: 7 if delimiter == "\t" else 8]
    labels, numbers = (
        [*rng.permutation(names)[:3], *rng.choice(names, size)],
        (rng.integers(-9999, 9999, size + 3) + 0.25).tolist(),
    )
    columns = [["label", *map(str, labels)], ["value", *numbers], ["other", *range(size + 3)]]
    table = zip(*(columns[i] for i in rng.permutation(3)), strict=True)
    text = as_text(table, delimiter, rng.choice(["\n", "\r\n"]), rng.choice([".", ","]), quoting=int(rng.integers(2)))
    path = write("random.csv", text.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])))
    assert estimates("dataset.column=value sample_sizes=2", data=path).estimate["mean"] == pytest.approx(
        np.mean(numbers)
    )
    shares = estimates("dataset.column=label sample_sizes=1", data=path).estimate
    assert shares.to_dict() == pytest.approx({f"probs[{name}]": labels.count(name) / len(labels) for name in labels})


@pytest.mark.parametrize("save", [DIALECTS["comma"], as_workbook])
def test_any_two_labels_and_no_header(save):
    path = write("t.xlsx" if save is as_workbook else "t.csv", save(outcomes("sold", "kept")[1:]))
    assert estimates("dataset.header=false dataset.column=2 dataset.success=sold", data=path).estimate["p"] == 0.25


def test_a_quote_in_tab_separated_text_swallows_no_row():
    path = write("t.tsv", 'label\ttext\na\t"Oh, he said\nb\tfine\na\tand so" it went\nb\t"5" tall\n')
    assert estimates("dataset.column=label", data=path).estimate.tolist() == [0.5, 0.5]


def test_a_line_right_below_the_table_is_not_a_category():
    result = run(
        "dataset.column=Town estimator=mle", data=write("t.csv", as_text([HEADER, *ROWS]) + "Source: a survey\n")
    )
    assert len(result.estimates) == 3 and "footnote: row 6" in result.summary


def test_missing_values_are_counted_and_words_for_them_named():
    result = run("dataset.column=land", data=write("t.csv", "land,n\nDE,1\n,2\nNA,3\nFR,4\nNone,5\n"))
    assert "Left out 2 of the 5 rows" in result.summary and "NA" in result.summary
    assert "probs[None]" in result.estimates.parameter.tolist()
    assert "probs[NA]" in estimates("dataset.column=land dataset.missing=[]", data="t.csv").index


@pytest.mark.parametrize(
    ("text", "words", "hint"),
    [
        ("y\n0\n1\n2\n", "likelihood=bernoulli", "row 4"),
        ("y\n1\n-1\n", "likelihood=poisson", "row 3, column 'y'"),
        ("y\n1\n1.5\n", "likelihood=poisson", "row 3, column 'y'"),
        ("y,n\n1,2\n5,4\n", "dataset.column=y dataset.trials=n", "row 3"),
        ("y\n1.5\nabc\n2.5\n3.5\n", "", "row 3, column 'y'"),
        ("y\n1.5\ninf\n", "likelihood=gaussian", "row 3, column 'y'"),
        ("y\n3\n4\n5\n", "", "likelihood="),
        ("y;z\n1,234;a\n2,500;b\n", "dataset.column=y likelihood=gaussian", None),
        ('y,z\n"1,234",a\n"2,500",b\n', "dataset.column=y likelihood=gaussian", "dataset.decimal"),
        ("y\n1.5\n3.5-\n2.5\n", "likelihood=gaussian", "Correct it"),
        ("", "", "empty"),
        ("y\n", "", "no rows"),
        ("a,b\n1,2\n", "dataset.column=c", "a, b"),
        ("x,y\n1,2.5\n2,3.5\n3,1.5\n4,1\n", "dataset.column=y dataset.inputs=x sample_sizes=9", "without replacement"),
    ],
)
def test_impossible_or_ambiguous_values_are_refused(text, words, hint):
    path = write("t.csv", text)
    if hint is None:
        assert estimates(words, data=path).estimate["mean"] == pytest.approx(1.867)
        return
    with pytest.raises(InputError, match=hint):
        run(words, data=path)


@pytest.mark.parametrize("name", ["my data.csv", "données [v2].csv", "a,b (1).csv", "~/home.csv"])
def test_awkward_paths(cli, monkeypatch, name):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(Path.cwd()))
    write(name.removeprefix("~/"), "y\n1\n0\n")
    assert cli("dataset=table", f"dataset.path={name}", "report=false", "out=o u t")[0] == 0
    assert pd.read_csv("o u t/estimates.csv").estimate[0] == 0.5


def test_a_dataframe_gives_what_its_file_gives():
    frame = pd.DataFrame([*ROWS, ["Bern", None, np.nan]], columns=HEADER)
    frame.to_csv("t.csv", index=False)
    for column in HEADER:
        in_memory, saved = (run(f"dataset.column={column}", data=data).results for data in (frame, "t.csv"))
        pd.testing.assert_frame_equal(in_memory, saved)


def test_counts_and_exposures():
    path = write("t.csv", "events,years,sites\n2,1.5,2\n0,0.5,1\n5,2,1\n")
    words = "dataset.column=events dataset.exposure=years dataset.count=sites"
    assert estimates(words, data=path).estimate["rate"] == pytest.approx(9 / 5.5)
    assert estimates(words, "bayes", data=path).estimate["rate"] == pytest.approx(9.5 / 5.5)
