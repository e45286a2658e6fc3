"""Brings a table's text cells out of DuckDB as arrays, with no work in Python for each row."""

from collections.abc import Sequence
from dataclasses import dataclass

import duckdb
import numpy as np

from engine.arrays import Floats, Ints

BLANKS = ("", "-", "na", "n/a", "#n/a", "<na>", "null", "none", "\\n")  # for “no number”
TRUTHS = {"true": 1, "yes": 1, "false": 0, "no": 0}


@dataclass(frozen=True, eq=False)
class Coded:
    """A text column of any length: its distinct values, and which one each row has."""

    values: list[str]
    codes: Ints

    def mapped(self, numbers: Sequence[int] | Ints) -> Ints:
        """For each row, the number given for its value."""
        return np.asarray(numbers, np.int32)[self.codes]


def number_in(column: int) -> str:
    """SQL for a column's numbers: NaN where a cell is blank, infinity where it is no number."""
    cell, blanks = f"c{column}", ", ".join(f"'{blank}'" for blank in BLANKS)
    truths = " ".join(f"WHEN lower(trim({cell})) = '{w}' THEN {n}" for w, n in TRUTHS.items())
    return f"""coalesce(TRY_CAST({cell} AS FLOAT), CASE
        WHEN coalesce(lower(trim({cell})), '') IN ({blanks})
        THEN 'nan'::FLOAT {truths}
        ELSE coalesce(TRY_CAST(translate(trim({cell}), ',−', '.-') AS FLOAT), 'inf'::FLOAT) END)"""


def read_columns(
    database: duckdb.DuckDBPyConnection, view: str, texts: Sequence[int], numbers: Sequence[int]
) -> tuple[list[Coded], list[Floats]]:
    """The file is parsed once. Rows come in no set order, but in the same one for every column."""
    cells = [f"coalesce(c{at}, '') AS t{at}" for at in texts]
    cells += [f"{number_in(at)} AS n{at}" for at in numbers]
    database.execute(f"CREATE OR REPLACE TABLE cells AS SELECT {', '.join(cells)} FROM {view}")
    words = {at: _number_the_words(database, at) for at in texts}
    wanted = [f"code{at}" for at in texts] + [f"n{at}" for at in numbers]
    joins = " ".join(f"JOIN words{at} USING (t{at})" for at in texts)
    found = database.sql(f"SELECT {', '.join(wanted)} FROM cells {joins}").fetchnumpy()
    database.execute("DROP TABLE cells")
    coded = [Coded(words[at], np.asarray(found[f"code{at}"])) for at in texts]
    return coded, [np.asarray(found[f"n{at}"]) for at in numbers]


def _number_the_words(database: duckdb.DuckDBPyConnection, at: int) -> list[str]:
    database.execute(
        f"""CREATE OR REPLACE TABLE words{at} AS
        SELECT t{at}, (row_number() OVER () - 1)::INTEGER AS code{at}
        FROM (SELECT DISTINCT t{at} FROM cells)"""
    )
    words = database.sql(f"SELECT t{at} FROM words{at} ORDER BY code{at}").fetchall()
    return [word for (word,) in words]
