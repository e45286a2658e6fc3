"""Times what a user waits for, against `implicit`'s own recommend, and at a million items.

python -m benchmarks.nudge --data DATA

Each time is of a whole `Recommendation`. The kinds of press take turns with the yardstick, user
by user, so that a slow spell of the machine falls on all of them.
"""

import argparse
import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
from implicit.cpu.als import AlternatingLeastSquares
from threadpoolctl import threadpool_limits

from engine import BuildOptions, Recommender
from engine.cache.build import Built, build
from engine.data.dataset import Catalogue, FullCounts, Histories, TagScores
from engine.data.locate import locate
from engine.model.factors import Factors, Settings
from engine.model.probes import fit_directions
from engine.model.profiles import fit_profiles
from engine.model.space import ItemSpace

Call = Callable[[], object]


def seconds(call: Call) -> float:
    started = perf_counter()
    call()
    return perf_counter() - started


def presses(model: Recommender, user: int, steering: str) -> Iterator[tuple[str, Call]]:
    """One visit, with dials and directions drawn at random. Make each call as it comes."""
    random, persona = np.random.default_rng(user), f"user:{model.user_ids[user]}"
    offered = model.panel(persona)
    names = [offered[n] for n in random.permutation(len(offered))]
    ways = {name: int(random.choice([-1, 1])) for name in names}
    dial, *others = names

    def at(notch: int, turned: int) -> dict[str, int]:
        return {dial: notch * ways[dial], **{name: 2 * ways[name] for name in others[:turned]}}

    ranker = model.ranker(persona, steering=steering)
    yield "the list at rest", ranker.recommend
    yield "a dial's first press", partial(ranker.recommend, at(1, 0))
    yield "its second press", partial(ranker.recommend, at(2, 0))
    yield "a press repeated", partial(ranker.recommend, at(1, 0))
    for turned, kind in ((1, "one other dial turned"), (3, "three other dials turned")):
        if turned <= len(others):
            ranker = model.ranker(persona, steering=steering)  # to which the dial is new
            ranker.recommend(at(0, turned))
            yield f"a press with {kind}", partial(ranker.recommend, at(1, turned))
    afresh = partial(model.recommend, persona, steering=steering)
    yield "recommend afresh, one dial", partial(afresh, dials=at(2, 0))
    yield "recommend afresh, four dials", partial(afresh, dials=at(2, 3))


def compare(built: Built, users: int, against: str, base: Callable[[int], object]) -> None:
    model = Recommender(built)
    for steering in ("classic", "calibrated"):
        for _, call in presses(model, 0, steering):  # what a model works out only once
            call()
        times: defaultdict[str, list[float]] = defaultdict(list)
        for user in range(users):
            for kind, call in presses(model, user, steering):
                times[against].append(seconds(partial(base, user)))
                times[kind].append(seconds(call))
        usual, slow = np.percentile(times[against], [50, 95])
        print(f"  {steering}, {users} users: median, and p95")
        for kind, taken in times.items():
            median, p95 = np.percentile(taken, [50, 95])
            print(
                f"    {kind:<38}{1000 * median:8.2f} ms {median / usual:6.1f}×"
                f"{1000 * p95:9.2f} ms {p95 / slow:6.1f}×",
                flush=True,
            )


def against_implicit(built: Built, users: int) -> None:
    model = built.model
    histories, users = model.dataset.histories, min(users, len(model.dataset.user_ids))
    with threadpool_limits(1, "blas"):  # only to spare its warning
        als = AlternatingLeastSquares(factors=model.factors.settings.factors)
    als.item_factors = model.factors.items
    als.user_factors = model.factors.fold_in(histories.take(list(range(users))))
    seen = [histories.take([user]).matrix() for user in range(users)]
    print(f"{model.dataset.n_items:,} items, k = {als.factors}")
    compare(built, users, "implicit's recommend", lambda n: als.recommend(n, seen[n], N=10))


def at_a_million(like: Built, users: int, n_items: int = 1_000_000, k: int = 64) -> None:
    """Random factors as if from outside, with nine tags that follow directions in them."""
    random = np.random.default_rng(0)
    items = random.standard_normal((n_items, k), np.float32) / 8
    signal = random.standard_normal((9, k), np.float32) @ items.T
    scores = 1 / (1 + np.exp(-signal - random.standard_normal(signal.shape, np.float32)))
    read = (dict.fromkeys(random.integers(n_items, size=100).tolist(), 5.0) for _ in range(users))
    ids, nothing = list(map(str, range(n_items))), [list[str]()] * n_items
    dataset = replace(
        like.model.dataset,
        catalogue=Catalogue(ids, ids, nothing, [None] * n_items, nothing, nothing, nothing),
        user_ids=ids[:users],
        histories=Histories.of(read, n_items),
        full_counts=FullCounts(n_items, random.integers(5, 1000, n_items)),
        tags=TagScores([f"tag {n}" for n in range(9)], scores),
    )
    space = ItemSpace(items, dataset.item_counts)
    model = replace(
        like.model,
        dataset=dataset,
        factors=Factors.of(Settings(k, 100), items),
        directions=fit_directions(space, scores, [""] * n_items, 0),
        profiles=fit_profiles(scores),
        ease=None,
    )
    print(f"{n_items:,} items, k = {k}")
    compare(replace(like, model=model), users, "one product", lambda user: items @ items[user])


def main() -> None:
    parser = argparse.ArgumentParser(description="Time each kind of press.")
    parser.add_argument("--data", required=True)
    parser.add_argument("--factors", type=int, default=256)
    parser.add_argument("--users", type=int, default=200, help="a tenth as many at a million items")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        os.environ["STEER_TUI_USER_DIR"] = scratch  # a build's options are remembered there
        home, options = Path(scratch), BuildOptions(arguments.factors, 100)
        built = build(locate(arguments.data, home), home, options=options)
        against_implicit(built, arguments.users)
        at_a_million(built, max(arguments.users // 10, 1))


if __name__ == "__main__":
    main()
