import datetime
import zipfile

import pytest

from engine.data.tables.contents import contents_of
from engine.errors import SteerError
from tests.data import samples
from tests.data.samples import ITEMS, RATINGS, SCORES, contents, read, workbook


def changed(path, old, new):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, part in parts.items():
            archive.writestr(name, part.replace(old, new))
    return path.read_bytes()


def test_every_table_may_be_a_workbook_with_other_sheets(tmp_path, clean):
    items = [(i, samples.title(i), samples.genre(i)) for i in ITEMS]
    workbook(tmp_path / "ratings.xlsx", S=[["Export"], [], ["user", "item", "rating"], *RATINGS])
    workbook(tmp_path / "items.xlsx", S=[["id", "title", "genres"], *items])
    workbook(tmp_path / "tags.xlsx", Notes=[["a", "b"]], Tags=[["item", "tag", "score"], *SCORES])
    (tmp_path / "~$tags.xlsx").write_bytes(b"Excel's lock")
    dataset = read(tmp_path)
    assert contents(dataset) == clean
    assert dataset.account["Read"][2].startswith("tags.xlsx (sheet “Tags”)")
    assert dataset.account["Passed over"] == ["tags.xlsx, sheet Notes"]


def test_a_csv_wins_over_the_workbook_that_it_was_saved_from(own, clean):
    workbook(own / "ratings.xlsx", S=[["user", "item"]])
    assert (contents(read(own)), samples.recipe_of(own).other_files) == (clean, ("ratings.xlsx",))


def test_cells_read_as_excel_shows_them(tmp_path):
    cells = [1984, 9780439554930, 2.5, datetime.datetime(2020, 1, 2), 'a "b", c', None]
    raw = workbook(tmp_path / "x.xlsx", S=[cells]).read_bytes()
    assert contents_of(raw, "x").text == '1984,9780439554930,2.5,2020-01-02,"a ""b"", c"\n'


def test_a_bad_cell_is_named_by_its_row(own):
    (own / "ratings.csv").unlink()
    workbook(own / "ratings.xlsx", S=[[], ["user", "item", "rating"], [1, 1, "good"], *RATINGS])
    with pytest.raises(SteerError, match=r"ratings\.xlsx, line 3: rating “good”"):
        read(own)


@pytest.mark.parametrize(
    ("old", "new"),
    [(b"<sheetData>", b" " * 10**6 + b"<sheetData>"), (b'r="B1"', b'r="XFD1048576"')],
    ids=["unpacked size", "a far cell"],
)
def test_one_past_the_limits_is_refused_unread(tmp_path, old, new):
    raw = changed(workbook(tmp_path / "x.xlsx", S=[["a", "b"]]), old, new)
    with pytest.raises(SteerError, match="x is too large"):
        contents_of(raw, "x", max_bytes=10**6)


def test_a_damaged_one_is_named(tmp_path):
    raw = workbook(tmp_path / "x.xlsx", S=[["a", "b"]]).read_bytes()
    for damaged in (raw[:-30], b"\xd0\xcf\x11\xe0" + bytes(600)):
        with pytest.raises(SteerError, match="x is a damaged or locked workbook"):
            contents_of(damaged, "x")
