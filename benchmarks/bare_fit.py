"""The yardstick for a build: `implicit`'s fit alone, on a built model's matrix and settings.

python -m benchmarks.bare_fit DATA HOME
"""

import json
import sys
from pathlib import Path
from time import perf_counter

from implicit.cpu.als import AlternatingLeastSquares
from threadpoolctl import threadpool_limits

from engine.cache.build import build
from engine.data.locate import locate
from engine.model.factors import EPOCHS


def main() -> None:
    data, home = sys.argv[1], Path(sys.argv[2]).resolve()
    model = build(locate(data, home), home).model
    matrix, settings = model.dataset.histories.matrix(), model.factors.settings
    with threadpool_limits(1, "blas"):
        als = AlternatingLeastSquares(
            factors=settings.factors,
            regularization=settings.regularization,
            alpha=settings.confidence,
            iterations=EPOCHS,
            random_state=settings.seed,
        )
        started = perf_counter()
        als.fit(matrix, show_progress=False)
        seconds = perf_counter() - started
    about = (
        f"{matrix.nnz:,} ratings, {matrix.shape[0]:,} users, {matrix.shape[1]:,} items, "
        f"{len(model.dataset.tags.names):,} tags, k = {settings.factors}"
    )
    print(json.dumps({"seconds": seconds, "about": about}))


if __name__ == "__main__":
    main()
