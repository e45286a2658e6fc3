"""Times one nudge in the engine against `implicit`'s own recommend, and at a million items.

python -m benchmarks.nudge --data DATA
"""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
from implicit.cpu.als import AlternatingLeastSquares
from threadpoolctl import threadpool_limits

from engine.cache.build import BuildOptions
from engine.data.dataset import Catalogue, FullCounts, Histories, TagScores
from engine.model.factors import Factors, Settings
from engine.model.probes import fit_directions
from engine.model.space import ItemSpace
from engine.ranking.bench import Workbench
from engine.ranking.query import Query

PRESSES = 400  # for each user


def seconds(call: Callable[[], object]) -> float:
    started = perf_counter()
    call()
    return perf_counter() - started


def p95_ms(times: list[float]) -> float:
    return 1000 * float(np.percentile(times, 95))


def presses(bench: Workbench, user: int, steering: str, count: int) -> Iterator[tuple[Query, bool]]:
    """A seeded random walk over all dials, and whether each press is a dial's first that way."""
    random, names = np.random.default_rng(user), bench.model.dial_names
    query = Query(bench.user(bench.dataset.user_ids[user]), steering=steering)
    bench.listing(query)
    pressed = set()
    for _ in range(count):
        name = names[random.integers(len(names))]
        notch = int(np.clip(query.notch(name) + random.choice([-1, 1]), -5, 5))
        query = query.turned(name, notch)
        yield query, bool(notch) and (name, notch > 0) not in pressed
        pressed.add((name, notch > 0))


def compare(
    bench: Workbench, users: range, count: int, against: str, base: Callable[[int], object]
) -> None:
    """The two sides take turns, call by call."""
    for steering in ("classic", "calibrated"):
        ours, firsts, theirs = [], [], []
        for user in users:
            for query, first in presses(bench, user, steering, count):
                ours.append(seconds(partial(bench.listing, query)))
                firsts += ours[-1:] * first
                theirs.append(seconds(partial(base, user)))
        print(
            f"{steering:>10}: p95 {p95_ms(ours):.2f} ms against {p95_ms(theirs):.2f} ms for "
            f"{against}: {p95_ms(ours) / p95_ms(theirs):.2f}×. "
            f"First presses alone: p95 {p95_ms(firsts):.2f} ms."
        )


def against_implicit(bench: Workbench) -> None:
    histories, users = bench.dataset.histories, range(10)
    with threadpool_limits(1, "blas"):  # only to spare its warning
        als = AlternatingLeastSquares(factors=bench.model.factors.settings.factors)
    als.item_factors = bench.model.factors.items
    als.user_factors = bench.model.factors.fold_in(histories.take(list(users)))
    seen = [histories.take([user]).matrix() for user in users]
    print(f"{bench.dataset.n_items:,} items, k = {als.factors} (target: at most 3×)")
    compare(bench, users, PRESSES, "implicit", lambda user: als.recommend(user, seen[user], N=10))


def at_a_million(like: Workbench, n_items: int = 1_000_000, k: int = 64) -> None:
    """Random factors, with nine tags that follow directions in them."""
    random = np.random.default_rng(0)
    items = random.standard_normal((n_items, k), np.float32) / 8
    signal = random.standard_normal((9, k), np.float32) @ items.T
    scores = 1 / (1 + np.exp(-signal - random.standard_normal(signal.shape, np.float32)))
    read = (dict.fromkeys(random.integers(n_items, size=100).tolist(), 5.0) for _ in range(2))
    histories = Histories.of(read, n_items)
    ids, nothing = list(map(str, range(n_items))), [[]] * n_items
    dataset = replace(
        like.dataset,
        catalogue=Catalogue(ids, ids, nothing, [None] * n_items, nothing, nothing, nothing),
        user_ids=["0", "1"],
        histories=histories,
        full_counts=FullCounts(n_items, random.integers(5, 1000, n_items)),
        tags=TagScores([f"tag {n}" for n in range(9)], scores),
    )
    space = ItemSpace(items, dataset.item_counts)
    model = replace(
        like.model,
        dataset=dataset,
        factors=Factors.of(Settings(k, 100), items),
        directions=fit_directions(space, scores, [""] * n_items, 0),
    )
    bench = Workbench(replace(like.built, model=model), like.home)
    print(f"{n_items:,} items, k = {k} (target: at most 2×)")
    compare(bench, range(2), PRESSES, "one product", lambda user: items @ items[user])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", required=True)
    parser.add_argument("--factors", type=int, default=256)
    arguments = parser.parse_args()
    with TemporaryDirectory() as home:
        bench = Workbench.load(arguments.data, home, wishes=BuildOptions(arguments.factors, 100))
    against_implicit(bench)
    at_a_million(bench)


if __name__ == "__main__":
    main()
