"""A whole report as one value, and its form in report.json."""

from dataclasses import dataclass, field, fields, is_dataclass
from math import isfinite
from types import UnionType
from typing import Any, Literal, get_args, get_origin, get_type_hints

from engine.data.text import clean
from engine.experiments.blocks import Block, Finding, Table

FORMAT = 1
DECIMALS = 6


@dataclass(frozen=True)
class Section:
    title: str
    question: str
    findings: list[Finding] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    skipped: str | None = None  # why it did not run

    def table(self, key: str) -> Table:
        return {block.key: block for block in self.blocks if isinstance(block, Table)}[key]


@dataclass(frozen=True)
class Setup:
    """What was measured, and with which settings."""

    noun: str
    ratings: int
    users: int
    items: int
    tags: int
    scores_from: str
    credit: str
    dials: list[str]
    trainer: str
    factors: int
    regularization: float
    model_seed: int


@dataclass(frozen=True)
class Report:
    data: str  # the recipe's name
    version: str
    seed: int
    setup: Setup
    experiments: dict[str, Section]  # by code: "E1"
    timings: dict[str, float]  # seconds; all that differs between two runs with one seed
    format: int = FORMAT

    def to_dict(self) -> dict[str, Any]:
        """What report.json holds."""
        document: dict[str, Any] = to_json(self)
        return document


def to_json(value: Any) -> Any:
    """A Report, or any part of one, in the types that JSON holds."""
    if is_dataclass(value):
        kind = {"kind": _kind(type(value))} if isinstance(value, Block) else {}
        return kind | {f.name: to_json(getattr(value, f.name)) for f in fields(value)}
    if isinstance(value, dict):
        return {key: to_json(item) for key, item in value.items()}
    if isinstance(value, list):
        return [to_json(item) for item in value]
    return round(value, DECIMALS) + 0.0 if isinstance(value, float) else value


def from_json(document: Any) -> Report:
    """The inverse of `to_json`. Raises ValueError for anything of another shape."""
    report: Report = _read(Report, document)
    return report


def _read(wanted: Any, value: Any) -> Any:
    origin, inner = get_origin(wanted), get_args(wanted)
    if origin is UnionType:
        return _read(next((one for one in inner if _fits(one, value)), inner[0]), value)
    if not _fits(wanted, value):
        raise ValueError(f"{clean(str(value))[:40]} is out of place.")
    if origin is list:
        return [_read(inner[0], item) for item in value]
    if origin is dict:
        return {clean(key): _read(inner[1], item) for key, item in value.items()}
    if isinstance(wanted, type) and is_dataclass(wanted):
        hints = get_type_hints(wanted)
        if missing := hints.keys() - value.keys():
            raise ValueError(f"“{min(missing)}” is missing.")
        return wanted(**{name: _read(hint, value[name]) for name, hint in hints.items()})
    return clean(value) if wanted is str else value


def _fits(wanted: Any, value: Any) -> bool:
    if get_origin(wanted) is Literal:
        return value in get_args(wanted)
    if wanted in get_args(Block):
        return isinstance(value, dict) and value.get("kind") == _kind(wanted)
    if is_dataclass(wanted):
        return isinstance(value, dict)
    if wanted is float:
        return isinstance(value, int | float) and isfinite(value)
    return isinstance(value, get_origin(wanted) or wanted)


def _kind(block: type) -> str:
    return block.__name__.lower()
