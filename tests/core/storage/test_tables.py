import csv

import numpy as np
import pytest

from npdocnade.core.storage.tables import write_csv


def written(path, cells):
    write_csv(path, ["name"], ([cell] for cell in cells))
    with open(path, encoding="utf-8", newline="") as stream:
        return [cell for (cell,) in csv.reader(stream)][1:]


def test_formulas_stay_text(tmp_path):
    cells = ["=1+1", "+SUM(A1)", "-2+3", "@user", " =A1", "\tx", "-", "-inf"]
    assert written(tmp_path / "a.csv", cells) == ["'" + cell for cell in cells]


def test_numbers_and_other_text_are_untouched(tmp_path):
    cells = ["-1", "+2.5", "-1e-3", -4, np.float32(-0.1), np.float64(-0.5), "007", 'é,"\n=b', ""]
    assert written(tmp_path / "a.csv", cells) == [str(cell) for cell in cells]


def test_a_carriage_return_starts_no_row(tmp_path):
    assert written(tmp_path / "a.csv", ["a\r=1"]) == ["a\n=1"]


def test_a_fault_among_the_rows_writes_nothing(tmp_path):
    with pytest.raises(ZeroDivisionError):
        write_csv(tmp_path / "a.csv", ["n"], ([1 / n] for n in (1, 0)))
    assert not list(tmp_path.iterdir())
