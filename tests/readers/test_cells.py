import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linlab.readers.cells import to_number
from linlab.readers.grid import read_grid

NUMBERS = {"−1.5": -1.5, "１２．５": 12.5, " +.28 ": 0.28, "1,5": 1.5, "0,125": 0.125, "1E-3": 0.001}
NUMBERS |= {
    "1,234.5": 1234.5,
    "1.234,5": 1234.5,
    "1 234": 1234,
    "1.234": 1.234,
    "7%": 0.07,
    "1,234,567": 1234567,
}


@pytest.mark.parametrize("cell", NUMBERS)
def test_typed_numbers(cell):
    assert to_number(cell) == NUMBERS[cell]


@pytest.mark.parametrize(
    "cell", ["", "nan", "inf", "1e999", "1_0", "0x1F", "10²", "1.2.3", "5.l", "1,234", "3,", "%"]
)
def test_other_cells_are_no_numbers(cell):
    assert to_number(cell) is None


def test_the_decimal_mark_settles_an_ambiguous_number():
    assert [to_number(cell, mark) for cell in ("1,234", "1.234") for mark in ".,"] == [
        1234,
        1.234,
        1.234,
        1234,
    ]


@settings(derandomize=True)
@given(st.floats(allow_nan=False, allow_infinity=False))
def test_every_float_survives_either_mark(number):
    assert to_number(repr(number)) == number == to_number(repr(number).replace(".", ","), ",")


@pytest.mark.parametrize("separator", [",", ";", "\t", "，"])
def test_a_grid_keeps_leading_zeros_and_blank_rows(tmp_path, separator):
    (tmp_path / "a").write_text("id,name\n\n007, Ann Lee\n008,Bo\n".replace(",", separator), "utf-8")
    assert read_grid(tmp_path / "a")[:3] == [["id", "name"], [], ["007", "Ann Lee"]]


def test_a_sheet_reads_as_it_was_typed(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["007", 2023001, 1.5])
    book.save(tmp_path / "a.xlsx")
    assert read_grid(tmp_path / "a.xlsx") == [["007", "2023001", "1.5"]]
