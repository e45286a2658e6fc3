"""What holds for every source."""

import numpy as np
import pytest

from tests.data import samples
from tests.data.samples import RATINGS, UNRATED, UNTAGGED, contents, read, score

SOURCES = {
    samples.own: "tags",
    samples.own_with_counts: "tags",
    samples.own_with_a_column_for_each_tag: "tags",
    samples.movielens_with_genome: "Tag Genome",
    samples.movielens_with_applications: "tag applications and genres",
    samples.movielens_with_genres: "genres",
    samples.movielens_with_colons: "genres",
    samples.goodbooks: "shelves",
    samples.book_genome: "Tag Genome",
    samples.movie_genome: "Tag Genome",
    samples.ml_100k: "genres",
    samples.recbole: "genres",
}


@pytest.fixture(scope="module", params=SOURCES, ids=lambda write: write.__name__)
def source(request):
    return request.param


@pytest.fixture(scope="module")
def folder(source, tmp_path_factory):
    return source(tmp_path_factory.mktemp("source") / "data")


@pytest.fixture(scope="module")
def dataset(folder):
    return read(folder)


def test_is_recognised(source, folder):
    assert samples.recipe_of(folder).scores_from == SOURCES[source]


def test_lists_every_item_with_the_modelled_ones_first(dataset):
    assert dataset.catalogue.ids == [str(item) for item in samples.ITEMS]
    assert dataset.n_items == UNRATED - 1
    assert "Café Story 12" in dataset.catalogue.titles[11]
    assert sum(dataset.dropped.values()) + dataset.whole.n_placed == 1


def test_keeps_each_rating_with_its_user_and_item(dataset):
    histories = dataset.histories
    found = [
        (int(dataset.user_ids[user]), int(dataset.catalogue.ids[row]), stars)
        for user, row, stars in zip(histories.owners, histories.items, histories.stars, strict=True)
    ]
    assert found == RATINGS
    assert (histories.items.dtype, histories.stars.dtype) == (np.int32, np.float32)


def test_scores_run_from_0_to_1_and_follow_the_evidence(dataset):
    scores = dataset.tags.scores
    assert scores.dtype == np.float32
    assert scores.shape == (len(set(dataset.tags.names)), dataset.n_items)
    assert 0 <= np.nanmin(scores) < np.nanmax(scores) <= 1
    assert score(dataset, "scary", 18) > score(dataset, "scary", 2)
    assert score(dataset, "funny", 18) < score(dataset, "funny", 2)


def test_no_evidence_is_unknown_not_zero(dataset):
    assert np.isnan(score(dataset, "scary", UNTAGGED))


def test_the_horror_genre_is_known(source, dataset):
    if source not in (samples.book_genome, samples.movie_genome):  # which have no such tag
        assert "horror" in dataset.catalogue.genres[17]
    assert "horror" not in dataset.catalogue.genres[0]


def test_a_zip_with_the_rows_in_another_order_reads_the_same(source, dataset, tmp_path):
    samples.shuffle_rows(folder := source(tmp_path / "data"))
    assert contents(read(samples.zipped(folder))) == contents(dataset)
