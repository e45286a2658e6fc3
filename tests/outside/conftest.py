import numpy as np
import pytest

from tests.outside.shop import RATED, write_shop


@pytest.fixture
def shop(tmp_path):
    return write_shop(tmp_path / "shop")


@pytest.fixture(scope="session")
def als():
    """A team's own model, trained with settings that are not ours."""
    from implicit.cpu.als import AlternatingLeastSquares
    from scipy.sparse import csr_matrix
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1, "blas"):
        model = AlternatingLeastSquares(6, regularization=7, alpha=9, random_state=1, num_threads=1)
        model.fit(csr_matrix(RATED.astype(np.float32)), show_progress=False)
    return model
