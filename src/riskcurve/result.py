"""What a run gives back, and what `load` gives for a folder."""

from codecs import BOM_UTF8
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from riskcurve.caching import cached_property
from riskcurve.errors import InputError
from riskcurve.ranking.stored import Stored
from riskcurve.report.blocks import Grid
from riskcurve.report.formats import terminal
from riskcurve.store.csv_files import to_csv
from riskcurve.types import Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

    from riskcurve.store.folder import Folder

REPORT_FILES = r"figures/|tables/table-|summary\.|report\.html"


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """A result holds the tables of a study, and gives its summary and its figures."""

    tables: Mapping[str, Table]
    manifest: Mapping[str, Any]
    folder: "Folder | None" = None

    @cached_property
    def results(self) -> "DataFrame":
        """Return the risks, with a row for each estimator and size."""
        return self.table("results")

    @cached_property
    def standings(self) -> "DataFrame":
        """Return the table that says if each row of the results is best, close, behind or unranked."""
        return self.table("standings")

    @property
    def plan(self) -> "DataFrame | None":
        """Return the size that each estimator needs to meet the target."""
        return self.table("plan") if "plan" in self.tables else None

    @property
    def choices(self) -> "DataFrame | None":
        """Return the cost of each setting that a sweep picks, on folds that did not pick it."""
        return self.table("choices") if "choices" in self.tables else None

    @property
    def estimates(self) -> "DataFrame | None":
        """Return the fit to all the labelled rows; None for simulated data."""
        return self.table("estimates") if "estimates" in self.tables else None

    @property
    def checks(self) -> "DataFrame | None":
        """Return the checks of the likelihood against a file without inputs."""
        return self.table("checks") if "checks" in self.tables else None

    @property
    def groups(self) -> "DataFrame | None":
        """Return each group of a file, with its size, its raw and shrunken estimates and its 95% interval."""
        return self.table("groups") if "groups" in self.tables else None

    @property
    def comparisons(self) -> "DataFrame | None":
        """Return each group of a file against the reference, and against all the others."""
        return self.table("comparisons") if "comparisons" in self.tables else None

    @property
    def predictions(self) -> "DataFrame | None":
        """Return the prediction for each test row, where there are any."""
        return self.table("predictions") if "predictions" in self.tables else None

    @property
    def replications(self) -> "DataFrame | None":
        """Return the estimate and the loss of each simulated training set, under keep_replications=true."""
        return self.table("replications") if "replications" in self.tables else None

    def table(self, name: str) -> "DataFrame":
        """Return any stored table by its name."""
        import pandas as pd

        return pd.DataFrame(self.tables[name])

    @property
    def out(self) -> Path | None:
        """Return the result folder, if one was written."""
        return self.folder.path if self.folder else None

    @property
    def failures(self) -> list[str]:
        """Return one line for each cell that failed."""
        return self._stored.failures

    @cached_property
    def summary(self) -> str:
        """Return the text that the command line prints."""
        return terminal.summary(self._stored)

    @cached_property
    def figures(self) -> "dict[str, Figure]":
        """Return the report's figures by name, as matplotlib objects."""
        from riskcurve.report import document
        from riskcurve.report.figures import drawing

        return {chart.name: drawing.draw(chart) for chart in document.compose(self._stored).charts}

    def write_report(self) -> Path:
        """Write the page, its figures and tables, and the summaries. A file that the user edited is moved aside."""
        from riskcurve.report.formats import files

        if self.folder is None:
            raise InputError("This result has no folder. Run it with out=FOLDER.")
        document = files.to_share(self._stored)
        contents = {name: [content] for name, content in files.render(document).items()}
        self.folder.publish(contents | {grid.file: _as_csv(grid) for grid in document.grids}, REPORT_FILES)
        return self.folder.path / "report.html"

    @cached_property
    def _stored(self) -> Stored:
        return Stored(self.tables, self.manifest)

    def __repr__(self) -> str:
        return self.summary

    def _repr_html_(self) -> str:
        from riskcurve.report.formats import files

        return files.notebook_summary(files.to_share(self._stored))


def _as_csv(grid: Grid) -> list[bytes]:
    """Return a table as it is shown. Excel needs the byte order mark to read ± and ∞."""
    columns = zip(grid.header, *grid.rows, strict=True)
    _, *lines = to_csv({str(place): list(column) for place, column in enumerate(columns)})  # headings may repeat
    return [BOM_UTF8, *lines]
