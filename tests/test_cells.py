"""What the cells of a file mean: numbers, units, missing codes, dates, ids and letter case."""

from datetime import date, datetime, timedelta
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import estimates, write

from riskcurve.datasets.table import TableDataset
from riskcurve.datasets.table_cells import encoder_of
from riskcurve.datasets.table_notes import note_inputs
from riskcurve.errors import InputError

DAYS = [date(2023, 11, 3) + timedelta(9 * i) for i in range(12)]
SINCE_1970 = [(day - date(1970, 1, 1)).days for day in DAYS]


def written(cells, name="t.csv", delimiter=","):
    Path(name).write_text(f"x{delimiter}y\n" + "".join(f'"{cell}"{delimiter}{i}\n' for i, cell in enumerate(cells)))
    return name


def table(cells, delimiter=",", **keys):
    return TableDataset(path=written(cells, delimiter=delimiter), column="y", inputs=["x"], **keys)


def read(dataset):
    """Return the input as numbers or as levels, of the test file if there is one, and all that is said of it."""
    encoder = encoder_of(dataset, dataset.rows)
    inputs = encoder.encode(dataset.test_rows or dataset.rows)
    notes = " ".join([*dataset.rows.notes, *note_inputs(encoder, inputs)])
    if encoder.numbers:
        return inputs.numbers[:, 0].tolist(), notes
    return [[*inputs.level_names["x"], None][level] for level in inputs.levels[:, 0]], notes


@pytest.mark.parametrize(
    ("cells", "keys", "values", "said"),
    [
        (["1.250", "980"], {"decimal": "comma"}, [1250, 980], ""),
        (["1.250", "980"], {"decimal": "point"}, [1.25, 980], ""),
        (["1.250", "980", "0.5"], {}, [1.25, 980, 0.5], ""),
        (["1.250", "2.400"], {}, [1.25, 2.4], "1.250 in x is 1.25"),
        (["1,2", "3"], {"delimiter": ";"}, [1.2, 3], "1,2 in x is 1.2"),
        (["41,25", "3"], {}, [41.25, 3], "decimal comma"),
        (["117.5g", "3 g", "NA"], {"strip": "g"}, [117.5, 3, np.nan], ""),
        (["122m2", "32 m2"], {"strip": "m2"}, [122, 32], ""),
        (["2kg", "300g"], {"strip": "kg"}, [2, 300], "without converting"),
        (["USD 1,023.57", "USD -5.00"], {"strip": "USD"}, [1023.57, -5], ""),
        (["-$799", "$-3", "$.50"], {"strip": "$"}, [-799, -3, 0.5], ""),
        (["-99.0", "-99", "-9.9e1", "99"], {"missing": [-99]}, [np.nan] * 3 + [99], ""),
        (["-99,90", "41,5"], {"missing": ["-99.9"]}, [np.nan, 41.5], ""),
        (["-99.0g", "4g"], {"missing": [-99], "strip": "g"}, [np.nan, 4], ""),
        (["-99.0", "4"], {"missing": [-99, 999]}, [np.nan, 4], "missing: 999 matches nothing"),
    ],
)
def test_numbers_as_people_write_them(cells, keys, values, said):
    found, notes = read(table(cells, **keys))
    np.testing.assert_array_equal(found, values)
    assert said in notes


@pytest.mark.parametrize(
    ("cells", "advice"),
    [
        (["1.250", "980"], "dataset.decimal"),
        (["1,2", "1", "3"], "list of choices"),
        ([f"{i}.5g" for i in range(15)] * 3, "dataset.strip='g'"),
        ([f"USD 1,0{i}.57" for i in range(10, 25)] * 3, "dataset.strip='USD'"),
        (["-$799", "$30"], r"dataset.strip='\$'"),
        ([f"{i}{unit}" for i in range(15) for unit in ("g", "kg")], "mixes g, kg"),
        ([f"guest {i}" for i in range(20)], "20 levels in 20 rows"),
        (["01/02/2024", "03/04/2024"], "dataset.dates=day_first"),
        (["13/02/2024", "02/13/2024"], "row 3.*not a date"),
        (["2023-02-28", "2023-02-30"], "row 3.*not a date"),
    ],
)
def test_what_is_in_doubt_is_asked(cells, advice):
    with pytest.raises(InputError, match=advice):
        read(table(cells))


@pytest.mark.parametrize(
    "form", ["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%m/%d/%y", "%d-%b-%y", "%B %d, %Y", "%Y-%m-%dT02:00:00+02:00"]
)
def test_dates_are_days(form):
    found, notes = read(table([day.strftime(form) for day in DAYS] + ["-"]))
    np.testing.assert_array_equal(found, [*SINCE_1970, np.nan])
    assert f"from {DAYS[0]} to {DAYS[-1]}, and is counted in days" in notes


def test_times_frames_and_test_files_share_the_scale():
    assert read(table(["1/2/1970 6:00 PM"], dates="month_first"))[0] == [1.75]
    assert read(table(["13/01/1970"], test=written(["01/02/1970"], "new.csv")))[0] == [31]
    frame = pd.DataFrame({"x": [datetime(1970, 1, 3, 12), datetime(1969, 12, 31)], "y": [1, 2]})
    assert read(TableDataset(path=frame, column="y", inputs=["x"]))[0] == [2.5, -1]


@pytest.mark.parametrize(
    "cells",
    [
        ["9007199254740993001", "9007199254740993002"],
        [f"S{i}" for i in range(20)] * 2,
        ["5mg", "10mg"],
        ["AA", "Aa", "aa"],
        ["AABB", "AaBb", "aabb"],
        ["a", "A", "t", "T"],
        ["Oslo", "oslo", *[f"town {i}" for i in range(100)] * 2],
    ],
)
def test_codes_stay_apart(cells):
    assert read(table(cells))[0] == cells


def test_letter_case_merges_unless_it_is_kept():
    cells = ["oslo", "Oslo", "OSLO", "Oslo", "No", "No", "no"]
    found, notes = read(table(cells))
    assert found == ["Oslo"] * 4 + ["No"] * 3
    assert "oslo as Oslo" in notes
    assert read(table(cells, case="keep"))[0] == cells[:4] + ["No"] * 3
    new = written(["OSLO", "aa", "AA"], "new.csv")
    assert read(table(["Oslo", "AA"], test=new))[0] == ["Oslo", None, "AA"]
    assert read(table(["Oslo", "AA"], test=new, case="keep"))[0] == [None, None, "AA"]


def test_groups_and_successes_follow_the_same_rule(cli):
    words = "dataset=table", "sample_sizes=[3]", "replications=10", f"dataset.path={written(['Aa', 'AA', 'aa', 'aa'])}"
    assert cli(*words, "dataset.column=x", "dataset.success=Aa", "out=a")[0] == 0
    assert pd.read_csv("a/estimates.csv").query("estimator == 'mle'").estimate.tolist() == [0.25]
    written(["Oslo", "oslo", "Bergen", "BERGEN"])
    assert "each of the 2 groups" in cli(*words, "dataset.column=y", "dataset.group=x", "likelihood=poisson")[1]


def test_a_spreadsheets_errors_in_a_csv_file_are_missing():
    write("~cells.csv", "x\n1.5\n#DIV/0!\n2.5\n#REF!\n")
    assert estimates("dataset=table dataset.path=~cells.csv dataset.column=x").estimate["mean"] == 2


def test_years_of_two_digits_are_those_of_strptime():
    cells = ["25/12/50", "25/12/68", "25/12/69", "25/12/99"]
    expected = [(datetime.strptime(cell, "%d/%m/%y") - datetime(1970, 1, 1)).days for cell in cells]
    assert read(table(cells))[0] == expected
