"""Writes lists to a file as they come. It takes its name only once it is whole."""

import csv
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from engine.data.text import spreadsheet_safe
from engine.errors import SteerError
from engine.folders import replacing

COLUMNS = {"user": "VARCHAR", "rank": "INTEGER", "id": "VARCHAR", "score": "DOUBLE"}

Row = tuple[str, int, str, float]


def write_rows(rows: Iterable[Row], path: Path) -> None:
    check_destination(path)
    with replacing(path) as draft:
        _WRITERS[path.suffix.lower()](rows, draft)


def check_destination(path: Path) -> None:
    if path.suffix.lower() not in _WRITERS:
        raise SteerError(
            f"Cannot tell the format of “{path.name}”.", "End it in .parquet, .csv or .jsonl."
        )
    if path.is_dir():
        raise SteerError(f"{path} is a folder.", "Name a file.")


def _csv(rows: Iterable[Row], path: Path) -> None:
    def text(cell: str) -> str:
        return cell if cell.removeprefix("-").isdecimal() else spreadsheet_safe(cell)

    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(COLUMNS)
        writer.writerows((text(user), rank, text(item), score) for user, rank, item, score in rows)


def _json_lines(rows: Iterable[Row], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(json.dumps(dict(zip(COLUMNS, row, strict=True))) + "\n" for row in rows)


def _parquet(rows: Iterable[Row], path: Path) -> None:
    """DuckDB cannot append to Parquet, so the rows wait in a file beside it."""
    import glob

    import duckdb

    lines = path.with_suffix(".rows")
    config: dict[str, Any] = {"threads": 1, "autoinstall_known_extensions": False}
    try:
        _json_lines(rows, lines)
        with duckdb.connect(config=config) as database:
            database.execute("SET enable_progress_bar = false")
            table = database.read_json(
                glob.escape(str(lines.absolute())),
                columns=COLUMNS,
                format="newline_delimited",
                hive_partitioning=False,
            )
            table.write_parquet(str(path.absolute()), compression="zstd")
    except duckdb.IOException as error:
        raise OSError(str(error).rpartition(": ")[2]) from error
    finally:
        lines.unlink(missing_ok=True)


_WRITERS = {".parquet": _parquet, ".csv": _csv, ".jsonl": _json_lines}
