"""One line of a script, as a verb and its words."""

import re
from dataclasses import dataclass

from engine import SteerError

_WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+)')


@dataclass(frozen=True, init=False)
class Words:
    verb: str
    args: tuple[str, ...]

    def __init__(self, verb: str, *args: object) -> None:
        object.__setattr__(self, "verb", verb)
        object.__setattr__(self, "args", tuple(map(str, args)))

    @classmethod
    def parse(cls, line: str) -> "Words":
        """Words apart by spaces. Double quotes keep some together; apostrophes are plain text."""
        verb, *args = (bare or quoted.replace('""', '"') for quoted, bare in _WORD.findall(line))
        return cls(verb.lower(), *args)

    def __str__(self) -> str:
        return " ".join([self.verb, *map(_quoted, self.args)])

    @property
    def text(self) -> str:
        """All arguments as one name, so that `dial coming of age` needs no quotes."""
        return " ".join(self.args)

    def number(self, index: int = -1) -> int:
        word = self.args[index].replace("−", "-") if self.args else ""
        if not re.fullmatch(r"[+-]?[0-9]{1,9}", word):
            raise SteerError(f"“{self}” needs a whole number.", "For example: nudge scary +1")
        return int(word)


def _quoted(word: str) -> str:
    plain = word and not re.search(r'\s|^"', word)
    return word if plain else '"' + word.replace('"', '""') + '"'
