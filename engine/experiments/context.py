"""What every experiment works with: the model, samples of users, and models that saw less."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np

from engine.arrays import Bools, Ints
from engine.cache.build import Built
from engine.cache.stages import CachedStages, Data
from engine.cache.store import Store
from engine.data.dataset import Histories, TagScores
from engine.experiments.blocks import Part, Sentence
from engine.experiments.judgements import Judgement
from engine.model.holdout import GRADED_USERS, Split, sample, split
from engine.model.model import Model
from engine.progress import Progress, silent

# Above every seed with which a build chooses its settings, so no split is both tuned and graded on.
FIRST_SPLIT_SEED = 2**32
SPLITS = 3


class Skip(Exception):
    """The data cannot answer this experiment. The message says why."""


@dataclass(frozen=True)
class Experiment:
    """A module of this package whose name starts with `e` and a digit has one, as EXPERIMENT."""

    code: str
    title: str
    question: str
    run: Callable[["ExperimentContext"], Iterable[Part]]
    sample: int = 0  # how many users, or pairs of users, it measures by default


@dataclass(frozen=True, eq=False)
class HoldoutModel:
    """A model, and the ratings that it never saw."""

    model: Model
    held_out: Histories
    lacking: str = ""  # why nothing is held out; the model is then the built one

    @property
    def candidates(self) -> Ints:
        """The users who can be graded, or all where nobody can."""
        graded_on = self.model.dataset.histories if self.lacking else self.held_out
        return np.flatnonzero(graded_on.lengths)

    def wanted(self, users: Ints) -> Histories:
        return self.held_out.take(users)

    def liked(self, users: Ints) -> Histories:
        wanted = self.wanted(users)
        return wanted.keep(wanted.liked)

    def caveats(self, what: str) -> list[Sentence]:
        return [Sentence(f"{what} is left out. {self.lacking}")] if self.lacking else []


@dataclass(frozen=True, eq=False)
class ExperimentContext:
    built: Built
    seed: int = 0
    size: int = GRADED_USERS  # the sample that the running experiment is to take
    judgements: Sequence[Judgement] = ()
    progress: Progress = silent
    _holdouts: dict[int, HoldoutModel] = field(default_factory=dict, repr=False)

    @property
    def model(self) -> Model:
        return self.built.model

    @property
    def nouns(self) -> str:
        return self.model.recipe.nouns

    def users(self, among: Ints | None = None, most: int | None = None) -> Ints:
        """A seeded sample, capped by the users that there are."""
        everyone = np.flatnonzero(self.model.dataset.histories.lengths)
        return sample(everyone if among is None else among, most or self.size, self.seed)

    def split(self, number: int) -> Split:
        seed = FIRST_SPLIT_SEED + SPLITS * self.seed + number
        return split(self.model.dataset.histories, seed, self._graded)

    def why_no_holdout(self) -> str:
        """Why no model can be graded on held-out ratings; empty where one can."""
        trainer = self.model.factors.settings.trainer
        if trainer != "implicit":
            return f"The factors come from elsewhere ({trainer}), so no rating can be held out."
        if self.model.dataset.histories.lengths.max() < 3:
            return "No user has the three ratings that it takes to hold one out."
        return ""

    def stages(self, **changed: Histories | TagScores) -> CachedStages:
        """The steps of a fit, on the built data with other `histories` or `tags`."""
        return CachedStages(
            Store(self.built.home, self.progress), self.built.data.changed(**changed)
        )

    def holdout(self) -> HoldoutModel:
        """The built model's settings and dials, trained without the first split's held-out part.

        It has factors and probes, which is all that classic steering needs. See `with_hybrid`.
        """
        if self._graded not in self._holdouts:
            self._holdouts[self._graded] = self._holdout()
        return self._holdouts[self._graded]

    def with_hybrid(self, holdout: HoldoutModel) -> HoldoutModel:
        """The holdout with the default taste too, fitted on its own ratings and on every tag."""
        if holdout.lacking:
            return holdout
        return replace(holdout, model=self._hybrid(holdout.model, self.model.dataset.tags))

    def with_hidden_scores(self, holdout: HoldoutModel, hidden: Bools) -> Model:
        """The holdout's factors, with probes and a hybrid that know no score of `hidden` items."""
        model, every_tag = holdout.model, _blanked(self.model.dataset.tags, hidden)
        stages = self._on_ratings_of(model, _blanked(_dial_tags(model), hidden))
        probed = replace(model, dataset=stages.dataset, directions=stages.directions(model.factors))
        return self._hybrid(self._on_fitted_dials(probed), every_tag)

    @property
    def _graded(self) -> int:
        return max(self.size, GRADED_USERS)

    def _holdout(self) -> HoldoutModel:
        if lacking := self.why_no_holdout():
            histories = self.model.dataset.histories
            nothing = histories.keep(np.zeros(len(histories.items), bool))
            return HoldoutModel(self.model, nothing, lacking)
        parts = self.split(0)
        stages = self.stages(histories=parts.train, tags=_dial_tags(self.model))
        model = stages.steerable(stages.trained(self.model.factors.settings))
        return HoldoutModel(self._on_fitted_dials(model), parts.held_out)

    def _hybrid(self, model: Model, tags: TagScores) -> Model:
        """`model` holds only its dials' tags, but taste goes by all of them."""
        ease = self.model.ease
        return self._on_ratings_of(model, tags).with_hybrid(model, ease.settings if ease else None)

    def _on_ratings_of(self, model: Model, tags: TagScores) -> CachedStages:
        data = Data.of(model.recipe, replace(model.dataset, tags=tags))
        return CachedStages(Store(self.built.home, self.progress), data)

    def _on_fitted_dials(self, model: Model) -> Model:
        fitted = tuple(compress(model.dataset.tags.names, model.directions.fitted))
        if not fitted:
            raise Skip(f"Too few {self.nouns} have a score left to find any dial's direction.")
        return replace(model, fixed_dials=fitted)


def _dial_tags(model: Model) -> TagScores:
    names = model.reference_dials
    return TagScores(names, np.stack([model.dial(name).known for name in names]))


def _blanked(tags: TagScores, hidden: Bools) -> TagScores:
    return TagScores(tags.names, np.where(hidden, np.float32("nan"), tags.scores))
