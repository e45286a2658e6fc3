"""Each item's three highest cosines to a history, by a knockout tournament over all items at once.

Sorting a short row for each of thousands of items takes three times as long.
"""

import numpy as np

from engine.arrays import Floats

CELLS_AT_ONCE = 120_000  # of cosines, so that they stay in the processor's cache


def mean_of_nearest_three(history: Floats, items: Floats) -> Floats:
    """`history` is titles × dimensions, and `items` dimensions × items."""
    width = 64 * max(CELLS_AT_ONCE // len(history) // 64, 1)  # whole cache lines
    blocks = (history @ items[:, start : start + width] for start in range(0, len(items.T), width))
    finalists = np.hstack([_finalists(cosines) for cosines in blocks])
    podium: list[Floats] = []
    for row in finalists:
        for place, held in enumerate(podium):
            podium[place], row = np.maximum(held, row), np.minimum(held, row)
        podium = [*podium, row][:3]
    return np.asarray(sum(podium) / len(podium))


def _finalists(rows: Floats) -> Floats:
    """A few rows that hold each column's three highest values.

    Of a round's losers only the best can be among them: any other has it and two winners ahead.
    """
    kept = []
    while len(rows) > 6:
        half = len(rows) // 2
        first, second = rows[:half], rows[-half:]
        kept.append(np.minimum(first, second).max(0))
        np.maximum(first, second, out=first)
        rows = rows[:-half]  # the winners, and the middle row if it had no match
    return np.vstack([rows, *kept])
