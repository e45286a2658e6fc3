import pytest

from tests.data import samples


@pytest.fixture
def own(tmp_path):
    """A clean folder of a user's three CSV files, whose name DuckDB could take for more."""
    return samples.own(tmp_path / "Jo's [data]")


@pytest.fixture(scope="session")
def clean(tmp_path_factory):
    """What that folder reads as."""
    return samples.contents(samples.read(samples.own(tmp_path_factory.mktemp("clean"))))
