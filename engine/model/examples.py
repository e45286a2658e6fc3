from dataclasses import dataclass


@dataclass(frozen=True)
class ExampleDial:
    name: str
    like: tuple[str, ...]  # item ids
    unlike: tuple[str, ...]
