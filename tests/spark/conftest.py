import pytest

from engine.progress import silent
from engine.spark.session import Cluster
from tests.outside.shop import write_shop


@pytest.fixture(scope="module")
def spark():
    """One real session in local mode, which a module's builds borrow."""
    with Cluster("local[2]", silent) as cluster, cluster.session() as session:
        session.conf.set("spark.sql.shuffle.partitions", "2")
        yield session


@pytest.fixture
def shop(tmp_path):
    """Its name is one that Hadoop could take for a pattern or a URL."""
    return write_shop(tmp_path / "Jo's [shop] 100%")
