"""Two ways into a catalogue: by a whole title, and by the words of titles and authors."""

from bisect import bisect_left
from collections import defaultdict
from itertools import chain

import numpy as np

from engine.arrays import Bools
from engine.data.dataset import Catalogue
from engine.errors import SteerError
from engine.personas.titles import bare, in_digits, title_key, words

_LAST_LETTER = "\U0010ffff"


def row_with_id(catalogue: Catalogue, item_id: str) -> int:
    if item_id not in catalogue.row_of:
        raise SteerError(f"No item here has the id “{item_id}”.", "Give its title instead.")
    return catalogue.row_of[item_id]


def names_of(catalogue: Catalogue, row: int) -> list[str]:
    """What an item is called, its own title first, with no year or series."""
    return [bare(catalogue.titles[row]), *map(bare, catalogue.aliases[row])]


def rows_by_title(catalogue: Catalogue) -> dict[str, list[int]]:
    """The rows that go by each `title_key`."""
    rows: dict[str, list[int]] = {}
    for row in range(len(catalogue)):
        for key in set(map(title_key, names_of(catalogue, row))):
            rows.setdefault(key, []).append(row)
    return rows


class WordIndex:
    """Words in alphabetical order with their rows end to end, so that a prefix is one slice."""

    def __init__(self, catalogue: Catalogue) -> None:
        rows: defaultdict[str, list[int]] = defaultdict(list)
        columns = zip(catalogue.titles, catalogue.aliases, catalogue.authors, strict=True)
        for row, (title, aliases, authors) in enumerate(columns):
            text = " ".join([title, *aliases, *authors])
            if "-" in text or "'" in text:  # “spiderman” finds Spider-Man, “avventura” L'Avventura
                text += " " + text.replace("-", "").replace("'", " ")
            for word in words(text):
                rows[word].append(row)
        for word in [word for word in rows if in_digits(word) != word]:
            rows[in_digits(word)] += rows[word]
        self._n_rows = len(catalogue)
        self._words = sorted(rows)
        self._starts = np.cumsum([0, *(len(rows[word]) for word in self._words)])
        self._rows = np.fromiter(chain.from_iterable(rows[word] for word in self._words), np.int32)

    def having(self, word: str) -> Bools:
        return self._between(word, word + " ")

    def starting(self, prefix: str) -> Bools:
        return self._between(prefix, prefix + _LAST_LETTER)

    def resembling(self, word: str) -> Bools:
        """Rows with a word that starts so, or that is a slip of the fingers away."""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        found = self.starting(word)
        slips = 0 if len(word) < 3 or word.isdigit() else 1 if len(word) < 7 else 2
        for _, _, at in process.extract(
            word, self._words, scorer=OSA.distance, score_cutoff=slips, limit=None
        ):
            found[self._rows[self._starts[at] : self._starts[at + 1]]] = True
        return found

    def _between(self, first: str, end: str) -> Bools:
        low, high = (self._starts[bisect_left(self._words, word)] for word in (first, end))
        found = np.zeros(self._n_rows, np.bool_)
        found[self._rows[low:high]] = True
        return found
