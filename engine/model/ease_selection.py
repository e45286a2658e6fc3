"""Chooses EASE's regularization and the weight of the tags on held-out ratings."""

from functools import cache

from engine.arrays import Floats
from engine.data.dataset import Histories
from engine.model.ease import EaseSettings, gram_matrix, inverted, most_rated_rows, weight_rows
from engine.model.holdout import split
from engine.model.selection import FIRST_SPLIT_SEED, GRADED_USERS, climb
from engine.progress import Progress

REGULARIZATIONS = (3.0, 10.0, 30.0, 100.0, 300.0, 1_000.0, 3_000.0, 10_000.0)
TAG_SHARES = (0.0, 0.03, 0.1, 0.3, 1.0)  # α ÷ λ; noisy tags can hurt, so 0 competes
TRIAL_ITEMS = 2_500  # every trial is an inverse. The best λ goes by the users, who all stay.
UNGRADED = EaseSettings(10.0, 3.0)


def choose_ease_settings(
    histories: Histories,
    profiles: Floats,
    regularization: float | None,
    tag_weight: float | None,
    seed: int,
    progress: Progress,
) -> EaseSettings:
    """Fills in whichever of the two is None, by NDCG@10 (Järvelin and Kekäläinen 2002)."""
    from sklearn.metrics import ndcg_score

    step = "Choosing EASE's settings"
    parts = split(histories, FIRST_SPLIT_SEED + seed, GRADED_USERS)
    rows, people = most_rated_rows(parts.train, TRIAL_ITEMS), parts.graded_people()
    if not len(people) or len(rows) < 2:
        weight = UNGRADED.tag_weight if tag_weight is None else tag_weight
        return EaseSettings(regularization or UNGRADED.regularization, weight)
    gram = gram_matrix(parts.train, rows, lambda *_: progress(step, None))
    seen = parts.train.take(people).matrix(weighted=True)[:, rows]
    wanted = parts.held_out.take(people).matrix()[:, rows].toarray()

    def settings(penalty: float, share: float) -> EaseSettings:
        return EaseSettings(
            penalty, round(penalty * share, 2) if tag_weight is None else tag_weight
        )

    @cache
    def ndcg(tried: EaseSettings) -> float:
        progress(step, None)
        inverse = inverted(gram.copy(), profiles[rows], tried)
        scores = seen @ weight_rows(inverse, slice(0, len(rows)))
        scores[seen.nonzero()] = scores.min() - 1
        return float(ndcg_score(wanted, scores, k=10, ignore_ties=True))

    penalty = regularization or climb(lambda p: ndcg(settings(p, 0.1)), REGULARIZATIONS, 100.0)
    return settings(penalty, climb(lambda share: ndcg(settings(penalty, share)), TAG_SHARES, 0.1))
