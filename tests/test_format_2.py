"""A result folder as version 0.2.0 wrote it opens in every later version."""

import shutil
from pathlib import Path

import pytest
from helpers import ROOT

import riskcurve


def test_a_folder_of_format_2_opens_whole(cli):
    shutil.copytree(ROOT / "tests" / "format_2", "old")
    assert cli("report", "old")[0] == 0
    result = riskcurve.load("old")
    # Two successes in eight, under Beta(2, 3).
    assert result.estimates.estimate.tolist()[:3] == pytest.approx([2 / 8, 3 / 11, 4 / 13])
    keys = ["prior", "estimator", "n"]
    assert len(result.results) == 30 and result.standings[keys].equals(result.results[keys])
    assert result.plan.n.tolist() == [11, 1, 3, 11, 31, 29] and "overall" in set(result.checks.check)
    assert "needs 3 observations" in Path("old/summary.md").read_text("utf-8")
    drawn = {path.stem for path in Path("old/figures").glob("*.png")}
    assert {"risk", "posterior", "sampling", "target", "truths"} <= drawn


def test_another_version_alone_is_named_and_is_no_difference(cli):
    cli("report=false", "out=old")
    manifest = Path("old/manifest.json")
    manifest.write_text(manifest.read_text().replace(f'"{riskcurve.__version__}"', '"0.2.0"'))
    status, said, _ = cli("verify", "old")
    assert status == 0 and "and was 0.2.0" in said
