"""An invented shop whose customers each keep to one aisle, and ways to save factors for it."""

import duckdb
import numpy as np

from engine.cache.build import build
from engine.data.locate import locate
from tests.data.samples import add_recipe, write

ITEM_IDS = [str(100 + 3 * row) for row in range(80)]
USER_IDS = [str(user) for user in range(1, 241)]
AISLES = 4


def _ratings():
    random = np.random.default_rng(0)
    same_aisle = np.arange(len(USER_IDS))[:, None] % AISLES == np.arange(len(ITEM_IDS)) % AISLES
    keenness = random.uniform(0.5, 1.5, (len(USER_IDS), 1))
    return random.random(same_aisle.shape) < keenness * np.where(same_aisle, 0.6, 0.03)


RATED = _ratings()
RATINGS = [(USER_IDS[u], ITEM_IDS[i], 1 + (u + i) % 5) for u, i in np.argwhere(RATED)]


def write_shop(folder):
    write(folder / "ratings.csv", "user,item,rating", RATINGS)
    write(folder / "items.csv", "id,title", [(item, f"Thing {item}") for item in ITEM_IDS])
    scores = [(item, int(r % AISLES == 0), int(r % AISLES == 1)) for r, item in enumerate(ITEM_IDS)]
    write(folder / "tags.csv", "item,scary,funny", scores)
    return folder


def write_parquet(path, query, **columns):
    path.parent.mkdir(parents=True, exist_ok=True)
    with duckdb.connect(config={"threads": 1}) as database:
        database.register("given", {name: np.array(cells) for name, cells in columns.items()})
        database.sql(f"SELECT {query} FROM given").write_parquet(str(path))


def write_vectors(path, ids, values, query="id, [{}] AS features"):
    columns = {f"f{n}": column for n, column in enumerate(values.T)}
    write_parquet(path, query.format(", ".join(columns)), id=ids, **columns)


def write_npy(folder, values, ids=ITEM_IDS):
    """Saves item factors and their ids, and gives the recipe's lines for them."""
    np.save(folder / "y.npy", values)
    (folder / "ids.txt").write_text("\n".join(ids) + "\n")
    return 'items = "y.npy"\nitem_ids = "ids.txt"\n'


def opened(folder, embeddings=None, options=None):
    if embeddings:
        add_recipe(folder, f"[embeddings]\n{embeddings}")
    home = folder.parent / "home"
    return build(locate(folder, home), home, options=options)
