"""What each item is like, going by its tags alone."""

import warnings
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats

DIMENSIONS = 64  # on 500 shelves, EASE does as well with these as with all of them


@dataclass(frozen=True, eq=False)
class TagProfiles:
    scores: Floats  # tags × items; NaN where unknown
    means: Floats  # each tag's, over the catalogue
    vectors: Floats  # Z: items × dimensions, of length 1 at most; zᵢ · zⱼ is a cosine in tags


def fit_profiles(scores: Floats, n_rated: int | None = None) -> TagProfiles:
    """Standardises each tag, scales each item to length 1, and keeps the principal components.

    An unknown score stands at its tag's mean, where it says nothing either way. Only the first
    `n_rated` items are fitted on, so that their profiles are the same whatever follows them.
    """
    from sklearn.decomposition import PCA
    from sklearn.preprocessing import StandardScaler, normalize

    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # a tag with no score
        scaler = StandardScaler().fit(scores.T[:n_rated])
        vectors = normalize(np.nan_to_num(scaler.transform(scores.T), copy=False), copy=False)
    if min(vectors[:n_rated].shape) > DIMENSIONS:
        vectors = (
            vectors
            @ PCA(DIMENSIONS, svd_solver="covariance_eigh").fit(vectors[:n_rated]).components_.T
        )
    means = np.nan_to_num(scaler.mean_).astype(np.float32)
    return TagProfiles(scores, means, np.ascontiguousarray(vectors, np.float32))
