"""Opens the ratings table on Spark. Of the file, this machine reads only the header."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pyspark.sql import functions as sql

from engine.data.archive import open_member, unpacked
from engine.data.columns import DAT_COLUMNS
from engine.data.source_files import SourceFiles
from engine.data.tables.cells import BLANKS
from engine.data.tables.header import Header
from engine.data.tables.opening import JSON_SUFFIXES, SAMPLE_BYTES, dialect_of, kind_of
from engine.data.text import shortened
from engine.errors import SteerError


@dataclass(frozen=True)
class RatingRows:
    path: Path  # as the user knows it
    frame: Any  # `user` and `item` as text; `cell`, the rating as written; `rating`, a float


def open_ratings(spark: Any, files: SourceFiles) -> RatingRows:
    """A blank rating is null, and one that is no number is infinite."""
    folder, name = files.recipe.path, files.recipe.files["ratings"]
    shown = folder / name
    file = shown if folder.is_dir() else _out_of_zip(spark, files)
    if kind_of(name) == ".parquet":
        frame = spark.read.parquet(_literal(file))
        names = frame.columns
    elif kind_of(name) in JSON_SUFFIXES:
        frame = spark.read.json(_literal(file), primitivesAsString=True, mode="FAILFAST")
        names = frame.columns
    else:
        frame, names = _delimited(spark, file, shown, files)
    header = Header(shown, names, files.spellings("ratings"))
    files.require_named("ratings", header)

    def text(at: int | None) -> Any:
        cell = sql.lit("") if at is None else sql.col(f"c{at}").cast("string")
        return sql.regexp_replace(sql.coalesce(cell, sql.lit("")), r"^\s+|\s+$", "")

    cells = frame.toDF(*(f"c{at}" for at in range(len(names)))).select(
        sql.regexp_replace(text(header.require("user")), r"^([0-9]+)[.,]0$", "$1").alias("user"),
        text(header.require("item")).alias("item"),
        text(header.find("rating")).alias("cell"),
    )
    number = sql.expr("coalesce(try_cast(replace(cell, ',', '.') AS FLOAT), float('inf'))")
    rating = sql.when(~sql.lower("cell").isin(*BLANKS, "nan"), number)
    rows = cells.withColumn("rating", rating)
    return RatingRows(shown, rows.where("user != '' OR item != '' OR rating IS NOT NULL"))


def _delimited(spark: Any, file: Path, shown: Path, files: SourceFiles) -> tuple[Any, list[str]]:
    first = min(file.glob("[!._]*"), default=file) if file.is_dir() else file
    with open_member(first.parent, first.name) as stream:
        start = stream.read(SAMPLE_BYTES)
    if b"\0" in start:
        raise SteerError(f"{shown} is not in UTF-8, which Spark reads.", "Save it as UTF-8.")
    dialect = dialect_of(start, shown, files.spellings("ratings"), DAT_COLUMNS["ratings"])
    if dialect.header_line > 1:
        raise SteerError(
            f"{shown} has its header on line {dialect.header_line}, and Spark needs it first.",
            "Remove the lines above it.",
        )
    width = len(dialect.header)
    frame = spark.read.csv(
        _literal(file),
        schema=", ".join(f"c{at} STRING" for at in range(width + 1)),  # one more, to catch strays
        header=bool(dialect.header_line),
        sep=dialect.separator,
        quote=dialect.quote,
        escape='"',
        ignoreLeadingWhiteSpace=True,
    )
    if stray := frame.where(f"c{width} IS NOT NULL").first():
        row = shortened(dialect.separator.join(cell or "" for cell in stray))
        raise SteerError(
            f"{shown} has a row with more cells than its header: “{row}”.",
            "Mend the row: a cell that holds the separator or a quote needs quotes.",
        )
    return frame.drop(f"c{width}"), dialect.header


def _out_of_zip(spark: Any, files: SourceFiles) -> Path:
    folder, name = files.recipe.path, files.recipe.files["ratings"]
    if not spark.sparkContext.master.startswith("local"):
        raise SteerError(
            f"A cluster cannot read inside {folder}.", "Unpack it where every worker can see it."
        )
    return unpacked(folder, name, files.reader.scratch / "ratings")


def _literal(file: Path) -> str:
    """Hadoop takes every path for a pattern, and one with no scheme for a path in HDFS."""
    return "file://" + re.sub(r"[\\*?\[\]{}]", r"\\\g<0>", file.as_posix())
