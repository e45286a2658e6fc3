"""Files as people save them give what clean ones give."""

import gzip
import re

import duckdb
import numpy as np
import pytest

from engine.data.tables import opening
from engine.data.text import decode
from tests.data.samples import ITEMS, RATINGS, SCORES, add_recipe, contents, read, score, write


def header_then(change):
    return lambda text: change(text.partition("\n")[0]) + "\n" + text.partition("\n")[2]


HABITS = {
    "semicolons and decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "quoted decimal commas": lambda text: re.sub(r"(\d+)\.(\d+)", r'"\1,\2"', text),
    "tabs": lambda text: text.replace(",", "\t"),
    "a BOM": lambda text: text.encode("utf-8-sig"),
    "cp1252": lambda text: text.encode("cp1252"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 5),
    "shouted headers": header_then(lambda header: f" {header.upper().replace(',', ' , ')} "),
    "padded cells": lambda text: text.replace(",", " , "),
    "blank rows": lambda text: "\n" + text.replace("\n", "\n\n,,\n  \n", 3),
    "a title": lambda text: f"My items, exported on Monday\n\n{text}",
    "a padded title": lambda text: f"Export,,\n,,\n{text}",
    "an empty last column": lambda text: text.replace("\n", ",\n"),
    "ids as floats": lambda text: re.sub(r"(?m)^(\d+),", r"\1.0,", text),
}


@pytest.mark.parametrize("habit", HABITS)
def test_text_habits(habit, own, clean):
    for path in own.iterdir():
        saved = HABITS[habit](path.read_text(encoding="utf-8"))
        path.write_bytes(saved if isinstance(saved, bytes) else saved.encode())
    assert contents(read(own)) == clean


@pytest.mark.parametrize("suffix", [".parquet", ".jsonl", ".jsonl.gz", ".csv.gz"])
def test_other_formats(suffix, own, clean, tmp_path):
    for path in list(own.iterdir()):
        table = path.rename(tmp_path / path.name)
        saved = tmp_path / f"{path.stem}{suffix}"
        duckdb.connect().execute(f"COPY (FROM '{table}') TO '{saved}'")
        saved.rename(own / saved.name)
    assert contents(read(own)) == clean


def test_a_folder_of_parquet_parts(own, clean, tmp_path):
    table = (own / "ratings.csv").rename(tmp_path / "ratings.csv")
    (parts := tmp_path / "ratings.parquet").mkdir()
    for odd in (0, 1):
        rows = f"FROM '{table}' WHERE item % 2 = {odd}"
        duckdb.connect().execute(f"COPY ({rows}) TO '{parts}/part-{odd}.parquet'")
    parts.rename(own / parts.name)
    assert contents(read(own)) == clean


def test_files_too_large_to_decode_are_read_where_they_lie(own, clean, monkeypatch):
    monkeypatch.setattr(opening, "MAX_DECODED_BYTES", 0)
    path = own / "ratings.csv"
    (own / "ratings.csv.gz").write_bytes(gzip.compress(path.read_text().encode("utf-8-sig")))
    path.unlink()
    assert contents(read(own)) == clean


def test_other_spellings_and_scales(own, clean):
    write(own / "ratings.csv", "Stars,Book ID,reader_id", [(2 * r, i, u) for u, i, r in RATINGS])
    write(own / "tags.csv", "book,label,relevance", [(i, t, round(100 * s)) for i, t, s in SCORES])
    assert contents(read(own)) == clean


def test_a_recipe_names_files_and_columns(own, clean):
    (own / "ratings.csv").unlink()
    write(own / "log.csv", "wer,was,x'); DROP TABLE cells; --", RATINGS)
    add_recipe(
        own,
        '[files]\nratings = "log.csv"\n'
        '[columns.ratings]\nuser = "wer"\nitem = "was"\nrating = "x\'); DROP TABLE cells; --"',
    )
    assert contents(read(own)) == clean


def test_leading_zeros_stay_even_where_one_file_lost_them(own):
    write(own / "items.csv", "id,title", [(f"{item:03}", "A") for item in ITEMS])
    write(own / "ratings.csv", "user,item", [(f"u{user}", item) for user, item, _ in RATINGS])
    dataset = read(own)
    assert dataset.catalogue.ids[:2] == ["001", "002"]
    assert dataset.user_ids[:3] == ["u1", "u10", "u11"]
    assert score(dataset, "scary", "010") == 0.5
    assert np.isnan(dataset.histories.stars).all()


def test_what_is_dropped_is_counted(own, clean):
    extra = [(1, 1, 0.5), (1, 1, ""), (1, 99, 4), (77, 20, 4)]
    write(own / "ratings.csv", "user,item,rating", extra + RATINGS)
    write(own / "tags.csv", "item,tag,score", [*SCORES, (99, "scary", 1)])
    with (own / "items.csv").open("a", encoding="utf-8") as items:
        items.write("1,Café Story 1,Comedy\n")
    dataset = read(own)
    assert contents(dataset) == clean
    assert dataset.dropped == {
        "repeated items": 1,
        "repeated ratings": 2,
        "ratings of unknown items": 1,
        "ratings of items with fewer than 5 ratings": 1,
        "users left with no ratings": 1,
        "tags of unknown items": 1,
    }


def test_text_stays_text(own):
    titles = {1: "\x1b[31mRed\u202e [REC]", 2: 'Two\nlines, "quoted"'}
    write(own / "items.csv", "id,title", [(item, titles.get(item, "A")) for item in ITEMS])
    assert read(own).catalogue.titles[:2] == ["Red [REC]", 'Two lines, "quoted"']


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["Freedom™", "id,title\n1,Amélie – l’été\n", ""])
def test_even_a_few_bytes_decode(text, encoding):
    assert decode(text.encode(encoding)) == text
