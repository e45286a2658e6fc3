"""The stages of a build, each cached by the content that it depends on and by nothing else.

So a changed pool fits nothing again, and changed tags fit the probes again but do not retrain.
"""

from collections.abc import Callable
from dataclasses import asdict, dataclass, fields, replace
from typing import Any

from engine.cache.store import Store, Stored, digest
from engine.data.dataset import Catalogue, Dataset, Histories, TagScores
from engine.data.locate import fingerprint
from engine.data.recipe import Recipe
from engine.model.directions import Directions
from engine.model.factors import Factors, Settings
from engine.model.model import Model
from engine.model.probes import fit_directions
from engine.model.space import ItemSpace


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
        return cls(
            recipe,
            dataset,
            digest(histories.starts, histories.items, histories.n_items),
            digest(dataset.tags.scores, _authors(dataset)),
        )

    def changed(self, **parts: Any) -> "Data":
        """The same data with other `histories` or `tags`, as an experiment needs."""
        return Data.of(self.recipe, replace(self.dataset, **parts))


@dataclass(frozen=True)
class Fit:
    factors: Factors
    radius: float
    digest: str


def data_stage(store: Store, recipe: Recipe) -> Data:
    def make() -> Stored:
        from engine.data.read import read_dataset

        dataset = read_dataset(recipe, store.progress)
        data, histories = Data.of(recipe, dataset), dataset.histories
        facts = {
            "catalogue": _fields(dataset.catalogue),
            "users": dataset.user_ids,
            "tags": dataset.tags.names,
            "dropped": dataset.dropped,
            "digests": [data.ratings_digest, data.tags_digest],
        }
        arrays = {"starts": histories.starts, "items": histories.items, "stars": histories.stars}
        return Stored(facts, {**arrays, "scores": dataset.tags.scores})

    stored = store.cached("data", fingerprint(recipe), make)
    facts, arrays = stored.facts, stored.arrays
    scores = arrays["scores"]
    dataset = Dataset(
        Catalogue(**facts["catalogue"]),
        facts["users"],
        Histories(arrays["starts"], arrays["items"], arrays["stars"], scores.shape[1]),
        TagScores(facts["tags"], scores),
        facts["dropped"],
    )
    return Data(recipe, dataset, *facts["digests"])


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
        space = ItemSpace(fit.factors.items, dataset.histories.item_counts)
        found = fit_directions(space, dataset.tags.scores, _authors(dataset), seed, store.progress)
        return Stored({}, _fields(found))

    stored = store.cached("directions", [fit.digest, data.tags_digest, seed], make)
    return Model(data.recipe, dataset, fit.factors, Directions(**stored.arrays), fit.radius)


def _authors(dataset: Dataset) -> list[str]:
    return [dataset.catalogue.author(row) for row in range(dataset.n_items)]


def _fields(value: Any) -> dict[str, Any]:
    return {field.name: getattr(value, field.name) for field in fields(value)}
