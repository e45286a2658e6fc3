"""The stages of a build, each cached by the content that it depends on and by nothing else.

So a changed pool fits nothing again, and changed tags fit the probes again but do not retrain.
"""

from collections.abc import Callable
from dataclasses import asdict, dataclass, fields, replace
from typing import TYPE_CHECKING, Any

from engine.cache.ratings_form import restored_ratings, stored_ratings
from engine.cache.store import Store, Stored, digest
from engine.data.dataset import Catalogue, Dataset, TagScores
from engine.data.locate import fingerprint
from engine.data.recipe import Embeddings, Recipe
from engine.model.directions import Directions
from engine.model.factors import Factors, Settings
from engine.model.model import Model
from engine.model.probes import fit_directions
from engine.model.space import ItemSpace

if TYPE_CHECKING:
    from engine.data.read import RatingsReader

DATA, SAMPLED_DATA = "data", "sampled-data"


@dataclass(frozen=True)
class Data:
    """A data set, with digests of the parts that later stages read."""

    recipe: Recipe
    dataset: Dataset
    ratings_digest: str
    tags_digest: str

    @classmethod
    def of(cls, recipe: Recipe, dataset: Dataset) -> "Data":
        histories = dataset.histories
        counts = [dataset.census.item_counts] if dataset.census else []
        return cls(
            recipe,
            dataset,
            digest(histories.starts, histories.items, histories.n_items, *counts),
            digest(dataset.tags.scores, _authors(dataset)),
        )

    def changed(self, **parts: Any) -> "Data":
        """The same data with other `histories` or `tags`, as an experiment needs."""
        if "histories" in parts:  # a census of the old ones would give away what is held out
            parts.setdefault("census", None)
        return Data.of(self.recipe, replace(self.dataset, **parts))


@dataclass(frozen=True)
class Fit:
    factors: Factors
    radius: float
    digest: str


def data_stage(store: Store, recipe: Recipe, sampler: "RatingsReader | None" = None) -> Data:
    """With a `sampler`, the ratings are a sample that it reads, and their census."""

    def make() -> Stored:
        from engine.data.ratings import read_ratings
        from engine.data.read import read_dataset

        dataset = read_dataset(recipe, store.progress, sampler or read_ratings)
        data = Data.of(recipe, dataset)
        facts = {
            "catalogue": _fields(dataset.catalogue),
            "tags": dataset.tags.names,
            "digests": [data.ratings_digest, data.tags_digest],
        }
        return stored_ratings(dataset, facts, {"scores": dataset.tags.scores})

    stored = store.cached(SAMPLED_DATA if sampler else DATA, fingerprint(recipe), make)
    dataset = Dataset(
        catalogue=Catalogue(**stored.facts["catalogue"]),
        tags=TagScores(stored.facts["tags"], stored.arrays["scores"]),
        **restored_ratings(stored),
    )
    return Data(recipe, dataset, *stored.facts["digests"])


def settings_stage(
    store: Store, data: Data, factors: int | None, regularization: float | None, seed: int
) -> Settings:
    """Settings, with whichever of the two is None chosen on a sample of users."""
    if factors is not None and regularization is not None:
        return Settings(factors, float(regularization), seed)

    def make() -> Stored:
        from engine.model.selection import choose_settings

        histories = data.dataset.histories
        chosen = choose_settings(histories, factors, regularization, seed, store.progress)
        return Stored(asdict(chosen), {})

    inputs = [data.ratings_digest, factors, regularization, seed]
    return Settings(**store.cached("settings", inputs, make).facts)


def training_stage(store: Store, data: Data, settings: Settings) -> Fit:
    def make() -> Factors:
        from engine.model.als import train

        return train(data.dataset.histories, settings, store.progress)

    return factors_stage(store, data, asdict(settings), make)


def outside_stage(store: Store, data: Data, source: Embeddings, seed: int) -> Fit:
    def make() -> Factors:
        from engine.model.outside import outside_factors

        store.progress("Lining up the factors", None)
        return outside_factors(source, data.dataset, seed)

    return factors_stage(store, data, [fingerprint(data.recipe), source.fold_in, seed], make)


def factors_stage(store: Store, data: Data, inputs: Any, obtain: Callable[[], Factors]) -> Fit:
    """Factors from any trainer, or from outside; `inputs` names all that `obtain` depends on."""

    def make() -> Stored:
        factors, histories = obtain(), data.dataset.histories
        facts = {
            "settings": asdict(factors.settings),
            "radius": ItemSpace(factors.items, histories.item_counts).median_radius(histories),
            "digest": digest(factors.items, data.ratings_digest),
        }
        arrays = _fields(factors).items()
        return Stored(facts, {n: a for n, a in arrays if n != "settings" and a is not None})

    stored = store.cached("factors", [data.ratings_digest, inputs], make)
    factors = Factors(Settings(**stored.facts["settings"]), **stored.arrays)
    return Fit(factors, stored.facts["radius"], stored.facts["digest"])


def model_stage(store: Store, data: Data, fit: Fit) -> Model:
    dataset, seed = data.dataset, fit.factors.settings.seed

    def make() -> Stored:
        space = ItemSpace(fit.factors.items, dataset.item_counts)
        found = fit_directions(space, dataset.tags.scores, _authors(dataset), seed, store.progress)
        return Stored({}, _fields(found))

    stored = store.cached("directions", [fit.digest, data.tags_digest, seed], make)
    return Model(data.recipe, dataset, fit.factors, Directions(**stored.arrays), fit.radius)


def _authors(dataset: Dataset) -> list[str]:
    return [dataset.catalogue.author(row) for row in range(dataset.n_items)]


def _fields(value: Any) -> dict[str, Any]:
    return {field.name: getattr(value, field.name) for field in fields(value)}
