"""Takes a caller's pandas, Polars or Arrow table, without needing any of the three."""

from dataclasses import dataclass
from typing import Any

import duckdb
import narwhals as nw

from engine.errors import SteerError


def snapshot(name: str, table: object) -> nw.DataFrame[Any]:
    """A copy, so that what the caller does to the table later cannot reach the model."""
    try:
        frame: Any = nw.from_native(table, pass_through=True)
        frame = frame.collect() if isinstance(frame, nw.LazyFrame) else frame
    except nw.exceptions.NarwhalsError as error:
        raise SteerError(
            f"Cannot read {name}: {error}", "Give each column its own name."
        ) from error
    if not isinstance(frame, nw.DataFrame):
        raise SteerError(
            f"{name} cannot be of type {type(table).__name__}.",
            "It must be a pandas, Polars or Arrow table. For files, call `engine.load`.",
        )
    index = nw.maybe_get_index(frame)
    if index is not None and all(
        one is not None and one not in frame.columns for one in index.names
    ):
        frame = nw.from_native(frame.to_native().reset_index(), eager_only=True)
    if not frame.columns:
        raise SteerError(f"{name} is empty.", "It needs columns, and one row for each record.")
    copy: nw.DataFrame[Any] = frame.clone()
    return copy


def relation_of(frame: nw.DataFrame[Any], database: duckdb.DuckDBPyConnection) -> Any:
    if frame.implementation.is_pandas():
        return database.from_df(frame.to_native())
    return database.from_arrow(_Stream(frame.to_native()))


@dataclass(frozen=True)
class _Stream:
    """Only Arrow's C interface, since DuckDB would read a Polars table through pyarrow."""

    table: Any

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.table.__arrow_c_stream__(requested_schema)
